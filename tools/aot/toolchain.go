package main

import (
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

// toolchainFlags describe the C toolchain and the target of every subcommand that runs the builder.
type toolchainFlags struct {
	c        nativeimage.CToolchain
	target   nativeimage.Target
	platform string
	passEnv  []string
}

func (f *toolchainFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.c.Compiler, "cc", "", "the C `compiler` for the target (default cc)")
	flags.StringVar(&f.c.Objcopy, "objcopy", "", "the `program` that splits off debug info")
	flags.StringArrayVar(&f.c.Flags, "cc-flag", nil, "a `flag` for the C compiler")
	flags.StringArrayVar(&f.c.LinkFlags, "link-flag", nil, "a `flag` for the C compiler when it links")
	flags.StringArrayVar(&f.passEnv, "cc-env", nil, "the `name` of an environment variable that the C compiler needs")
	flags.StringVar(&f.c.Zlib, "zlib", "", "a static zlib `archive` (default: the system's zlib)")
	flags.BoolVar(&f.c.SkipCheck, "skip-cc-check", false, "use a C compiler that native-image does not recognize")
	flags.StringVar(&f.platform, "target", "", "the `platform` to build for: linux-amd64 or linux-arm64 (default: this one)")
	flags.StringVar(&f.target.Home, "target-graalvm", "", "the `directory` of the GraalVM for another target")
	flags.StringVar(&f.target.Probes, "probes", "", "the `directory` from aot probe-run for another target")
}

func (f *toolchainFlags) resolve() (c nativeimage.CToolchain, target nativeimage.Target, err error) {
	c, target = f.c, f.target
	if f.platform != "" {
		if f.platform != "linux-amd64" && f.platform != "linux-arm64" || runtime.GOOS != "linux" {
			return c, target, cli.UsageErrorf("--target %s: GraalVM cross-compiles only from Linux to linux-amd64 and linux-arm64", f.platform)
		}
		target.CPU = strings.TrimPrefix(f.platform, "linux-")
	}
	for _, name := range f.passEnv {
		if value, set := os.LookupEnv(name); set {
			c.Environment = append(c.Environment, name+"="+value)
		}
	}
	c.Compiler, err = build.FindCompiler(c.Compiler)
	return c, target, err
}

// registerDriver adds the flags that describe a GraalVM on this machine.
func registerDriver(cmd *cobra.Command, g *nativeimage.GraalVM) {
	g.OS, g.CPU = strings.Replace(runtime.GOOS, "darwin", "macos", 1), runtime.GOARCH
	flags := cmd.Flags()
	flags.StringVar(&g.Driver, "native-image", "", "the native-image `program`")
	flags.StringVar(&g.Version, "graalvm", "", "its `version`, such as 25.0.2")
	flags.StringVar(&g.Distribution, "distribution", "", "its `kind`: community, oracle or mandrel")
}
