package main

import (
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

// clearLine moves to the start of the line and erases it.
const clearLine = "\r\x1b[K"

// progress prints a line for each step and builder phase that ends. On a terminal, a last line
// that is redrawn every second shows what is running; elsewhere each start gets a line.
type progress struct {
	out  io.Writer
	live bool

	mutex   sync.Mutex
	ticker  *time.Timer
	running map[string]time.Time
	// phase is what the builder is doing, and partial the start of the line that it is writing.
	phase, partial string
}

func newProgress(out io.Writer, live bool) *progress {
	p := &progress{out: out, live: live, running: map[string]time.Time{}}
	if live {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.ticker = time.AfterFunc(time.Second, p.tick)
	}
	return p
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	if !ok || os.Getenv("TERM") == "" || os.Getenv("TERM") == "dumb" {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p *progress) tick() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.live {
		p.print("")
		p.ticker.Reset(time.Second)
	}
}

// stop leaves the terminal at the start of an empty line.
func (p *progress) stop() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.live {
		p.live = false
		p.ticker.Stop()
		fmt.Fprint(p.out, clearLine)
	}
}

func (p *progress) observe(event build.Event) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := event.Step + ": " + string(event.State) + "\n"
	switch event.State {
	case build.Started:
		if p.running[event.Step] = time.Now(); p.live {
			line = ""
		}
		if event.Step == "compile" {
			p.enterPhase(0)
		}
	case build.Done:
		line = fmt.Sprintf("%s: done in %.1f s\n", event.Step, time.Since(p.running[event.Step]).Seconds())
		delete(p.running, event.Step)
	case build.Waiting:
		line = event.Step + ": waiting for another build of the same inputs\n"
	case build.Warned:
		line = "warning: " + event.Warning.Error() + "\n"
	}
	p.print(line)
}

// Write takes the builder's output, of which it shows the phases and the warnings.
func (p *progress) Write(output []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	lines := strings.Split(p.partial+string(output), "\n")
	p.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if phase, ok := nativeimage.ParsePhase(line); ok {
			p.enterPhase(phase.Index)
			p.print(fmt.Sprintf("compile: [%d/%d] %s, %.1f s\n", phase.Index, phase.Total, phase.Name, phase.Seconds))
		} else if strings.HasPrefix(line, "Warning:") {
			p.print("compile: " + line + "\n")
		}
	}
	return len(output), nil
}

func (p *progress) enterPhase(finished int) {
	p.phase = ""
	if names := nativeimage.Phases(); finished < len(names) {
		p.phase = fmt.Sprintf(" [%d/%d] %s", finished+1, len(names), names[finished])
	}
}

// print writes whole lines, and then the live one again.
func (p *progress) print(lines string) {
	if p.live {
		var running []string
		for _, step := range slices.Sorted(maps.Keys(p.running)) {
			running = append(running, fmt.Sprintf("%s:%s ... %s", step, p.phase, time.Since(p.running[step]).Truncate(time.Second)))
		}
		lines = clearLine + lines + strings.Join(running, ", ")
	}
	fmt.Fprint(p.out, lines)
}
