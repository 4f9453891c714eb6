//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const imageModule = `
bazel_dep(name = "platforms")
bazel_dep(name = "rules_cc")
bazel_dep(name = "rules_java")
bazel_dep(name = "rules_jvm_external")

maven = use_extension("@rules_jvm_external//:extensions.bzl", "maven")
maven.install(artifacts = ["org.graalvm.sdk:nativeimage:25.0.2"])
use_repo(maven, "maven")
`

// imageWorkspace is a scratch module with the files of e2e/testdata/NAME.
func imageWorkspace(t *testing.T, name string) *workspace {
	t.Helper()
	w := newWorkspace(t, imageModule)
	if err := os.CopyFS(w.dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	w.write(".bazelrc", "common --java_language_version=25 --java_runtime_version=remotejdk_25\n")
	return w
}

// execute runs a program with no environment but env, and returns all that it prints.
func execute(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append([]string{}, env...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return string(output)
}

func (w *workspace) read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.dir, name))
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

// TestImageOptions has the effect of each option that one image can show.
func TestImageOptions(t *testing.T) {
	w := imageWorkspace(t, "options")
	w.env = []string{"LANG=C", "LC_ALL=C", "NATIVE_IMAGE_OPTIONS=-g", "TOKEN=canary-secret"}
	w.run("build", "--output_groups=+report,+debug_info", "//:probe")

	// A copy of the runfiles alone, far from Bazel and GraalVM.
	dir := t.TempDir()
	execute(t, w.dir, nil, "/bin/cp", "-RL", "bazel-bin/probe.runfiles/_main/.", dir)
	if err := os.WriteFile(filepath.Join(dir, "é.txt"), []byte("accent"), 0o644); err != nil {
		t.Fatal(err)
	}
	wantContains(t, execute(t, dir, []string{"LANG=C"}, "./probe"),
		"png: PNG\n", "file: accent\n", "zlib: 3\n", "data: from a library\n", "built with: \"a b\" #c\n", "token: null\n",
		"heap: 256\n", "gc: epsilon", "month: Januar\n", "url: 443\n", "jfr: true\n",
		"bean: bound\n", "by file: found\n",
		"/ by zero in Probe.java\n", "Index 0 out of bounds for length 0 in Probe.java\n", "NullPointerException in Probe.java\n")

	log := w.read("bazel-bin/probe.log")
	wantContains(t, log, "optimization level: b, target machine: x86-64-v2", "\n - ProbeFeature", "\n - rulesaot.ExceptionTraces")
	if strings.Contains(log, "canary") {
		t.Error("the caller's environment is in the log")
	}
	if files, _ := os.ReadDir(filepath.Join(w.dir, "bazel-bin/probe.debug_info")); len(files) > 0 {
		t.Errorf("NATIVE_IMAGE_OPTIONS took effect: %v", files)
	}
}

func TestImageSharedLibraryWithDebugInfo(t *testing.T) {
	w := imageWorkspace(t, "library")
	w.run("test", "--test_output=errors", "//:adder_test", "//:adder", "--output_groups=+debug_info,+report")
	wantContains(t, w.read("bazel-bin/libadder.log"), "optimization level: 0")
	if strings.Contains(w.read("bazel-bin/libadder.so"), ".debug_line") {
		t.Error("the debug info is still in the library")
	}
	wantContains(t, execute(t, w.dir, nil, "gdb", "-batch", "-nx", "-s", "bazel-bin/libadder.debug_info/libadder.so.debug", "-ex", "info line 'sum.Adder::add'"),
		`Line 9 of "sum/Adder.java"`)
}

func TestImageFailures(t *testing.T) {
	w := imageWorkspace(t, "failures")
	for target, parts := range map[string][]string{
		"heap_object":   {"[object-in-image-heap]", `add "Holder" to initialize_at_run_time`, `add "Held" to initialize_at_build_time`},
		"wrong_main":    {"[main-class-missing]", "Missing", "add the class's library to deps"},
		"link_error":    {"[link-failed]", "-lno_such_library", "extra_args"},
		"mistyped":      {"--no-such-option", "extra_args"},
		"out_of_memory": {"[builder-out-of-memory]", "4096 MB", "set builder_size"},
	} {
		// The checks would find some of these before the builder does.
		messages := w.fail("build", "--noshow_progress", "--norun_validations", "//:"+target)
		wantContains(t, messages, parts...)
		if lines := strings.Count(messages[strings.Index(messages, "ERROR:"):], "\n"); lines > 25 {
			t.Errorf("%s: %d lines are too many:\n%s", target, lines, messages)
		}
		wantContains(t, messages, "full log: bazel-out/k8-fastbuild/bin/"+target+".log")
		wantContains(t, w.read("bazel-bin/"+target+".log"), "native-image \\\n")
	}
}
