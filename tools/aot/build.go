package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

type buildFlags struct {
	// plain holds the values that need no parsing.
	plain          build.Request
	process        processFlags
	merge          mergeFlags
	toolchain      toolchainFlags
	home, manifest string
}

func newBuildCommand() *cobra.Command {
	var (
		f      buildFlags
		output format
	)
	cmd := &cobra.Command{
		Use:   "build (JAR | --classpath CP) --out FILE [flags] [-- NATIVE_IMAGE_ARGUMENT...]",
		Short: "Process, merge and compile a class path, without Bazel",
		Example: `  aot build target/server.jar --repository repository.zip --out server
  aot build --classpath classes:lib.jar --main-class com.example.App --out app`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := f.request(cmd, args)
			if err != nil {
				return err
			}
			result, err := build.Run(cmd.Context(), request)
			if err != nil {
				return err
			}
			if f.manifest != "" {
				if err := manifest.Save(f.manifest, result.Manifest); err != nil {
					return err
				}
			}
			return printBuilt(cmd, output, request.Compile.Outputs.Image, result)
		},
	}
	f.register(cmd)
	output.register(cmd)
	return cmd
}

func (f *buildFlags) register(cmd *cobra.Command) {
	f.process.register(cmd)
	f.merge.register(cmd)
	f.toolchain.register(cmd)
	registerCompile(cmd, &f.plain.Compile)
	flags := cmd.Flags()
	flags.StringVar(&f.home, "graalvm", "", "the GraalVM's `directory` (default $GRAALVM_HOME)")
	flags.StringVar(&f.plain.Emulator, "emulator", "", "a `program` such as qemu-aarch64 that runs the C probes of another target")
	flags.StringVar(&f.manifest, "manifest", "", "a `file` to keep the manifest in, for aot explain")
	flags.Lookup("framework-jar").Hidden = true
}

func (f *buildFlags) request(cmd *cobra.Command, args []string) (r build.Request, err error) {
	r = f.plain
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, r.Compile.Options.ExtraArgs = args[:dash], args[dash:]
	}
	classPath, outputs := &f.merge.classPath, &r.Compile.Outputs
	home := cmp.Or(f.home, os.Getenv("GRAALVM_HOME"))
	switch {
	case len(args)+min(len(classPath.lists), 1) != 1:
		return r, usageErrorf("give either one jar or --classpath")
	case outputs.Image == "":
		return r, usageErrorf("--out is required")
	case home == "":
		return r, usageErrorf("set GRAALVM_HOME, or pass --graalvm DIR")
	case len(classPath.frameworkJars) > 0:
		return r, usageErrorf("--framework-jar: aot build runs the AOT steps itself")
	case f.manifest != "" && absolute(f.manifest) == absolute(outputs.Image):
		return r, usageErrorf("--manifest and --out name one file")
	}
	classPath.lists = append(classPath.lists, args...)
	// Nobody asks for these files in order to lose them.
	outputs.Headers = cmp.Or(outputs.Headers, filepath.Dir(outputs.Image))
	outputs.DebugInfo = cmp.Or(outputs.DebugInfo, outputs.Image+".debug_info")
	r.Compile.Progress = cmd.ErrOrStderr()

	if r.Process, err = f.process.request(cmd); err != nil {
		return r, err
	}
	if r.GraalVM, err = build.OpenGraalVM(home); err != nil {
		return r, err
	}
	if r.Compile.C, r.Compile.Target, err = f.toolchain.resolve(); err != nil {
		return r, err
	}
	if r.Merge, err = f.merge.request(cmd); err != nil {
		return r, err
	}
	for _, path := range []string{outputs.Image, outputs.Log, f.manifest} {
		if f.merge.reads(r.Merge, path) {
			return r, usageErrorf("the output %s is also an input", path)
		}
	}
	r.Sources, err = classPath.sources()
	return r, err
}

func printBuilt(cmd *cobra.Command, output format, image string, result *build.Result) error {
	info, err := os.Stat(image)
	if err != nil {
		return err
	}
	printLosses(cmd, result.Notes)
	if output.isJSON() {
		return printJSON(cmd.OutOrStdout(), struct {
			Image    string        `json:"image"`
			Size     int64         `json:"size"`
			Warnings []*diag.Error `json:"warnings"`
		}{image, info.Size(), append([]*diag.Error{}, result.Warnings...)})
	}
	printWarnings(cmd, result.Warnings)
	cmd.Printf("%s: %.1f MB\n", image, float64(info.Size())/1e6)
	return nil
}
