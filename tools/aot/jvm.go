package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/jvm"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

// newJVMCommand is what NAME.jvm runs. It opens no jar, since Bazel's are all plain ones.
func newJVMCommand() *cobra.Command {
	var (
		file, javaHome      string
		frameworkJars, jars []string
	)
	cmd := &cobra.Command{
		Use:     "jvm --manifest FILE --java-home DIR --classpath JAR... [-- ARGS]",
		Short:   "Run an image's program on a JVM",
		Example: "  aot jvm --manifest app.pb --java-home jdk --framework-jar spring.jar --classpath app.jar -- --server.port=0",
		Hidden:  true,
		RunE: func(_ *cobra.Command, args []string) error {
			if file == "" || javaHome == "" || len(jars) == 0 {
				return cli.UsageErrorf("--manifest, --java-home and --classpath are required")
			}
			m, err := manifest.Load(file)
			if err != nil {
				return err
			}
			if m.GetMainClass() == "" {
				return &diag.Error{ID: "main-class-missing", Message: "the image has no main class to run", Fix: "merge with --main-class", BazelFix: "set main_class"}
			}
			options, rest := jvm.SplitArguments(args)
			classPath := strings.Join(append(frameworkJars, jars...), string(filepath.ListSeparator))
			argFile, err := hermetic.ArgFile(append(jvm.Options(m), "-cp", classPath))
			if err != nil {
				return err
			}
			return becomeJava(filepath.Join(javaHome, "bin", "java"), argFile, slices.Concat(options, []string{m.GetMainClass()}, rest))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&file, "manifest", "", "the image's manifest `FILE`")
	flags.StringVar(&javaHome, "java-home", "", "the `DIR` of the JDK that ran the AOT steps")
	flags.StringArrayVar(&frameworkJars, "framework-jar", nil, "a `JAR` from a framework's AOT step (repeatable)")
	flags.StringArrayVar(&jars, "classpath", nil, "a `JAR` of the program (repeatable)")
	return cmd
}
