//go:build e2e

// Package e2e tests the rules with real Bazel. Run it through devenv/run.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// everyOutput is for a command whose intermediate outputs a test reads, or wants absent. On a hit
// in the disk cache, Bazel writes only those that were asked for.
const everyOutput = "--remote_download_all"

// workspace is a Bazel module with a server of its own, which ends with the test.
type workspace struct {
	t   *testing.T
	dir string
	// rules is the copy of the checkout that a scratch module depends on.
	rules string
	// env is added to the environment of the Bazel client.
	env []string
}

func checkout(t *testing.T) string {
	t.Helper()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// newWorkspace makes a scratch module that depends on this checkout. module is added to its MODULE.bazel.
func newWorkspace(t *testing.T, module string) *workspace {
	t.Helper()
	// A copy beside the module, because Bazel's sandbox would hide a checkout elsewhere in /tmp.
	w := &workspace{t: t, dir: t.TempDir(), rules: copyCheckout(t)}
	w.writeModule(module)
	t.Cleanup(func() { w.run("clean", "--expunge") })
	return w
}

func (w *workspace) writeModule(module string) {
	w.t.Helper()
	w.write("MODULE.bazel", fmt.Sprintf("bazel_dep(name = \"rules_aot\")\nlocal_path_override(module_name = \"rules_aot\", path = %q)\n%s", w.rules, module))
}

func (w *workspace) write(name, content string) {
	w.t.Helper()
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

func (w *workspace) bazel(args ...string) (stdout, stderr string, err error) {
	cmd := exec.Command("bazel", args...)
	cmd.Dir = w.dir
	cmd.Env = append(os.Environ(), w.env...)
	var messages strings.Builder
	cmd.Stderr = &messages
	output, err := cmd.Output()
	return string(output), messages.String(), err
}

// run returns Bazel's standard output, and ends the test if it fails.
func (w *workspace) run(args ...string) string {
	w.t.Helper()
	stdout, stderr, err := w.bazel(args...)
	if err != nil {
		w.t.Fatalf("bazel %v: %v\n%s%s", args, err, stdout, stderr)
	}
	return stdout
}

// fail returns Bazel's messages, and ends the test if it succeeds.
func (w *workspace) fail(args ...string) string {
	w.t.Helper()
	_, stderr, err := w.bazel(args...)
	if err == nil {
		w.t.Fatalf("bazel %v succeeded\n%s", args, stderr)
	}
	return stderr
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}
