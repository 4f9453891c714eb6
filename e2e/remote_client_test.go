//go:build e2e && linux

package e2e

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// client runs Bazel in a copy of an example, and can watch and disturb a build.
type client struct {
	workspace
	// startup is the command line up to the subcommand.
	startup []string
	// server runs every action. Without one, builds are local.
	server *remoteServer
}

func newLocalClient(t *testing.T, name string) *client {
	t.Helper()
	c := &client{workspace: *example(t, copyCheckout(t), name), startup: []string{"bazel"}}
	if name == "hello" {
		additions := (&workspace{t: t, dir: "testdata/remote"}).read("additions.BUILD")
		c.write("BUILD.bazel", c.read("BUILD.bazel")+strings.ReplaceAll(additions, "SALT", rand.Text()))
	}
	t.Cleanup(func() { c.succeed("clean", "--expunge") })
	return c
}

func (s *remoteServer) newClient(t *testing.T, name string) *client {
	t.Helper()
	c := newLocalClient(t, name)
	c.server = s
	c.startup = append(c.startup, "--bazelrc="+pinnedTools(t)["CROSS_BAZELRC"], "--bazelrc="+filepath.Join(s.prefix, "bazelrc"))
	return c
}

// in returns the same client for use in a subtest.
func (c *client) in(t *testing.T) *client {
	same := *c
	same.t = t
	return &same
}

// edit changes a file until the test ends.
func (c *client) edit(name, old, replacement string) {
	c.t.Helper()
	content := c.read(name)
	if !strings.Contains(content, old) {
		c.t.Fatalf("%s lacks %q", name, old)
	}
	c.write(name, strings.Replace(content, old, replacement, 1))
	c.t.Cleanup(func() { c.write(name, content) })
}

// invocation is a running Bazel client.
type invocation struct {
	*exec.Cmd
	output, messages strings.Builder
	// done is closed once err is set.
	done chan struct{}
	err  error
}

func (c *client) start(command string, args ...string) *invocation {
	c.t.Helper()
	words := append(slices.Clone(c.startup), command, "--noshow_progress")
	if c.server != nil && (command == "build" || command == "test") {
		words = append(words, "--config=pinned", "--remote_executor="+c.server.address, "--spawn_strategy=remote",
			"--noremote_local_fallback", "--noremote_upload_local_results", "--remote_download_toplevel", "--disk_cache=")
	}
	run := &invocation{Cmd: exec.Command(words[0], append(words[1:], args...)...), done: make(chan struct{})}
	run.Dir, run.Env = c.dir, append(os.Environ(), c.env...)
	run.Stdout, run.Stderr = &run.output, &run.messages
	if err := run.Start(); err != nil {
		c.t.Fatal(err)
	}
	go func() {
		run.err = run.Wait()
		close(run.done)
	}()
	return run
}

// isRunning waits a moment for the end.
func (run *invocation) isRunning() bool {
	select {
	case <-run.done:
		return false
	case <-time.After(pollInterval):
		return true
	}
}

func (run *invocation) wantSuccess(t *testing.T) *invocation {
	t.Helper()
	if <-run.done; run.err != nil {
		t.Fatalf("%v: %v\n%s%s", run.Args, run.err, &run.output, &run.messages)
	}
	return run
}

// runners counts the actions by Bazel's name for what ran them, such as "remote" or "linux-sandbox".
func (run *invocation) runners(t *testing.T) map[string]int {
	t.Helper()
	summary := processSummary.FindStringSubmatch(run.messages.String())
	if summary == nil {
		t.Fatalf("no summary in:\n%s", &run.messages)
	}
	t.Log(summary[0])
	counts := map[string]int{}
	for part := range strings.SplitSeq(summary[1], ", ") {
		count, runner, _ := strings.Cut(part, " ")
		counts[runner], _ = strconv.Atoi(count)
	}
	delete(counts, "internal") // Links and text files, which are no processes.
	return counts
}

func (c *client) succeed(command string, args ...string) *invocation {
	c.t.Helper()
	return c.start(command, args...).wantSuccess(c.t)
}

// executor is the pid of the process whose descendants the actions are.
func (c *client) executor() int {
	c.t.Helper()
	if c.server != nil {
		return c.server.buildbox.Process.Pid
	}
	pid, err := strconv.Atoi(strings.TrimSpace(c.succeed("info", "server_pid").output.String()))
	if err != nil {
		c.t.Fatal(err)
	}
	return pid
}

// untilBuilder starts a build, and returns when a builder is at work. If the build succeeds
// without one, the builder is nil.
func (c *client) untilBuilder(args ...string) (*invocation, *builder) {
	c.t.Helper()
	executor := c.executor()
	run := c.start("build", args...)
	for run.isRunning() {
		for _, b := range buildersUnder(executor) {
			if b.jvm.cpu >= 2*time.Second {
				return run, &b
			}
		}
	}
	return run.wantSuccess(c.t), nil
}

// compiles tells whether a build needs the builder, and does not pay for the compile.
func (c *client) compiles(args ...string) bool {
	c.t.Helper()
	run, b := c.untilBuilder(args...)
	if b != nil {
		b.jvm.kill()
		<-run.done
	}
	return b != nil
}

// wantNoOutput checks that a compile which was cut short left no file among the target's outputs.
// Its hidden scratch directory may stay until the next compile.
func (c *client) wantNoOutput(target string) {
	c.t.Helper()
	for _, pattern := range []string{"", ".libs/*", ".include/*", ".debug_info/*", ".report/[^.]*"} {
		if files, _ := filepath.Glob(filepath.Join(c.dir, "bazel-bin", target+pattern)); len(files) > 0 {
			c.t.Errorf("the build left %v", files)
		}
	}
}
