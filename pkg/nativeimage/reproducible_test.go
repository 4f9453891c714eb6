package nativeimage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

// withJava asks for a reproducible build, from a driver at that place in a JDK whose java is a script.
func withJava(t *testing.T, driver, java string, jars ...string) nativeimage.Request {
	t.Helper()
	r := scripted(t, "cat .aot/native-image.args .aot/steady/made"+succeed, jars...)
	r.Options.Reproducible = true
	home := t.TempDir()
	driver = filepath.Join(home, driver)
	for _, err := range []error{
		os.MkdirAll(filepath.Join(home, "bin"), 0o755),
		os.MkdirAll(filepath.Dir(driver), 0o755),
		os.WriteFile(filepath.Join(home, "bin/java"), []byte("#!/bin/sh\n"+java), 0o755),
		os.Rename(r.GraalVM.Driver, driver),
		os.Symlink(driver, r.GraalVM.Driver),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// The effect on the executable is tested in e2e.
func TestReproducibleBuildPatchesTheBuilder(t *testing.T) {
	for _, driver := range []string{"bin/native-image", "lib/svm/bin/native-image"} {
		r := withJava(t, driver, `shift $(($# - 3)); mkdir "$2"; grep 'class SteadyBuilder' "$1" >"$2/made"`)
		output := compileAndLog(t, r)
		for _, part := range []string{"common.parallelism=0", "--patch-module=java.base=.aot/steady/java.base", "class SteadyBuilder"} {
			if !strings.Contains(output, part) {
				t.Errorf("%s: missing %q in:\n%s", driver, part, output)
			}
		}

		r.Options.Reproducible = false
		if output := compileAndLog(t, r); strings.Contains(output, "parallelism") || strings.Contains(output, "SteadyBuilder") {
			t.Errorf("a usual build is slowed down:\n%s", output)
		}
	}
}

func TestReproducibleFingerprintFollowsTheInputs(t *testing.T) {
	fingerprint := func(content string) string {
		jar := jartest.Jar(t, "app.jar", jartest.Files{"a.txt": content})
		return compileAndLog(t, withJava(t, "bin/native-image", `shift $(($# - 2)); mkdir "$1"; echo "$2" >"$1/made"`, jar))
	}
	if first, again, other := fingerprint("1"), fingerprint("1"), fingerprint("2"); first != again || first == other {
		t.Errorf("the same jar gives\n%s\nand\n%s\nand another jar\n%s", first, again, other)
	}
}

func TestReproducibleBuildRefusesOtherBuilders(t *testing.T) {
	old := withJava(t, "bin/native-image", "")
	old.GraalVM.Version = "21.0.2"
	for want, r := range map[string]nativeimage.Request{
		"needs GraalVM 25": old,
		"no class Changed": withJava(t, "bin/native-image", "echo no class Changed; exit 1"),
	} {
		if fault := compileFault(t, r); fault.ID != "not-reproducible" || !strings.Contains(fault.Message, want) {
			t.Errorf("got %v, want %q", fault, want)
		}
		if files := outputFiles(t, r); len(files) > 0 {
			t.Errorf("%s: wrote %v", want, files)
		}
	}
}
