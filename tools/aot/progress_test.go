package main

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// screen returns what a terminal shows of output.
func screen(output string) string {
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		drawings := strings.Split(line, clearLine)
		lines[i] = drawings[len(drawings)-1]
	}
	return strings.Join(lines, "\n")
}

func TestProgress(t *testing.T) {
	const finished = "spring: cached\nwarning: odd [id]\n%scompile: [1/8] Initializing, 2.5 s\n"
	for live, want := range map[bool]struct{ midway, atEnd string }{
		true:  {fmt.Sprintf(finished, "") + "compile: [2/8] Performing analysis ... 1m5s", fmt.Sprintf(finished, "")},
		false: {fmt.Sprintf(finished, "compile: started\n"), fmt.Sprintf(finished, "compile: started\n")},
	} {
		synctest.Test(t, func(t *testing.T) {
			var output strings.Builder
			p := newProgress(&output, live)
			p.observe(build.Event{Step: "spring", State: build.Cached})
			p.observe(build.Event{Step: "check", State: build.Warned, Warning: &diag.Error{ID: "id", Message: "odd"}})
			p.observe(build.Event{Step: "compile", State: build.Started})
			fmt.Fprint(p, "chatter\n[1/8] Initializing...")
			fmt.Fprint(p, "  (2.5s @ 0.1GB)\n")
			time.Sleep(65500 * time.Millisecond)
			p.mutex.Lock()
			midway := screen(output.String())
			p.mutex.Unlock()
			p.stop()
			time.Sleep(time.Minute)
			if diff := cmp.Diff([]string{want.midway, want.atEnd}, []string{midway, screen(output.String())}); diff != "" {
				t.Errorf("live = %t:\n%s", live, diff)
			}
			if !live && strings.ContainsAny(output.String(), "\r\x1b") {
				t.Errorf("control characters in %q", &output)
			}
		})
	}
}
