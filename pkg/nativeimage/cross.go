package nativeimage

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

func (r Request) targetCPU() string { return cmp.Or(r.Target.CPU, r.GraalVM.CPU) }

func (r Request) isCross() bool { return r.targetCPU() != r.GraalVM.CPU }

// targetName is GraalVM's name for the target.
func (r Request) targetName() string {
	return "linux-" + strings.Replace(r.targetCPU(), "arm64", "aarch64", 1)
}

func (r Request) targetCLibraries() string {
	return path.Join(targetHome, "lib/svm/clibraries", r.targetName())
}

func (r Request) crossArguments() []string {
	if !r.isCross() {
		return nil
	}
	libraries := []string{
		path.Join(targetHome, "lib/static", r.targetName(), "glibc"),
		path.Join(r.targetCLibraries(), "glibc"),
		r.targetCLibraries(),
	}
	// These properties are what --target sets. That option also names the target's folders in the
	// builder's own home, and the link fails where they do not exist. Of two libraries with one
	// name the builder takes the later, which is ours.
	system, architecture, _ := strings.Cut(r.targetName(), "-")
	return []string{
		"-J-Dsvm.targetPlatformOS=" + system,
		"-J-Dsvm.targetPlatformArch=" + architecture,
		"-H:CLibraryPath=" + strings.Join(libraries, ","),
	}
}

func (r Request) validateTarget() error {
	switch {
	case !r.isCross():
		return nil
	case r.GraalVM.OS != "linux" || defaultMarch[r.Target.CPU] == "":
		return &diag.Error{
			ID:      "bad-target",
			Message: fmt.Sprintf("GraalVM on %s %s cannot build for %s: cross builds go from Linux to Linux, on amd64 and arm64", r.GraalVM.OS, r.GraalVM.CPU, r.Target.CPU),
			Fix:     "build on a machine of the target's kind",
		}
	case r.Target.Home == "":
		return &diag.Error{
			ID:      "bad-target",
			Message: "a build for " + r.Target.CPU + " links with the libraries of the GraalVM for that CPU",
			Fix:     "unpack its archive and pass the directory with --target-graalvm",
		}
	}
	return nil
}

// useTargetLibraries replaces the JDK libraries that the builder copied from its own JDK.
func (r Request) useTargetLibraries(out string, names []string) error {
	for _, name := range names {
		if name == "libjvm.so" || name == "libjava.so" { // Shims, which the C toolchain linked for the target.
			continue
		}
		content, err := os.ReadFile(filepath.Join(r.Target.Home, "lib", name))
		if err != nil {
			return &diag.Error{ID: "bad-target", Message: "the image needs a library that the target's GraalVM lacks: " + err.Error(), Cause: err}
		}
		copied := filepath.Join(out, name)
		if err := errors.Join(os.Remove(copied), os.WriteFile(copied, content, 0o755)); err != nil {
			return err
		}
	}
	return nil
}
