//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const pollInterval = 100 * time.Millisecond

// process is a line of /proc/PID/stat.
type process struct {
	pid, parent int
	name        string
	// started tells apart the processes that had one pid.
	started    int
	cpu        time.Duration
	residentMB int
}

func readProcess(pid int) (_ process, alive bool) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	end := strings.LastIndexByte(string(stat), ')')
	if err != nil || end < 0 {
		return process{}, false
	}
	_, name, _ := strings.Cut(string(stat[:end]), "(")
	fields := strings.Fields(string(stat[end+1:]))
	field := func(number int) int { // As numbered in proc_pid_stat(5).
		value, _ := strconv.Atoi(fields[number-3])
		return value
	}
	return process{
		pid: pid, parent: field(4), name: name, started: field(22),
		cpu:        time.Duration(field(14)+field(15)) * 10 * time.Millisecond,
		residentMB: field(24) * os.Getpagesize() >> 20,
	}, fields[0] != "Z"
}

func (p process) isAlive() bool {
	now, alive := readProcess(p.pid)
	return alive && now.started == p.started
}

func (p process) kill() {
	if p.isAlive() {
		_ = syscall.Kill(p.pid, syscall.SIGKILL) // It may have just ended.
	}
}

// builder is the JVM that compiles an image, with the processes that started it.
type builder struct{ jvm, driver, tool process }

// buildersUnder finds only the descendants of root, so never those of another test or user.
func buildersUnder(root int) []builder {
	all := map[int]process{}
	paths, _ := filepath.Glob("/proc/[0-9]*")
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(path))
		if p, alive := readProcess(pid); alive {
			all[pid] = p
		}
	}
	var builders []builder
	for _, p := range all {
		driver := all[p.parent]
		if p.name != "java" || driver.name != "native-image" {
			continue
		}
		for ancestor := driver; ancestor.pid != 0; ancestor = all[ancestor.parent] {
			if ancestor.pid == root {
				builders = append(builders, builder{jvm: p, driver: driver, tool: all[driver.parent]})
			}
		}
	}
	return builders
}

// wantGone allows much less time than a builder needs to finish by itself.
func (b builder) wantGone(t *testing.T) {
	t.Helper()
	processes := []process{b.tool, b.driver, b.jvm}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if !slices.ContainsFunc(processes, process.isAlive) {
			return
		}
	}
	for _, p := range processes {
		if p.isAlive() {
			t.Errorf("%s (pid %d) outlived the build", p.name, p.pid)
			defer p.kill()
		}
	}
}
