//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const (
	tracedSource = "src/main/java/example/Reminder.java"
	tracedFile   = "reachability-metadata.json"
)

// tracingExample is a copy of examples/tracing with two more images: one without a trace, and one with the checked-in file.
func tracingExample(t *testing.T) *workspace {
	t.Helper()
	w := example(t, copyCheckout(t), "tracing")
	t.Cleanup(func() { w.run("clean", "--expunge") })
	w.write("BUILD.bazel", w.read("BUILD.bazel")+`
native_image(name = "untraced", main_class = "example.Reminder", deps = [":app"])
native_image(name = "from_file", main_class = "example.Reminder", deps = [":app", ":recorded"])
load("@rules_aot//rules:defs.bzl", "native_verify_test")
native_verify_test(name = "untraced_test", image = ":untraced")
native_verify_test(name = "from_file_test", image = ":from_file")
`)
	return w
}

// TestTraceCuresThreeLibraries compiles the example without and with its trace.
func TestTraceCuresThreeLibraries(t *testing.T) {
	w := tracingExample(t)
	w.run("build", "//:reminder", "//:untraced")

	wantContains(t, execute(t, w.dir, nil, "bazel-bin/reminder"),
		"Harbour Library lends books for 21 days.\nAda, you still have Flatland.\nIt was due 3 days ago.\n")
	for part, symptom := range map[string]string{
		"branch": "IdentityDecryptor' cannot be instantiated",
		"loan":   "No method or field with name 'reader'",
		"due":    "org.ocpsoft.prettytime.i18n.Resources",
	} {
		output, err := exec.Command(filepath.Join(w.dir, "bazel-bin/untraced"), part).CombinedOutput()
		if err == nil {
			t.Errorf("%s works without the trace", part)
		}
		wantContains(t, string(output), symptom)
	}

	w.run("clean")
	if ran := w.executed("//:reminder"); len(ran) > 0 {
		t.Errorf("a build from the cache ran %v", ran)
	}
}

// TestTraceCheckedIn follows the checked-in file through an edit of the program. It compiles nothing natively.
func TestTraceCheckedIn(t *testing.T) {
	w := tracingExample(t)
	failure := func(target string) string {
		stdout, _, err := w.bazel("test", "--test_output=errors", target)
		if err == nil {
			t.Fatalf("%s passed", target)
		}
		return stdout
	}
	w.run("test", "--test_output=errors", "//:recorded_test", "//:from_file_test")
	wantContains(t, failure("//:untraced_test"), "example.Reminder$Branch", "example.Reminder$Loan", "org.ocpsoft.prettytime.i18n.Resources")

	checkedIn := w.read(tracedFile)
	if err := os.Remove(filepath.Join(w.dir, tracedFile)); err != nil {
		t.Fatal(err)
	}
	w.run("run", "//:recorded.update")
	if written := w.read(tracedFile); written != checkedIn {
		t.Errorf("the first update wrote other bytes than are checked in:\n%s", written)
	}

	w.write(tracedSource, strings.NewReplacer("String title", "String book", "{{title}}", "{{book}}").Replace(w.read(tracedSource)))
	wantContains(t, failure("//:recorded_test"), "[stale-trace]", "example.Reminder$Loan", "recorded.update")
	w.run("run", "//:recorded.update")
	if updated := w.read(tracedFile); !strings.Contains(updated, `"book"`) || strings.Contains(updated, `"title"`) {
		t.Errorf("the update does not follow the edit:\n%s", updated)
	}
	w.run("test", "--test_output=errors", "//:recorded_test", "//:from_file_test")
}
