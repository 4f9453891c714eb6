package main

import (
	"cmp"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

func newExportCommand() *cobra.Command {
	var (
		output       format
		graalVM, out string
	)
	cmd := &cobra.Command{
		Use:     "export MANIFEST [--graalvm VERSION] --out DIR",
		Short:   "Write a manifest's hints as the JSON files that a GraalVM reads",
		Example: "  aot export app.pb --graalvm 21 --out metadata",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return cli.UsageErrorf("--out is required")
			}
			m, err := manifest.Load(args[0])
			if err != nil {
				return err
			}
			major, err := parseGraalVM(cmp.Or(graalVM, m.GetGraalvmVersion()))
			if err != nil {
				return err
			}
			notes, err := manifest.Export(m, major, out)
			if err != nil {
				return err
			}
			files, arguments := manifest.MetadataFiles(out), manifest.DriverArguments(m)
			if output.isJSON() {
				return printJSON(cmd.OutOrStdout(), struct {
					Files     []string        `json:"files"`
					Notes     []metadata.Note `json:"notes"`
					Arguments []string        `json:"arguments"`
				}{append([]string{}, files...), append([]metadata.Note{}, notes...), append([]string{}, arguments...)})
			}
			for _, file := range files {
				cmd.Println(filepath.Join(out, file))
			}
			for _, note := range notes {
				printNote(cmd, note)
			}
			if len(arguments) > 0 {
				cmd.PrintErrf("note: the files cannot hold the manifest's builder options: %s\n", manifest.Abridge(arguments))
			}
			return nil
		},
	}
	output.register(cmd)
	cmd.Flags().StringVar(&graalVM, "graalvm", "", "the GraalVM `VERSION` to write for (default: the manifest's)")
	cmd.Flags().StringVar(&out, "out", "", "the `DIR` to write into")
	return cmd
}

func printNote(cmd *cobra.Command, note metadata.Note) {
	cmd.PrintErrf("%s: %s: %s\n", note.Effect, note.Reason, manifest.Abridge(note.Subjects))
}

// printLosses prints the notes that may make the executable refuse an access.
func printLosses(cmd *cobra.Command, notes []metadata.Note) {
	for _, note := range notes {
		if note.Effect == metadata.Lost {
			printNote(cmd, note)
		}
	}
}
