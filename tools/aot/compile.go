package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

func newCompileCommand() *cobra.Command {
	var (
		r         nativeimage.Request
		classPath cli.ClassPathFlags
		toolchain toolchainFlags
	)
	cmd := &cobra.Command{
		Use:     "compile MANIFEST [flags] [-- NATIVE_IMAGE_ARGUMENT...]",
		Short:   "Compile a manifest and its class path with native-image",
		Example: `  aot compile app.pb --classpath app.jar:lib.jar --native-image "$GRAALVM_HOME/bin/native-image" --out app`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if r.GraalVM.Driver == "" || r.Outputs.Image == "" {
				return cli.UsageErrorf("--native-image and --out are required")
			}
			if r.Manifest, err = manifest.Load(args[0]); err != nil {
				return err
			}
			if r.ClassPath, err = classPath.Open(cmd.Context()); err != nil {
				return err
			}
			inputs := []string{args[0]}
			for _, entry := range r.ClassPath.Entries() {
				inputs = append(inputs, entry.Path)
			}
			for _, output := range []string{r.Outputs.Image, r.Outputs.Log} {
				if overwrites(output, inputs...) {
					return cli.UsageErrorf("the output %s is also an input", output)
				}
			}
			if r.C, r.Target, err = toolchain.resolve(); err != nil {
				return err
			}
			r.GraalVM.Version = cmp.Or(r.GraalVM.Version, r.Manifest.GetGraalvmVersion())
			r.Options.ExtraArgs = args[1:]
			ctx := cmd.Context()
			if cli.Caller(cmd) == diag.Bazel {
				ctx = untilOrphaned(ctx)
			} else { // Bazel shows output only at the end, where the log serves better.
				r.Progress = cmd.ErrOrStderr()
			}
			result, err := nativeimage.Compile(ctx, r)
			if err == nil {
				printLosses(cmd, result.Notes)
				printWarnings(cmd, result.Warnings)
			}
			return err
		},
	}
	classPath.Register(cmd)
	registerDriver(cmd, &r.GraalVM)
	toolchain.register(cmd)
	registerCompile(cmd, &r)
	cmd.Flags().StringVar(&r.Outputs.Name, "final-name", "", "the file `name` that the image gets later, if not that of --out")
	return cmd
}

// registerCompile adds the flags that say what to make of a manifest.
func registerCompile(cmd *cobra.Command, r *nativeimage.Request) {
	cmd.Flags().StringArrayVar(&r.Files, "file", nil, "a relative `path` that a native-image argument names")
	registerMaxSize(cmd, &r.MaxSize)
	registerImageOptions(cmd, &r.Options)
	registerOutputs(cmd, &r.Outputs)
}

func registerImageOptions(cmd *cobra.Command, o *nativeimage.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&o.SharedLibrary, "shared", false, "build a shared library")
	flags.StringVar(&o.Optimization, "optimization", "", "the `level` that follows -O (default: b, with the shortcuts of a quick build)")
	flags.BoolVar(&o.Debug, "debug", false, "write debug info")
	flags.StringVar((*string)(&o.Link), "link", "dynamic", "the `kind` of linking: dynamic, mostly_static or static")
	flags.BoolVar(&o.Instrument, "pgo-instrument", false, "build an image that records a profile")
	flags.StringVar(&o.March, "march", "", "the least capable `CPU` that runs the image (default x86-64-v3 or armv8.1-a)")
	flags.StringVar(&o.GC, "gc", "", "the garbage `collector`: serial, epsilon or G1")
	flags.StringVar(&o.MinHeapSize, "min-heap-size", "", "the image's default minimum heap `size`")
	flags.StringVar(&o.MaxHeapSize, "max-heap-size", "", "the image's default maximum heap `size`")
	flags.StringArrayVar(&o.URLProtocols, "url-protocol", nil, "a URL `protocol` to include")
	flags.StringArrayVar(&o.Locales, "locale", nil, "a `locale` to include")
	flags.StringArrayVar(&o.Monitoring, "monitoring", nil, "a monitoring `feature` to include")
	flags.StringArrayVar(&o.SystemProperties, "system-property", nil, "a `KEY=VALUE` that code sees at build time")
	flags.StringArrayVar(&o.Profiles, "pgo-profile", nil, "a `file` for profile-guided optimization")
	flags.IntVar(&o.MemoryMB, "memory", nativeimage.DefaultMemoryMB, "the `MB` that the builder may use")
}

func registerOutputs(cmd *cobra.Command, o *nativeimage.Outputs) {
	flags := cmd.Flags()
	flags.StringVar(&o.Image, "out", "", "the executable or shared library `file`")
	flags.StringVar(&o.Libraries, "libraries", "", "a `directory` beside the image for JDK libraries (default: the image's own)")
	flags.StringVar(&o.Headers, "headers", "", "a `directory` for a shared library's C headers")
	flags.StringVar(&o.DebugInfo, "debug-info", "", "a `directory` for debug info")
	flags.StringVar(&o.Report, "report", "", "a `directory` for the builder's arguments and the data of aot report")
	flags.StringVar(&o.Log, "log", "", "a `file` for the builder's whole output")
}
