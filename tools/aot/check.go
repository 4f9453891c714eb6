package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/check"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

var distributions = []string{"community", "oracle", "mandrel"}

type checkFlags struct {
	program           prepareFlags
	distribution, out string
	output            format
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check (JAR | --classpath CP) [flags] [-- NATIVE_IMAGE_ARGUMENT...]",
		Short: "Find what would break the compile or the executable, without compiling",
		Example: `  aot check target/server.jar
  aot check --classpath classes:lib.jar --main-class com.example.App --hints hints/ --graalvm 21
  aot check --manifest app.pb --classpath app.jar:lib.jar --suppress 'duplicate-class:org.slf4j.*'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := f.check(cmd, args)
			if err != nil {
				return err
			}
			return f.report(cmd, result)
		},
	}
	f.program.register(cmd)
	f.output.register(cmd)
	cmd.Flags().StringVar(&f.distribution, "distribution", "", "the GraalVM's `NAME`, if it is known: community, mandrel or oracle")
	cmd.Flags().StringVar(&f.out, "out", "", "a `FILE` to write the findings to as well, as JSON")
	return cmd
}

func (f *checkFlags) check(cmd *cobra.Command, args []string) (*check.Result, error) {
	request := check.Request{Distribution: f.distribution, Suppressions: f.program.merge.plain.Suppressions}
	if f.distribution != "" && !slices.Contains(distributions, f.distribution) {
		return nil, cli.UsageErrorf("--distribution %s: want community, mandrel or oracle", f.distribution)
	}
	args, request.Arguments = splitAtDash(cmd, args)
	request.HintFiles = f.program.merge.hintFiles()
	f.program.merge.plain.KeepGoing = true
	program, err := f.program.open(cmd, args...)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	inputs := manifest.Request{
		HintFiles:    append([]manifest.HintFile{{Path: f.program.manifest}}, request.HintFiles...),
		Declarations: f.program.merge.plain.Declarations,
	}
	if f.program.merge.reads(inputs, program.ClassPath, f.out) {
		return nil, cli.UsageErrorf("--out %s is also an input", f.out)
	}
	request.Manifest, request.ClassPath, request.Earlier = program.Manifest, program.ClassPath, program.Warnings
	return check.Run(cmd.Context(), request)
}

func (f *checkFlags) report(cmd *cobra.Command, result *check.Result) error {
	for _, finding := range result.Findings {
		finding.Fix = finding.FixFor(cli.Caller(cmd))
	}
	if f.out != "" {
		if err := atomicfile.Write(f.out, 0o644, func(w io.Writer) error { return printJSON(w, result) }); err != nil {
			return err
		}
	}
	if !f.output.isJSON() {
		printFindings(cmd, result)
	} else if err := printJSON(cmd.OutOrStdout(), result); err != nil {
		return err
	}
	if result.Err() != nil {
		return errReported
	}
	return nil
}

func printFindings(cmd *cobra.Command, result *check.Result) {
	// Bazel's own messages about an action are on standard error, and it shows any as a problem.
	bazel, w := cli.Caller(cmd) == diag.Bazel, cmd.OutOrStdout()
	if bazel {
		w = cmd.ErrOrStderr()
	}
	for _, finding := range result.Findings {
		fmt.Fprintf(w, "%s: %s\n", finding.Severity, finding.Text(cli.Caller(cmd)))
		switch suppression := finding.ID + ":" + finding.Subject; {
		case finding.Subject == "" || !slices.Contains(check.IDs(), finding.ID):
		case bazel:
			fmt.Fprintf(w, "  to accept it: suppress = [%q]\n", suppression)
		default:
			fmt.Fprintf(w, "  to accept it: --suppress %s\n", diag.QuoteForShell(suppression))
		}
	}
	if bazel {
		return
	}
	errors := len(diag.List(result.Err()))
	summary := count(errors, "error", "errors") + ", " + count(len(result.Findings)-errors, "warning", "warnings")
	if result.Suppressed > 0 {
		summary += fmt.Sprintf(", %d suppressed", result.Suppressed)
	}
	fmt.Fprintln(w, summary)
}
