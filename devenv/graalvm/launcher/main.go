// The launcher is bin/native-image of the GraalVM that install.sh assembles. It turns the command
// line of GraalVM's driver, which no package mirror has, into that of the builder, and runs it.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

const usage = `Usage: native-image [OPTION...] CLASS [IMAGE]
       native-image [OPTION...] -jar JAR [IMAGE]

This launcher stands in for GraalVM's driver and takes its options, except those for the
module path, macros, bundles and diagnostics. It builds no fallback image.
--expert-options lists the builder's options; --dry-run --verbose shows its command line.
`

// Exit statuses that GraalVM defines.
const (
	statusBuilderError  = 1
	statusWantsFallback = 2
	statusOutOfMemory   = 3
	statusDriverError   = 20
	statusWantsRebuild  = 40
	statusKilled        = 128 + int(syscall.SIGKILL)
)

// A launcher is one run of native-image.
type launcher struct {
	home           *home
	workDir        string // absolute, with symbolic links resolved
	env            map[string]string
	stdout, stderr io.Writer
}

// An infoRequest ends the reading of arguments: the text is printed in place of a build.
type infoRequest string

func (r infoRequest) Error() string { return string(r) }

// unsupported refuses something that GraalVM's own driver accepts.
func unsupported(what string) error {
	return fmt.Errorf("%s needs an official GraalVM: this launcher does not implement it", what)
}

func main() {
	status, err := start()
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
	}
	os.Exit(status)
}

func start() (int, error) {
	// This is the real path, also when the launcher was called through a symbolic link.
	executable, err := os.Executable()
	if err != nil {
		return statusDriverError, err
	}
	home, err := openHome(filepath.Dir(filepath.Dir(executable)))
	if err != nil {
		return statusDriverError, err
	}
	workDir, err := syscall.Getwd()
	if err != nil {
		return statusDriverError, err
	}
	l := &launcher{home: home, workDir: workDir, env: assignments(os.Environ()), stdout: os.Stdout, stderr: os.Stderr}
	return l.run(os.Args[1:])
}

// run returns the exit status, and an error if there is something to say about it.
func (l *launcher) run(args []string) (int, error) {
	r, err := l.read(args)
	if info, ok := errors.AsType[infoRequest](err); ok {
		fmt.Fprint(l.stdout, string(info))
		return 0, nil
	}
	if err != nil {
		return statusDriverError, err
	}
	cmd, err := r.command()
	if err != nil {
		return statusDriverError, err
	}
	status, err := r.execute(cmd)
	if status == statusWantsRebuild {
		cmd.jvmArgs = slices.Insert(cmd.jvmArgs, 0, "-Dcom.oracle.svm.rebuild=true")
		status, err = r.execute(cmd)
	}
	if err != nil {
		return status, err
	}
	return status, explain(status)
}

func explain(status int) error {
	switch status {
	case 0, statusBuilderError:
		return nil // The builder has reported.
	case statusWantsFallback:
		return fmt.Errorf("%w; pass --no-fallback", unsupported("a fallback image"))
	case statusOutOfMemory, statusKilled:
		return errors.New("the builder ran out of memory")
	default:
		return fmt.Errorf("the builder failed with exit status %d", status)
	}
}

func (l *launcher) warn(format string, args ...any) {
	fmt.Fprintf(l.stdout, "Warning: "+format+"\n", args...)
}
