//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// services returns the examples that have the tests of examples/harness.
func services(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(checkout(t), "examples", "*", "BUILD.bazel"))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(text), "\nworkload_tests(") {
			names = append(names, filepath.Base(filepath.Dir(file)))
		}
	}
	if len(names) == 0 {
		t.Fatal("no example has workload_tests")
	}
	return names
}

func forEachService(t *testing.T, test func(w *workspace)) {
	for _, name := range services(t) {
		t.Run(name, func(t *testing.T) {
			w := example(t, checkout(t), name)
			t.Cleanup(func() { w.run("shutdown") })
			test(w)
		})
	}
}

// testTagged runs the tests that the filter selects, and builds nothing that they do not need.
func (w *workspace) testTagged(filter string, flags ...string) string {
	w.t.Helper()
	test := []string{"test", "//...", "--build_tests_only", "--nocache_test_results", "--test_tag_filters=" + filter}
	return w.run(slices.Concat(test, flags, w.serverFlags())...)
}

// serverFlags installs PostgreSQL and Redis for an example that uses one of them. Without Debian's
// packages, the harness takes them from PATH.
func (w *workspace) serverFlags() []string {
	switch {
	case !strings.Contains(w.read("MODULE.bazel"), "org.postgresql:"):
		return nil
	case os.Getenv("RULES_AOT_SOURCE") != "mirrors":
		return []string{"--test_env=PATH", "--test_env=SERVER_PROGRAMS"}
	}
	return []string{"--test_env=SERVER_PROGRAMS=" + filepath.Join(installTools(w.t, "servers"), "bin")}
}

// TestServicesOnJVM compiles nothing natively. It runs each workload once, as the verify test, which
// is the JVM test with a recorder.
func TestServicesOnJVM(t *testing.T) {
	forEachService(t, func(w *workspace) {
		w.t.Log(w.testTagged("-native,-jvm", "--test_output=errors"))
	})
}

// TestServicesNatively compiles the executables and tests them. It logs their figures, and those of a JVM.
func TestServicesNatively(t *testing.T) {
	forEachService(t, func(w *workspace) {
		for line := range strings.Lines(w.testTagged("native,jvm", "--test_output=all", "--local_test_jobs=1")) {
			if strings.Contains(line, "figures: ") || strings.HasPrefix(line, "//") {
				w.t.Log(strings.TrimSpace(line))
			}
		}
	})
}
