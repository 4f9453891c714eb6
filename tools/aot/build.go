package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

type buildFlags struct {
	program                  programFlags
	compile                  nativeimage.Request
	toolchain                toolchainFlags
	home, emulator, manifest string
}

func newBuildCommand() *cobra.Command {
	var (
		f      buildFlags
		output format
	)
	cmd := &cobra.Command{
		Use:   "build (JAR | --classpath CP) [flags] [-- NATIVE_IMAGE_ARGUMENT...]",
		Short: "Turn a jar or a class path into a native executable, without Bazel",
		Long: `Turn a jar or a class path into a native executable, without Bazel.
It runs the frameworks' AOT steps, merges the metadata, checks the program and compiles it.
What has not changed since an earlier build comes from the cache.`,
		Example: `  aot build target/app.jar
  aot build target/app.jar --profile prod --optimization 2 --out server
  aot build --classpath 'classes:lib/*' --main-class com.example.App --out app`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := f.request(cmd, args)
			if err != nil {
				return err
			}
			verbose := f.program.process.Verbose
			progress := newProgress(cmd.ErrOrStderr(), !verbose && isTerminal(cmd.ErrOrStderr()))
			if request.Observe, request.Compile.Progress = progress.observe, progress; verbose {
				request.Compile.Progress = cmd.ErrOrStderr()
			}
			result, err := build.Run(cmd.Context(), request)
			progress.stop()
			if err != nil {
				return err
			}
			if f.manifest != "" {
				if err := manifest.Save(f.manifest, result.Manifest); err != nil {
					return err
				}
			}
			return printBuilt(cmd, output, result)
		},
	}
	f.register(cmd)
	output.register(cmd)
	return cmd
}

func (f *buildFlags) register(cmd *cobra.Command) {
	f.program.register(cmd)
	f.program.machine.registerDownload(cmd)
	f.toolchain.register(cmd)
	registerCompile(cmd, &f.compile)
	flags := cmd.Flags()
	flags.StringVar(&f.home, "graalvm", "", "the GraalVM's `directory` (default $GRAALVM_HOME, $JAVA_HOME, or that of the native-image on PATH)")
	flags.StringVar(&f.emulator, "emulator", "", "a `program` such as qemu-aarch64 that runs the C probes of another target")
	flags.StringVar(&f.manifest, "manifest", "", "a `file` to keep the manifest in, for aot explain")
	flags.Lookup("out").Usage += " (default: the first jar's path without .jar)"
	flags.Lookup("verbose").Usage = "print all that the AOT steps and the builder print"
	flags.Lookup("framework-jar").Hidden = true
}

func (f *buildFlags) request(cmd *cobra.Command, args []string) (r build.Request, err error) {
	args, f.compile.Options.ExtraArgs = splitAtDash(cmd, args)
	classPath := &f.program.merge.classPath
	switch {
	case len(args)+min(len(classPath.Lists), 1) != 1:
		return r, cli.UsageErrorf("give either one jar or --classpath")
	case len(classPath.FrameworkJars) > 0:
		return r, cli.UsageErrorf("--framework-jar: aot build runs the AOT steps itself")
	}
	classPath.Lists = append(classPath.Lists, args...)
	if r, err = f.program.request(cmd); err != nil {
		return r, err
	}
	r.Compile, r.Emulator = f.compile, f.emulator
	if err := f.placeOutputs(cmd, &r); err != nil {
		return r, err
	}
	if f.home != "" {
		if r.GraalVM, err = build.OpenGraalVM(f.home); err != nil {
			return r, err
		}
	}
	r.Compile.C, r.Compile.Target, err = f.toolchain.resolve()
	return r, err
}

func (f *buildFlags) placeOutputs(cmd *cobra.Command, r *build.Request) error {
	outputs := &r.Compile.Outputs
	image := cmp.Or(outputs.Image, build.ImageBeside(r.Sources[0].Path, r.Compile.Options.SharedLibrary))
	if image == "" {
		return cli.UsageErrorf("--out is required unless the class path starts with a jar")
	}
	// Nobody asks for these files in order to lose them.
	outputs.Headers = cmp.Or(outputs.Headers, filepath.Dir(image))
	outputs.DebugInfo = cmp.Or(outputs.DebugInfo, image+".debug_info")

	path, err := classpath.Open(cmd.Context(), r.Sources)
	if err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, file := range []string{image, outputs.Log, f.manifest} {
		if file != "" && taken[cli.Absolute(file)] {
			return cli.UsageErrorf("two of --out, --log and --manifest name %s", file)
		}
		if taken[cli.Absolute(file)] = file != ""; f.program.merge.reads(r.Merge, path, file) {
			return cli.UsageErrorf("the output %s is also an input", file)
		}
	}
	return nil
}

func printBuilt(cmd *cobra.Command, output format, result *build.Result) error {
	info, err := os.Stat(result.Image)
	if err != nil {
		return err
	}
	printLosses(cmd, result.Notes)
	if output.isJSON() {
		return printJSON(cmd.OutOrStdout(), struct {
			Image    string        `json:"image"`
			Size     int64         `json:"size"`
			Cached   bool          `json:"cached"`
			Warnings []*diag.Error `json:"warnings"`
		}{result.Image, info.Size(), result.Cached, append([]*diag.Error{}, result.Warnings...)})
	}
	cmd.Printf("%s: %.1f MB\n", result.Image, float64(info.Size())/1e6)
	return nil
}
