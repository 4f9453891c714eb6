package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/verify"
)

type traceFlags struct {
	workload      workloadFlags
	output        format
	out, updateBy string
	include       []string
	check         bool
}

func newTraceCommand() *cobra.Command {
	var f traceFlags
	cmd := &cobra.Command{
		Use:   "trace --classpath CP --main-class C --out FILE [-- ARGS]",
		Short: "Run a program on a JVM and write the hints that its executable lacks",
		Example: `  aot trace --classpath app.jar:lib/* --main-class example.App --out reachability-metadata.json
  aot trace --classpath server.jar --driver ./requests.sh --out reachability-metadata.json --check`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.out == "" {
				return cli.UsageErrorf("--out is required")
			}
			return f.workload.open(cmd, args, func(request verify.Request) error { return f.run(cmd, request) })
		},
	}
	f.workload.register(cmd)
	f.output.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the `FILE` to write if it ends in .json, or else a directory")
	flags.StringArrayVar(&f.include, "include", nil, "a `FILE` or directory from GraalVM's tracing agent, to merge into the output (repeatable)")
	flags.BoolVar(&f.check, "check", false, "write nothing, and fail if the output would change")
	flags.StringVar(&f.updateBy, "update-by", "", "the `LABEL` of the target that writes the output")
	flags.Lookup("update-by").Hidden = true
	return cmd
}

func (f *traceFlags) run(cmd *cobra.Command, program verify.Request) error {
	request := verify.TraceRequest{Request: program, Out: f.out}
	for _, path := range f.include {
		request.Include = append(request.Include, manifest.HintFile{Path: path})
	}
	if cli.Caller(cmd) == diag.Bazel && !filepath.IsAbs(f.out) {
		request.Out = filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), f.out) // Set only by `bazel run`.
	}
	// A build shows what an action prints, so the workload's output waits for a failure.
	var held strings.Builder
	isAction := cli.Caller(cmd) == diag.Bazel && f.updateBy == ""
	if isAction {
		request.Output = &held
	}
	trace, err := verify.RunTrace(cmd.Context(), request)
	if err != nil {
		cmd.PrintErr(held.String())
		return err
	}
	// No hint fixes these, and the executable would be broken.
	var faults []error
	for _, miss := range trace.Result.Misses {
		if !miss.HasHint() {
			miss.BazelFix = strings.Replace(miss.BazelFix, "the image's", "the image's and the trace's", 1)
			faults = append(faults, &miss.Error)
		}
	}
	changes := trace.Changes()
	if !f.check {
		faults = append(faults, trace.Write())
	} else if len(changes) > 0 {
		faults = append(faults, &diag.Error{
			ID: "stale-trace", Position: diag.Position{Source: filepath.Base(f.out)},
			Message: "the hints are not those of the workload:\n  " + strings.Join(changes, "\n  "),
			Fix:     "run the same command without --check", BazelFix: "bazel run " + f.updateBy,
		})
	}
	if f.output.isJSON() {
		faults = append(faults, printJSON(cmd.OutOrStdout(), map[string]any{"hints": len(trace.Hints), "changes": append([]string{}, changes...)}))
	} else if !isAction {
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %d hints, %d changes\n", f.out, len(trace.Hints), len(changes))
	}
	return errors.Join(faults...)
}

// newRecorderCommand is the action that spares each run under Bazel the compile of the recorder.
func newRecorderCommand() *cobra.Command {
	var javaHome, out string
	cmd := &cobra.Command{
		Use:     "recorder --java-home DIR --out JAR",
		Short:   "Compile the Java agent of verify and trace",
		Example: "  aot recorder --java-home jdk --out recorder.jar",
		Hidden:  true,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return cli.UsageErrorf("--out is required")
			}
			jdk, err := recorder.OpenJDK(javaHome)
			if err != nil {
				return err
			}
			return recorder.Build(cmd.Context(), jdk, out)
		},
	}
	cmd.Flags().StringVar(&javaHome, "java-home", "", "the `DIR` of the JDK that will run it")
	cmd.Flags().StringVar(&out, "out", "", "the `JAR` to write")
	return cmd
}
