package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/sbom"
)

func newSBOMCommand() *cobra.Command {
	var name, out string
	cmd := &cobra.Command{
		Use:     "sbom MANIFEST --name NAME --out FILE",
		Short:   "List a manifest's libraries as a CycloneDX document",
		Example: "  aot sbom app.pb --name server --out server.cdx.json",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if name == "" || out == "" {
				return cli.UsageErrorf("--name and --out are required")
			}
			if overwrites(out, args[0]) {
				return cli.UsageErrorf("--out %s is also an input", out)
			}
			m, err := manifest.Load(args[0])
			if err != nil {
				return err
			}
			content, err := sbom.CycloneDX(m, name)
			if err != nil {
				return err
			}
			return atomicfile.WriteBytes(out, content)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the application's `NAME`")
	cmd.Flags().StringVar(&out, "out", "", "the JSON `FILE` to write")
	return cmd
}
