//go:build e2e

package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const junitModule = `
bazel_dep(name = "platforms", version = "1.0.0")
bazel_dep(name = "rules_java", version = "9.3.0")
bazel_dep(name = "rules_jvm_external", version = "7.1")

maven = use_extension("@rules_jvm_external//:extensions.bzl", "maven")
maven.install(artifacts = ["org.junit.jupiter:junit-jupiter:5.12.2", "org.junit.platform:junit-platform-launcher:1.12.2"])
use_repo(maven, "maven")
`

const junitTargets = `
load("@rules_aot//rules:defs.bzl", "native_image", "native_test")
load("@rules_java//java:java_library.bzl", "java_library")

API = ["@maven//:org_junit_jupiter_junit_jupiter_api", "@maven//:org_junit_jupiter_junit_jupiter_params"]

native_test(
    name = "cases",
    size = "small",
    srcs = glob(["cases/*.java"]),
    builder_size = "small",
    runtime_deps = ["@maven//:org_junit_jupiter_junit_jupiter_engine", "@maven//:org_junit_platform_junit_platform_launcher"],
    deps = API,
)

native_test(name = "incomplete", srcs = glob(["cases/*.java"]), deps = API)

java_library(name = "lib", srcs = ["Echo.java"])

[native_image(
    name = name,
    args = ["'two words'", "-Dcolor=green"],
    data = ["table.csv"],
    env = {"TABLE": "$(rootpath table.csv)"},
    main_class = "Echo",
    platforms = platforms,
    deps = [":lib"],
) for name, platforms in {"echo": None, "tools/everywhere": ["@rules_aot//platforms:linux_amd64", "@rules_aot//platforms:linux_arm64"]}.items()]
`

const echo = `import java.nio.file.*;

public class Echo {
  public static void main(String[] args) throws Exception {
    System.out.println(java.util.List.of(args) + " " + System.getProperty("color") + " " + Files.readString(Path.of(System.getenv("TABLE"))));
    System.exit(7);
  }
}
`

func junitWorkspace(t *testing.T) *workspace {
	t.Helper()
	w := newWorkspace(t, junitModule)
	w.write(".bazelrc", "common --java_language_version=25\ncommon --java_runtime_version=remotejdk_25\n")
	w.write("BUILD.bazel", junitTargets)
	w.write("Echo.java", echo)
	w.write("table.csv", "tea,3")
	if err := os.CopyFS(w.dir, os.DirFS(filepath.Join(checkout(t), "pkg/framework/testdata/junit"))); err != nil {
		t.Fatal(err)
	}
	return w
}

// testReports runs a test, and returns whether it passed, and the XML reports of all its shards.
func (w *workspace) testReports(target string, flags ...string) (bool, string) {
	w.t.Helper()
	logs := filepath.Join(w.dir, "bazel-testlogs", target)
	if err := os.RemoveAll(logs); err != nil {
		w.t.Fatal(err)
	}
	stdout, stderr, err := w.bazel(append([]string{"test", "--test_output=errors", "--nocache_test_results", "//:" + target}, flags...)...)
	const testsFailed = 3
	if exit, _ := errors.AsType[*exec.ExitError](err); err != nil && (exit == nil || exit.ExitCode() != testsFailed) {
		w.t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
	files, _ := filepath.Glob(filepath.Join(logs, "*", "test.xml"))
	var reports strings.Builder
	for _, file := range append(files, filepath.Join(logs, "test.xml")) {
		content, _ := os.ReadFile(file)
		reports.Write(content)
	}
	return err == nil, reports.String()
}

func (w *workspace) wantAllKindsPass(target string) {
	w.t.Helper()
	passed, reports := w.testReports(target, "--test_filter=Kinds", "--test_sharding_strategy=forced=3")
	if cases, skipped := strings.Count(reports, "<testcase "), strings.Count(reports, "<skipped "); !passed || cases != 19 || skipped != 2 {
		w.t.Errorf("passed: %v, with %d cases and %d skipped:\n%s", passed, cases, skipped, reports)
	}
}

func TestRulesJVMTargetsCompileNothing(t *testing.T) {
	w := junitWorkspace(t)
	for _, target := range []string{"//:echo.jvm", "//:tools/everywhere.jvm"} {
		stdout, stderr, err := w.bazel("run", everyOutput, target, "--", "@more")
		if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.ExitCode() != 7 {
			t.Errorf("%s: %v\n%s", target, err, stderr)
		}
		wantContains(t, stdout, "[two words, @more] green tea,3")
	}
	w.wantAllKindsPass("cases.jvm")
	for _, image := range []string{"echo", "cases"} {
		if _, err := os.Stat(filepath.Join(w.dir, "bazel-bin", image)); err == nil {
			t.Error("compiled", image)
		}
	}
	wantContains(t, w.fail("build", "//:incomplete.jvm"), "[junit-missing-artifact]",
		`"org.junit.jupiter:junit-jupiter-engine:5.12.2",`, `"@maven//:org_junit_platform_junit_platform_launcher",`)
}

func TestNativeTestRunsJUnit(t *testing.T) {
	w := junitWorkspace(t)
	w.wantAllKindsPass("cases")
	for filter, want := range map[string]string{
		"Broken#fails$": "<failure message=\"org.opentest4j.AssertionFailedError: expected: &#60;&#60;thé",
		"lacksAHint":    "Broken$Unregistered",
		"Setup":         "no database",
		"absent":        "No test matches",
		"quits":         "ended before its tests did",
	} {
		passed, reports := w.testReports("cases", "--test_filter="+filter)
		if wantContains(t, reports, want); passed {
			t.Error("passed with the filter", filter)
		}
	}
	if passed, reports := w.testReports("cases.jvm", "--test_filter=lacksAHint"); !passed {
		t.Error("the test for a missing hint fails on a JVM too:", reports)
	}
}

func TestNativeTestRunsSpringTests(t *testing.T) {
	w := example(t, checkout(t), "spring-boot")
	t.Cleanup(func() { w.run("shutdown") })
	for _, target := range []string{"app_test.jvm", "app_test"} {
		passed, reports := w.testReports(target)
		if wantContains(t, reports, `<testsuites tests="3" failures="0" errors="0" skipped="0"`); !passed {
			t.Error(target, "failed")
		}
	}
}
