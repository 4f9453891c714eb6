package main

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/internal/cli"
)

const (
	// launcherSuffix ends the name of the file beside a launcher that holds its command line.
	launcherSuffix = ".aot-args"
	// runfilesMark stands for the main repository's directory in the runfiles.
	runfilesMark = "%runfiles%"
)

// commandLine returns the arguments of this process. A target that `bazel run` or `bazel test` starts is
// a link to this program, and gets those in the file beside it first. See rules/private/launcher.bzl.
func commandLine() []string {
	self := cli.Absolute(strings.TrimSuffix(os.Args[0], ".exe"))
	content, err := os.ReadFile(self + launcherSuffix)
	if err != nil {
		return os.Args[1:]
	}
	lines := strings.Split(strings.TrimSuffix(string(content), "\n"), "\n")
	// The first line leads to the main repository from the launcher's place in the runfiles of another.
	root := filepath.Join(filepath.Dir(self), lines[0])
	if own := cli.Absolute(os.Args[0]) + ".runfiles"; exists(own) {
		root = filepath.Join(own, filepath.Base(lines[0]))
	}
	if os.Getenv("RUNFILES_DIR") == "" {
		_ = os.Setenv("RUNFILES_DIR", filepath.Dir(root)) // Fails only for a malformed name.
	}
	var args []string
	for _, line := range lines[1:] {
		args = append(args, strings.Replace(line, "="+runfilesMark, "="+root, 1))
	}
	return append(args, os.Args[1:]...)
}
