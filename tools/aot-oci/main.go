// Command aot-oci runs the actions of native_oci_image. It is apart from aot so that only its
// users fetch go-containerregistry.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/rules-aot/rules_aot/internal/paramfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// command declares its flags, and returns the work to do once they are parsed.
type command func(*flag.FlagSet) func(context.Context) error

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx))
}

func run(ctx context.Context) int {
	args, err := arguments(os.Args)
	if err != nil {
		return report(err, diag.Command)
	}
	commands := map[string]command{"build": build, "certificates": certificates, "push": push, "tarball": tarball}
	if len(args) == 0 || commands[args[0]] == nil {
		fmt.Fprintln(os.Stderr, "Usage: aot-oci build|certificates|push|tarball [-help | FLAG...]")
		return exitUsage
	}
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	caller := diag.Command
	flags.BoolFunc("bazel", "word fixes as edits to BUILD files", func(string) error { caller = diag.Bazel; return nil })
	work := commands[args[0]](flags)
	_ = flags.Parse(args[1:])
	if flags.NArg() > 0 {
		return report(usageError("only flags are expected"), caller)
	}
	return report(work(ctx), caller)
}

// arguments returns the subcommand and its flags. Bazel links this program as NAME.push beside the
// layout NAME and the flags in NAME.push.args, so that pushing needs no shell script.
func arguments(argv []string) ([]string, error) {
	self := strings.TrimSuffix(argv[0], ".exe")
	layout, isPush := strings.CutSuffix(self, ".push")
	if !isPush {
		return paramfile.Expand(argv[1:])
	}
	args, err := paramfile.Expand([]string{"push", "@" + self + ".args"})
	return append(append(args, "--layout="+filepath.Clean(layout)), argv[1:]...), err
}

type usageError string

func (e usageError) Error() string { return string(e) }

func report(err error, caller diag.Caller) int {
	for _, fault := range diag.List(err) {
		fmt.Fprintln(os.Stderr, "error:", fault.Text(caller))
	}
	switch {
	case errors.As(err, new(usageError)):
		return exitUsage
	case err != nil:
		return exitFailure
	}
	return 0
}
