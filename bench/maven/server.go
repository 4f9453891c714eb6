//go:build linux

package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	rounds   = 15
	loadTime = time.Second
)

// A serverRun is one start of an executable.
type serverRun struct {
	// StartUp runs from exec to the first right answer, and ResidentMiB is from then.
	StartUp     time.Duration
	ResidentMiB int
	// PerSecond is for one connection, since the client needs a core too.
	PerSecond float64
}

func median[R any, T cmp.Ordered](runs []R, figure func(R) T) (middle T) {
	var figures []T
	for _, run := range runs {
		figures = append(figures, figure(run))
	}
	if slices.Sort(figures); len(figures) > 0 {
		middle = figures[len(figures)/2]
	}
	return middle
}

// runExecutables takes turns, so that a slow minute of the machine hits all alike.
func runExecutables(builds []*build) {
	for range rounds {
		for _, b := range builds {
			if b.err == nil {
				b.err = b.runInOwnNetwork()
			}
		}
	}
}

// runInOwnNetwork calls [serve] where there is only loopback: Dubbo binds to the machine's own address.
func (b *build) runInOwnNetwork() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command("unshare", "--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh", self, "-serve", b.service.name, b.executable)
	var messages strings.Builder
	cmd.Stderr = &messages
	output, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("%s, %s: %w\n%s", b.service.name, b.way, err, &messages)
	}
	var run serverRun
	err = json.Unmarshal(output, &run)
	b.runs = append(b.runs, run)
	return err
}

// serve starts the executable, calls it, and prints a serverRun.
func serve(s service, executable string) error {
	cmd := exec.Command(executable, "-Duser.home="+filepath.Dir(executable))
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	for err := s.call(); err != nil; err = s.call() {
		if time.Since(start) > 10*time.Second {
			return err
		}
		time.Sleep(time.Millisecond)
	}
	run := serverRun{StartUp: time.Since(start)}
	var err error
	if run.ResidentMiB, err = residentMiB(cmd.Process.Pid); err != nil {
		return err
	}
	calls := 0
	for start = time.Now(); time.Since(start) < loadTime; calls++ {
		if err := s.call(); err != nil {
			return err
		}
	}
	run.PerSecond = float64(calls) / time.Since(start).Seconds()
	return json.NewEncoder(os.Stdout).Encode(run)
}

func (s service) call() error {
	client := http.Client{Timeout: 5 * time.Second}
	if s.reconnect {
		client.Transport = &http.Transport{DisableKeepAlives: true}
	}
	response, err := client.Post(s.url, "application/json", strings.NewReader(s.request))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && !strings.Contains(string(body), s.answer) {
		return fmt.Errorf("the answer is %s, want %s", body, s.answer)
	}
	return err
}

func residentMiB(pid int) (int, error) {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil {
		return 0, err
	}
	var size, pages int
	_, err = fmt.Sscan(string(statm), &size, &pages)
	return pages * os.Getpagesize() >> 20, err
}
