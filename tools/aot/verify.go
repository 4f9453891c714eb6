package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/verify"
)

// workloadFlags are those of the subcommands that run a program under the recorder.
type workloadFlags struct {
	program            prepareFlags
	plain              verify.Request
	driver             string
	driverArgs         []string
	testLists, testOwn []string
	locales, protocols []string
}

func (f *workloadFlags) register(cmd *cobra.Command) {
	f.program.register(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
			return fmt.Errorf("unexpected argument %q: those of the application follow --", args[0])
		}
		return nil
	}
	flags, w := cmd.Flags(), &f.plain.Workload
	flags.StringVar(&f.driver, "driver", "", "an executable `FILE` that exercises the application, which is stopped when it ends")
	flags.StringArrayVar(&f.driverArgs, "driver-arg", nil, "an `ARGUMENT` for the driver (repeatable)")
	flags.BoolVar(&w.DriverStartsApp, "no-start", false, "leave it to the driver to start the application, as $"+verify.AppVariable)
	flags.StringArrayVar(&f.testLists, "test-classpath", nil, "run the JUnit tests on this class path `CP` in place of the application (repeatable)")
	flags.StringArrayVar(&f.testOwn, "tests", nil, "a `JAR` or directory to search for tests (repeatable; default the first of --test-classpath)")
	flags.StringArrayVar(&w.TestClasses, "test-class", nil, "run only this test `CLASS` (repeatable)")
	flags.StringArrayVar(&w.Env, "env", nil, "an environment variable for the workload, as `KEY=VALUE` (repeatable)")
	flags.StringArrayVar(&f.locales, "locale", nil, "a locale that the image includes, as a `TAG` such as de-CH (repeatable)")
	flags.StringArrayVar(&f.protocols, "url-protocol", nil, "a URL `PROTOCOL` that the image includes (repeatable)")
	flags.StringArrayVar(&f.plain.BuilderArguments, "builder-arg", nil, "an extra `ARGUMENT` that the builder gets (repeatable)")
	flags.DurationVar(&f.plain.Timeout, "run-timeout", verify.DefaultTimeout, "the time limit for the workload")
	flags.StringVar(&f.plain.Recorder, "recorder", "", "the `JAR` from aot recorder")
	flags.Lookup("recorder").Hidden = true
}

// open calls use with the request, which is valid until it returns.
func (f *workloadFlags) open(cmd *cobra.Command, args []string, use func(verify.Request) error) (err error) {
	r := f.plain
	if f.driver != "" {
		r.Workload.Driver = append([]string{f.driver}, f.driverArgs...)
	} else if len(f.driverArgs) > 0 || r.Workload.DriverStartsApp {
		return cli.UsageErrorf("--driver-arg and --no-start need --driver")
	}
	if i := slices.IndexFunc(r.Workload.Env, func(entry string) bool { return strings.Index(entry, "=") <= 0 }); i >= 0 {
		return cli.UsageErrorf("--env number %d is not KEY=VALUE", i+1)
	}
	program, err := f.program.open(cmd)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, program.Close()) }()
	printWarnings(cmd, program.Warnings)
	if r.Workload.Tests, err = f.openTests(cmd, program.ClassPath); err != nil {
		return err
	}
	r.Manifest, r.ClassPath, r.JavaHome = program.Manifest, program.ClassPath, program.JavaHome
	r.BuilderArguments = append(r.BuilderArguments, "-H:IncludeLocales="+strings.Join(f.locales, ","), "--enable-url-protocols="+strings.Join(f.protocols, ","))
	r.Suppressions = f.program.merge.plain.Suppressions
	r.Workload.Args, r.Workload.Env, r.Output = args, append(os.Environ(), r.Workload.Env...), cmd.ErrOrStderr()
	return use(r)
}

// openTests returns the entries that only the tests have, or nil if there are no tests.
func (f *workloadFlags) openTests(cmd *cobra.Command, program *classpath.Path) (*classpath.Path, error) {
	if len(f.testLists)+len(f.testOwn) == 0 {
		if len(f.plain.Workload.TestClasses) > 0 {
			return nil, cli.UsageErrorf("--test-class needs --test-classpath")
		}
		return nil, nil
	}
	paths := slices.Clone(f.testOwn)
	for _, list := range f.testLists {
		parsed, err := classpath.Parse(list)
		if err != nil {
			return nil, err
		}
		paths = append(paths, parsed...)
	}
	inProgram := map[string]bool{}
	for _, entry := range program.Entries() {
		inProgram[cli.Absolute(entry.Path)] = true
	}
	var sources []classpath.Source
	for _, path := range paths {
		if !inProgram[cli.Absolute(path)] {
			own := slices.Contains(f.testOwn, path) || len(f.testOwn) == 0 && len(sources) == 0
			sources = append(sources, classpath.Source{Path: path, Own: own, IgnoreManifestClassPath: cli.Caller(cmd) == diag.Bazel})
		}
	}
	return classpath.Open(cmd.Context(), sources)
}

func newVerifyCommand() *cobra.Command {
	var (
		f         workloadFlags
		output    format
		tolerated bool
	)
	cmd := &cobra.Command{
		Use:   "verify --classpath CP --main-class C [-- ARGS]",
		Short: "Run a program on a JVM and report what its executable would refuse",
		Example: `  aot verify --classpath app.jar:lib/* --main-class example.App -- input.json
  aot verify --classpath server.jar --driver ./requests.sh
  aot verify --classpath app.jar:lib/* --test-classpath tests.jar:test-lib/*`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var result *verify.Result
			failure := f.open(cmd, args, func(request verify.Request) (err error) {
				result, err = verify.Run(cmd.Context(), request)
				return err
			})
			if result == nil {
				return failure
			}
			if output.isJSON() {
				for _, miss := range result.Misses {
					miss.Fix = miss.FixFor(cli.Caller(cmd))
				}
				failure = errors.Join(failure, printJSON(cmd.OutOrStdout(), result))
			} else {
				printVerdict(cmd.OutOrStdout(), result, cli.Caller(cmd), tolerated)
			}
			if failure == nil && len(result.Misses) > 0 {
				return errReported
			}
			return failure
		},
	}
	f.register(cmd)
	output.register(cmd)
	cmd.Flags().BoolVar(&tolerated, "show-tolerated", false, "also print the refused accesses that libraries do without")
	return cmd
}

func printVerdict(w io.Writer, result *verify.Result, words diag.Caller, tolerated bool) {
	show := func(word string, miss *verify.Miss) {
		finding, fix, _ := strings.Cut(miss.Text(words), "\n")
		fmt.Fprintf(w, "%s: %s\n", word, finding)
		for _, frame := range miss.Stack {
			fmt.Fprintln(w, "    at", frame)
		}
		if others := len(miss.Accesses) - 1; others > 0 {
			fmt.Fprintf(w, "  refused likewise: %d more accesses to %s\n", others, miss.Subject)
		}
		fmt.Fprintf(w, "%s\n\n", fix)
	}
	if tolerated {
		for _, miss := range result.Tolerated {
			show("tolerated", miss)
		}
	}
	for _, miss := range result.Misses {
		show("error", miss)
	}
	if fix := result.Fix(words); fix != "" && len(result.Misses) > 1 {
		fmt.Fprintf(w, "To fix them all, %s\n\n", fix)
	}
	fmt.Fprintf(w, "accesses: %d, misses: %d, tolerated by libraries: %d, suppressed: %d\n",
		result.Accesses, len(result.Misses), len(result.Tolerated), result.Suppressed)
}
