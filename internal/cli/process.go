package cli

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// NewProcessCommand returns the command that runs one of steps. The only one needs no --framework.
func NewProcessCommand(steps map[string]framework.Framework) *cobra.Command {
	var (
		classPath ClassPathFlags
		settings  ProcessFlags
		name, out string
		tests     []string
		rehearse  bool
	)
	names := slices.Sorted(maps.Keys(steps))
	cmd := &cobra.Command{
		Use:   "process --framework NAME --classpath CP --out JAR",
		Short: "Run a framework's AOT step",
		Long: `Run a framework's AOT step, and write its classes, resources and hints as one jar.
The jar is empty if the program does not use the framework.`,
		Example: `  aot process --framework spring --classpath app.jar:lib.jar --main-class com.example.App --out spring.jar`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if name == "" && len(names) == 1 {
				name = names[0]
			}
			step := steps[name]
			if step == nil {
				return UsageErrorf("--framework %q: want one of %s", name, strings.Join(names, ", "))
			}
			if out == "" {
				return UsageErrorf("--out is required")
			}
			request, err := settings.Request(cmd, &classPath)
			if err != nil {
				return err
			}
			release, err := metadata.MajorVersion(request.GraalVM)
			if err != nil {
				return UsageErrorf("--graalvm: %w", err)
			}
			path, err := classPath.Open(cmd.Context())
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
			if rehearse {
				return framework.Rehearse(cmd.Context(), step, request, out)
			}
			return framework.Process(cmd.Context(), step, request, out)
		},
	}
	classPath.Register(cmd)
	settings.Register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&name, "framework", "", "the framework's `NAME`: one of "+strings.Join(names, ", "))
	flags.StringVar(&settings.Plain.JavaHome, "java-home", "", "the `DIR` of the JDK that runs the step (default $GRAALVM_HOME)")
	flags.StringVar(&settings.Plain.GraalVM, "graalvm", "25", "the `VERSION` of GraalVM that will compile the output")
	flags.StringVar(&settings.Plain.MainClass, "main-class", "", "the main `CLASS`; none for a shared library")
	flags.StringArrayVar(&settings.Plain.DisabledFixes, "disable-fix", nil, "the `ID` of a known fix to turn off (repeatable)")
	flags.StringArrayVar(&tests, "tests", nil, "a `JAR` or directory of the class path whose tests the program is to run (repeatable)")
	flags.BoolVar(&rehearse, "rehearse", false, "take the class path as the libraries alone, and write what can be done ahead in place of a jar")
	flags.StringVar(&settings.Plain.Rehearsal, "rehearsal", "", "a `FILE` from --rehearse, which saves time and never changes the jar")
	flags.StringVar(&out, "out", "", "the `JAR` to write")
	return cmd
}

func entryNames(path *classpath.Path, files []string) ([]string, error) {
	var names []string
	for _, file := range files {
		i := slices.IndexFunc(path.Entries(), func(entry *classpath.Entry) bool { return Absolute(entry.Path) == Absolute(file) })
		if i < 0 {
			return nil, UsageErrorf("--tests %s is not on the class path", file)
		}
		names = append(names, path.Entries()[i].Name)
	}
	return names, nil
}

// ProcessFlags are the user's choices for the AOT steps.
type ProcessFlags struct {
	// Plain holds the values that need no parsing.
	Plain         framework.Request
	properties    []string
	processorPath []string
	Verbose       bool
}

// Register adds the flags to cmd.
func (f *ProcessFlags) Register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Plain.Profiles, "profile", nil, "a Spring or Quarkus `PROFILE` to build for (repeatable)")
	flags.StringArrayVar(&f.properties, "property", nil, "a system property for the step, as `KEY=VALUE` (repeatable)")
	flags.StringArrayVar(&f.processorPath, "processor-path", nil, "a class path `CP` that only the AOT steps get, such as Quarkus's deployment jars (repeatable)")
	flags.DurationVar(&f.Plain.Timeout, "timeout", framework.DefaultTimeout, "the time limit for each JVM")
	flags.BoolVar(&f.Verbose, "verbose", false, "print all that the step's JVMs print")
}

// Request returns the choices. The coordinates in classPath hold for the processor path too.
func (f *ProcessFlags) Request(cmd *cobra.Command, classPath *ClassPathFlags) (request framework.Request, err error) {
	request = f.Plain
	if f.Verbose {
		request.Log = cmd.ErrOrStderr()
	}
	if request.Properties, err = parseProperties(f.properties); err != nil || len(f.processorPath) == 0 {
		return request, err
	}
	sources, err := classPath.sourcesOf(f.processorPath)
	if err == nil {
		request.ProcessorPath, err = classpath.Open(cmd.Context(), sources)
	}
	return request, err
}

func parseProperties(flags []string) (map[string]string, error) {
	properties := map[string]string{}
	for _, flag := range flags {
		key, value, found := strings.Cut(flag, "=")
		if !found || key == "" {
			return nil, UsageErrorf("--property %s: want KEY=VALUE", flag)
		}
		properties[key] = value
	}
	return properties, nil
}
