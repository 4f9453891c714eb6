//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func example(t *testing.T, root, name string) *workspace {
	return &workspace{t: t, dir: filepath.Join(root, "examples", name)}
}

// copyCheckout stands in for a fresh clone, but has the uncommitted changes too.
func copyCheckout(t *testing.T) string {
	t.Helper()
	clone := t.TempDir()
	cmd := exec.Command("sh", "-c", `git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$1"`, "sh", clone)
	cmd.Dir = checkout(t)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return clone
}

var processSummary = regexp.MustCompile(`INFO: \d+ process(?:es)?: (.*)\.`)

// executed builds and returns how many actions really ran, by Bazel's name for the runner.
func (w *workspace) executed(args ...string) []string {
	w.t.Helper()
	_, messages, err := w.bazel(append([]string{"build"}, args...)...)
	summary := processSummary.FindStringSubmatch(messages)
	if err != nil || summary == nil {
		w.t.Fatalf("bazel build %v: %v\n%s", args, err, messages)
	}
	var runners []string
	for runner := range strings.SplitSeq(summary[1], ", ") {
		if !strings.HasSuffix(runner, " internal") && !strings.Contains(runner, " cache hit") {
			runners = append(runners, runner)
		}
	}
	return runners
}

// TestExamples compiles each example once, runs its tests, and sees that nothing compiles again.
func TestExamples(t *testing.T) {
	for _, name := range []string{"hello", "spring-boot", "dubbo"} {
		t.Run(name, func(t *testing.T) {
			w := example(t, checkout(t), name)
			t.Cleanup(func() { w.run("shutdown") })
			t.Log(w.run("test", "--test_output=errors", "--nocache_test_results", "//..."))
			if name == "hello" {
				wantContains(t, w.run("run", "//:hello"), "reflection: Hello, world!")
			}

			// Neither the caller's locale nor its options for native-image are in any key.
			w.env = []string{"LANG=C", "LC_ALL=C", "NATIVE_IMAGE_OPTIONS=-g", "SPRING_PROFILES_ACTIVE=other"}
			if ran := w.executed("//..."); len(ran) > 0 {
				t.Errorf("a second build ran %v", ran)
			}
			if name == "spring-boot" { // Dubbo's example has Spring's step too.
				return
			}
			clone := example(t, copyCheckout(t), name)
			clone.env = w.env
			t.Cleanup(func() { clone.run("clean", "--expunge") })
			if ran := clone.executed("//..."); len(ran) > 0 {
				t.Errorf("a build in another directory ran %v", ran)
			}
		})
	}
}
