package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/junit"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

func newProcessCommand() *cobra.Command {
	var (
		classPath classPathFlags
		settings  processFlags
		name, out string
		tests     []string
	)
	cmd := &cobra.Command{
		Use:   "process --framework NAME --classpath CP --out JAR",
		Short: "Run a framework's AOT step",
		Long: `Run a framework's AOT step, and write its classes, resources and hints as one jar.
The jar is empty if the program does not use the framework.`,
		Example: `  aot process --framework spring --classpath app.jar:lib.jar --main-class com.example.App --out spring.jar`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			steps := build.Frameworks()
			steps["junit"] = junit.Platform{}
			step := steps[name]
			if step == nil {
				return usageErrorf("--framework %q: want spring, dubbo or junit", name)
			}
			if out == "" {
				return usageErrorf("--out is required")
			}
			request, err := settings.request(cmd)
			if err != nil {
				return err
			}
			release, err := metadata.MajorVersion(request.GraalVM)
			if err != nil {
				return usageErrorf("--graalvm: %w", err)
			}
			path, err := classPath.open(cmd.Context())
			if err != nil {
				return err
			}
			request.ClassPath = path.ForRelease(release)
			if request.Tests, err = entryNames(path, tests); err != nil {
				return err
			}
			if request.JavaHome == "" {
				request.JavaHome = os.Getenv("GRAALVM_HOME")
			}
			return framework.Process(cmd.Context(), step, request, out)
		},
	}
	classPath.register(cmd)
	settings.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&name, "framework", "", "the framework's `NAME`: spring, dubbo or junit")
	flags.StringVar(&settings.plain.JavaHome, "java-home", "", "the `DIR` of the JDK that runs the step (default $GRAALVM_HOME)")
	flags.StringVar(&settings.plain.GraalVM, "graalvm", "25", "the `VERSION` of GraalVM that will compile the output")
	flags.StringVar(&settings.plain.MainClass, "main-class", "", "the main `CLASS`; none for a shared library")
	flags.StringArrayVar(&settings.plain.DisabledFixes, "disable-fix", nil, "the `ID` of a known fix to turn off (repeatable)")
	flags.StringArrayVar(&tests, "tests", nil, "a `JAR` or directory of the class path whose tests the program is to run (repeatable)")
	flags.StringVar(&out, "out", "", "the `JAR` to write")
	return cmd
}

func entryNames(path *classpath.Path, files []string) ([]string, error) {
	var names []string
	for _, file := range files {
		i := slices.IndexFunc(path.Entries(), func(entry *classpath.Entry) bool { return absolute(entry.Path) == absolute(file) })
		if i < 0 {
			return nil, usageErrorf("--tests %s is not on the class path", file)
		}
		names = append(names, path.Entries()[i].Name)
	}
	return names, nil
}

// processFlags are the user's choices for the AOT steps.
type processFlags struct {
	// plain holds the values that need no parsing.
	plain      framework.Request
	properties []string
	verbose    bool
}

func (f *processFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.plain.Profiles, "profile", nil, "a Spring `PROFILE` to build for (repeatable)")
	flags.StringArrayVar(&f.properties, "property", nil, "a system property for the step, as `KEY=VALUE` (repeatable)")
	flags.DurationVar(&f.plain.Timeout, "timeout", framework.DefaultTimeout, "the time limit for each JVM")
	flags.BoolVar(&f.verbose, "verbose", false, "print all that the step's JVMs print")
}

func (f *processFlags) request(cmd *cobra.Command) (request framework.Request, err error) {
	request = f.plain
	if f.verbose {
		request.Log = cmd.ErrOrStderr()
	}
	request.Properties, err = parseProperties(f.properties)
	return request, err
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
