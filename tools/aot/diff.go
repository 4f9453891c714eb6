package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/executable"
)

func newDiffCommand() *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:     "diff A B",
		Short:   "Tell which sections of two Linux executables differ, and by how much",
		Example: "  aot diff first/server second/server",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			result, err := executable.Compare(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			switch {
			case output.isJSON():
				err = printJSON(cmd.OutOrStdout(), result)
			case result.Equal:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s and %s are identical: %d bytes\n", args[0], args[1], result.SizeA)
			default:
				err = printSections(cmd.OutOrStdout(), args[0], args[1], result)
			}
			if err == nil && !result.Equal {
				return errReported
			}
			return err
		},
	}
	output.register(cmd)
	return cmd
}

func printSections(w io.Writer, a, b string, result *executable.Comparison) error {
	fmt.Fprintf(w, "A: %s, %d bytes\nB: %s, %d bytes\n\n", a, result.SizeA, b, result.SizeB)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Section\tSize in A\tSize in B\tBytes that differ\tFirst at")
	for _, section := range result.Sections {
		share := 100 * float64(section.Bytes) / float64(max(section.SizeA, section.SizeB))
		fmt.Fprintf(table, "%s\t%d\t%d\t%d (%.1f%%)\t%#x\n", section.Name, section.SizeA, section.SizeB, section.Bytes, share, section.First)
	}
	return table.Flush()
}
