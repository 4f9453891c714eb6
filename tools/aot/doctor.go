package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

func newDoctorCommand() *cobra.Command {
	var (
		machine  machineFlags
		output   format
		compiler string
		memoryMB int
	)
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Tell what aot build is missing on this machine, and how to get it",
		Long: `Tell what aot build is missing on this machine, and how to get it.
It runs the JDK and links a small C program, and uses no network. The exit code is 1 if a build cannot work.`,
		Example: "  aot doctor\n  GRAALVM_HOME=/opt/graalvm aot doctor --cc clang --format json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			r, err := machine.request()
			if err != nil {
				return err
			}
			r.Compile.C.Compiler, r.Compile.Options.MemoryMB = compiler, memoryMB
			requirements, err := build.Examine(cmd.Context(), r)
			if err != nil {
				return err
			}
			return printRequirements(cmd, output, requirements)
		},
	}
	machine.register(cmd)
	machine.registerDownload(cmd)
	output.register(cmd)
	cmd.Flags().StringVar(&compiler, "cc", "", "the C `compiler` (default cc)")
	cmd.Flags().IntVar(&memoryMB, "memory", nativeimage.DefaultMemoryMB, "the `MB` that the builder may use")
	return cmd
}

func printRequirements(cmd *cobra.Command, output format, requirements []build.Requirement) (verdict error) {
	for _, requirement := range requirements {
		state, text := "ok", requirement.Found
		if fault := requirement.Fault; fault != nil {
			state, text = string(fault.Severity), fault.Text(diag.Command)
			if fault.Severity == diag.Sure {
				verdict = errReported
			}
		}
		if !output.isJSON() {
			cmd.Printf("%-8s %s: %s\n", state, requirement.Name, strings.ReplaceAll(text, "\n", "\n       "))
		}
	}
	if output.isJSON() {
		return cmp.Or(printJSON(cmd.OutOrStdout(), map[string]any{"requirements": requirements}), verdict)
	}
	return verdict
}
