//go:build e2e

package e2e

import (
	"bufio"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

type params = map[string]any

// browser is a tab of headless Chromium, driven by the DevTools protocol over a pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *os.File
	reader   *bufio.Reader
	id       int
	session  string
	// complaints are uncaught exceptions, dialogs, the browser's own errors and requests for anything but a file.
	complaints []string
}

// newBrowser starts $CHROMIUM, or else chromium.
func newBrowser(t *testing.T) *browser {
	t.Helper()
	cmd := exec.Command(cmp.Or(os.Getenv("CHROMIUM"), "chromium"), "--headless", "--remote-debugging-pipe", "--user-data-dir="+t.TempDir(),
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	theirCommands, commands, errCommands := os.Pipe()
	replies, theirReplies, errReplies := os.Pipe()
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	succeed(t, errCommands, errReplies, cmd.Start(), theirCommands.Close(), theirReplies.Close())
	b := &browser{t: t, commands: commands, replies: replies, reader: bufio.NewReader(replies)}
	t.Cleanup(func() {
		succeed(t, commands.Close(), cmd.Wait(), replies.Close()) // Chromium ends with its pipe.
		if len(b.complaints) > 0 {
			t.Errorf("the browser complained:\n%s", strings.Join(b.complaints, "\n"))
		}
	})

	var tab struct{ TargetID, SessionID string }
	b.call("Target.createTarget", params{"url": "about:blank"}, &tab)
	b.call("Target.attachToTarget", params{"targetId": tab.TargetID, "flatten": true}, &tab)
	b.session = tab.SessionID
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", params{}, nil)
	}
	b.call("Emulation.setFocusEmulationEnabled", params{"enabled": true}, nil)
	b.resize(1360, 860)
	return b
}

type browserMessage struct {
	ID                    int
	Method                string
	Params, Result, Error json.RawMessage
}

func (b *browser) until(wanted func(browserMessage) bool) browserMessage {
	b.t.Helper()
	for {
		succeed(b.t, b.replies.SetReadDeadline(time.Now().Add(2*time.Minute)))
		text, err := b.reader.ReadString(0)
		var message browserMessage
		succeed(b.t, err, json.Unmarshal([]byte(strings.TrimSuffix(text, "\x00")), &message))
		switch message.Method {
		case "Network.requestWillBeSent":
			if strings.Contains(text, `"request":{"url":"file:`) {
				break
			}
			fallthrough
		case "Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening":
			b.complaints = append(b.complaints, text)
		}
		if wanted(message) {
			return message
		}
	}
}

func (b *browser) call(method string, arguments params, result any) {
	b.t.Helper()
	b.id++
	command := params{"id": b.id, "method": method, "params": arguments}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	_, errWrite := b.commands.Write(append(text, 0))
	succeed(b.t, err, errWrite)
	reply := b.until(func(message browserMessage) bool { return message.ID == b.id })
	if reply.Error != nil {
		b.t.Fatalf("%s: %s", method, reply.Error)
	}
	if result != nil {
		succeed(b.t, json.Unmarshal(reply.Result, result))
	}
}

func (b *browser) open(file string) {
	b.t.Helper()
	b.call("Page.navigate", params{"url": "file://" + file}, nil)
	b.until(func(message browserMessage) bool { return message.Method == "Page.loadEventFired" })
}

// text returns the value of a JavaScript expression as a string, once the page is drawn.
func (b *browser) text(expression string) string {
	b.t.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails json.RawMessage
	}
	drawn := "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
	b.call("Runtime.evaluate", params{"expression": drawn + ".then(async () => String(await (" + expression + ")))", "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		b.t.Fatalf("%s: %s", expression, reply.ExceptionDetails)
	}
	return reply.Result.Value
}

func (b *browser) want(expression, want string) {
	b.t.Helper()
	if got := b.text(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (b *browser) press(keys ...string) {
	b.t.Helper()
	codes := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
	for _, key := range keys {
		event := params{"type": "keyDown", "key": key, "windowsVirtualKeyCode": codes[key]}
		if key == "Enter" {
			event["text"] = "\r"
		} else if codes[key] == 0 {
			event["text"] = key
		}
		b.call("Input.dispatchKeyEvent", event, nil)
		b.call("Input.dispatchKeyEvent", params{"type": "keyUp", "key": key, "windowsVirtualKeyCode": codes[key]}, nil)
	}
}

func (b *browser) enter(text string) { b.call("Input.insertText", params{"text": text}, nil) }

// click presses the mouse in the middle of the first element that selector finds.
func (b *browser) click(selector string) {
	b.t.Helper()
	var box struct{ X, Y, Width, Height float64 }
	succeed(b.t, json.Unmarshal([]byte(b.text("JSON.stringify(document.querySelector('"+selector+"').getBoundingClientRect())")), &box))
	for _, kind := range []string{"mouseMoved", "mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", params{"type": kind, "x": box.X + box.Width/2, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1}, nil)
	}
}

func (b *browser) resize(width, height int) {
	b.call("Emulation.setDeviceMetricsOverride", params{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false}, nil)
}

func (b *browser) prefer(scheme string) {
	b.call("Emulation.setEmulatedMedia", params{"features": []params{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
}

// screenshot saves the whole page if $SCREENSHOTS names a directory.
func (b *browser) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		var shot struct{ Data []byte }
		b.text("0")
		b.call("Page.captureScreenshot", params{"captureBeyondViewport": true}, &shot)
		succeed(b.t, os.WriteFile(filepath.Join(dir, name+".png"), shot.Data, 0o644))
	}
}
