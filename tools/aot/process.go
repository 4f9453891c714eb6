package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/dubbo"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

func newProcessCommand() *cobra.Command {
	var (
		classPath  classPathFlags
		request    framework.Request
		name, out  string
		properties []string
		verbose    bool
	)
	cmd := &cobra.Command{
		Use:   "process --framework NAME --classpath CP --out JAR",
		Short: "Run a framework's AOT step",
		Long: `Run a framework's AOT step, and write its classes, resources and hints as one jar.
The jar is empty if the program does not use the framework.`,
		Example: `  aot process --framework spring --classpath app.jar:lib.jar --main-class com.example.App --out spring.jar`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			step := map[string]framework.Framework{"spring": spring.Boot{}, "dubbo": dubbo.RPC{}}[name]
			if step == nil {
				return usageErrorf("--framework %q: want spring or dubbo", name)
			}
			if out == "" {
				return usageErrorf("--out is required")
			}
			release, err := metadata.MajorVersion(request.GraalVM)
			if err != nil {
				return usageErrorf("--graalvm: %w", err)
			}
			if request.Properties, err = parseProperties(properties); err != nil {
				return err
			}
			path, err := classPath.open(cmd.Context())
			if err != nil {
				return err
			}
			request.ClassPath = path.ForRelease(release)
			if request.JavaHome == "" {
				request.JavaHome = os.Getenv("GRAALVM_HOME")
			}
			if verbose {
				request.Log = cmd.ErrOrStderr()
			}
			return framework.Process(cmd.Context(), step, request, out)
		},
	}
	classPath.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&name, "framework", "", "the framework's `NAME`: spring or dubbo")
	flags.StringVar(&request.JavaHome, "java-home", "", "the `DIR` of the JDK that runs the step (default $GRAALVM_HOME)")
	flags.StringVar(&request.GraalVM, "graalvm", "25", "the `VERSION` of GraalVM that will compile the output")
	flags.StringVar(&request.MainClass, "main-class", "", "the main `CLASS`; none for a shared library")
	flags.StringArrayVar(&request.Profiles, "profile", nil, "a Spring `PROFILE` to build for (repeatable)")
	flags.StringArrayVar(&properties, "property", nil, "a system property for the step, as `KEY=VALUE` (repeatable)")
	flags.StringArrayVar(&request.DisabledFixes, "disable-fix", nil, "the `ID` of a known fix to turn off (repeatable)")
	flags.DurationVar(&request.Timeout, "timeout", framework.DefaultTimeout, "the time limit for each JVM")
	flags.BoolVar(&verbose, "verbose", false, "print all that the step's JVMs print")
	flags.StringVar(&out, "out", "", "the `JAR` to write")
	return cmd
}

func parseProperties(flags []string) (map[string]string, error) {
	properties := map[string]string{}
	for _, flag := range flags {
		key, value, found := strings.Cut(flag, "=")
		if !found || key == "" {
			return nil, usageErrorf("--property %s: want KEY=VALUE", flag)
		}
		properties[key] = value
	}
	return properties, nil
}
