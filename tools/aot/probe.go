package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

func newProbeBuildCommand() *cobra.Command {
	var (
		graalVM   nativeimage.GraalVM
		toolchain toolchainFlags
		out       string
	)
	cmd := &cobra.Command{
		Use:   "probe-build",
		Short: "Compile the C programs that tell the builder about another CPU",
		Example: `  aot probe-build --native-image "$GRAALVM_HOME/bin/native-image" --graalvm 25.0.2 \
    --target linux-arm64 --target-graalvm graalvm-arm64/ --cc aarch64-linux-gnu-gcc --out programs/`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if graalVM.Driver == "" || graalVM.Version == "" || toolchain.platform == "" || out == "" {
				return cli.UsageErrorf("--native-image, --graalvm, --target and --out are required")
			}
			c, target, err := toolchain.resolve()
			if err != nil {
				return err
			}
			return nativeimage.BuildProbes(cmd.Context(), graalVM, c, target, out)
		},
	}
	registerDriver(cmd, &graalVM)
	toolchain.register(cmd)
	cmd.Flags().StringVar(&out, "out", "", "the `directory` for the programs")
	return cmd
}

func newProbeRunCommand() *cobra.Command {
	var emulator, out string
	cmd := &cobra.Command{
		Use:     "probe-run PROGRAMS",
		Short:   "Run the programs of probe-build and keep their results",
		Example: "  aot probe-run programs/ --emulator /usr/bin/qemu-aarch64 --out probes/",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return cli.UsageErrorf("--out is required")
			}
			return nativeimage.RunProbes(cmd.Context(), args[0], emulator, out)
		},
	}
	cmd.Flags().StringVar(&emulator, "emulator", "", "a `program` such as qemu-aarch64, unless this is the target's CPU")
	cmd.Flags().StringVar(&out, "out", "", "the `directory` for the results")
	return cmd
}
