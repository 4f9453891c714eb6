// Command aot turns a Java class path into a GraalVM native executable.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/internal/paramfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

func subcommands() []*cobra.Command {
	return []*cobra.Command{
		newInitCommand(),
		newBuildCommand(),
		newCheckCommand(),
		newVerifyCommand(),
		newTraceCommand(),
		newRecorderCommand(),
		newReportCommand(),
		newDoctorCommand(),
		newJVMCommand(),
		newProcessCommand(),
		newMergeCommand(),
		newExportCommand(),
		newExplainCommand(),
		newCompileCommand(),
		newProbeBuildCommand(),
		newProbeRunCommand(),
		newSBOMCommand(),
		newDiffCommand(),
		newAdmitCommand(),
	}
}

func main() {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // As it is under nohup.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, commandLine(), os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "aot",
		Short: "Turn Java services into GraalVM native executables",
		Example: `  aot doctor                  # is this machine ready?
  aot check target/app.jar    # seconds: what would break?
  aot build target/app.jar    # minutes, and target/app is the executable`,
		Version:       toolVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cli.RegisterCaller(root)
	root.SetOut(stdout)
	root.SetErr(stderr)

	// Cobra's own errors have no type, so whatever fails before a subcommand starts is wrong usage.
	started := false
	for _, command := range subcommands() {
		work := command.RunE
		command.RunE = func(cmd *cobra.Command, args []string) error {
			started = true
			return work(cmd, args)
		}
		if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
			registerCompletions(command)
		}
		root.AddCommand(command)
	}

	args, err := paramfile.Expand(args)
	if err != nil {
		cli.PrintError(root, err)
		return exitFailure
	}
	if len(args) == 0 {
		fmt.Fprint(stderr, root.UsageString())
		return exitUsage
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case !started || errors.As(err, new(cli.UsageError)):
		fmt.Fprintf(stderr, "error: %v\nRun '%s --help' for usage.\n", err, cmd.CommandPath())
		return exitUsage
	case errors.Is(err, errReported):
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "error: interrupted")
	default:
		cli.PrintError(cmd, err)
	}
	return exitFailure
}

// errReported ends a subcommand with exit code 1 after it has printed its findings.
var errReported = errors.New("findings were reported")

func printWarnings(cmd *cobra.Command, warnings []*diag.Error) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", warning.Text(cli.Caller(cmd)))
	}
}
