package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

func newMergeCommand() *cobra.Command {
	var (
		sources mergeFlags
		output  format
		out     string
	)
	cmd := &cobra.Command{
		Use:     "merge --classpath CP [flags] --out MANIFEST",
		Short:   "Merge every source of reachability metadata into one manifest",
		Example: "  aot merge --classpath app.jar:lib.jar --repository repository.zip --hints hints/ --out app.pb",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if out == "" {
				return cli.UsageErrorf("--out is required")
			}
			if _, err := parseGraalVM(sources.plain.GraalVM); err != nil {
				return err
			}
			if name := firstChanged(cmd, repositoryFlags...); name != "" && sources.repository == "" {
				return cli.UsageErrorf("--%s needs the path of a repository, in --repository", name)
			}
			request, err := sources.request(cmd)
			if err != nil {
				return err
			}
			if request.ClassPath, err = sources.classPath.Open(cmd.Context()); err != nil {
				return err
			}
			if sources.reads(request, request.ClassPath, out) {
				return cli.UsageErrorf("--out %s is also an input", out)
			}
			result, err := manifest.Merge(cmd.Context(), request)
			if err != nil {
				return err
			}
			if err := manifest.Save(out, result.Manifest); err != nil {
				return err
			}
			return printMerged(cmd, output, out, result)
		},
	}
	sources.register(cmd)
	output.register(cmd)
	cmd.Flags().StringVar(&sources.plain.GraalVM, "graalvm", manifest.DefaultGraalVM, "the GraalVM `VERSION` that known fixes are chosen for")
	cmd.Flags().StringVar(&out, "out", "", "the manifest `FILE` to write")
	return cmd
}

func printMerged(cmd *cobra.Command, output format, path string, result *manifest.Result) error {
	m := result.Manifest
	if output.isJSON() {
		return printJSON(cmd.OutOrStdout(), struct {
			Manifest string        `json:"manifest"`
			Entries  int           `json:"classPathEntries"`
			Hints    int           `json:"hints"`
			Origins  int           `json:"origins"`
			Warnings []*diag.Error `json:"warnings"`
		}{path, len(m.GetClassPath()), len(m.GetHints()), len(m.GetOrigins()), append([]*diag.Error{}, result.Warnings...)})
	}
	if cli.Caller(cmd) != diag.Bazel { // There, the check action tells the warnings.
		printWarnings(cmd, result.Warnings)
		cmd.Printf("%s: %s from %s\n", path, count(len(m.GetHints()), "hint", "hints"), count(len(m.GetOrigins()), "origin", "origins"))
	}
	return nil
}

var repositoryFlags = []string{"repository", "repository-sha256", "repository-pin", "repository-exclude", "repository-strict"}

// mergeFlags are the flags that name the sources of a manifest.
type mergeFlags struct {
	classPath cli.ClassPathFlags
	// plain holds the values that need no parsing.
	plain                manifest.Request
	repository, checksum string
	pins, hints          []string
}

func (f *mergeFlags) register(cmd *cobra.Command) {
	f.classPath.Register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.plain.MainClass, "main-class", "", "the `CLASS` with the main method")
	flags.StringVar(&f.repository, "repository", "", "the reachability metadata repository, a `ZIP_OR_DIR`")
	flags.StringVar(&f.checksum, "repository-sha256", "", "the checksum that the repository's zip must have, in `HEX`")
	flags.StringArrayVar(&f.pins, "repository-pin", nil, "the metadata to use for an artifact, as `GROUP:ARTIFACT=VERSION` (repeatable)")
	flags.StringArrayVar(&f.plain.RepositoryOptions.Excludes, "repository-exclude", nil, "a `GROUP:ARTIFACT` that gets nothing from the repository (repeatable)")
	flags.BoolVar(&f.plain.RepositoryOptions.Strict, "repository-strict", false, "fail if repository metadata was not tested with a library's version")
	flags.StringArrayVar(&f.plain.Exclusions, "exclude-metadata", nil, "hide what a jar ships, or one file of it: `GROUP:ARTIFACT[!FILE]` (repeatable)")
	flags.StringArrayVar(&f.plain.DisabledFixes, "disable-fix", nil, "the `ID` of a known fix to turn off (repeatable)")
	flags.StringArrayVar(&f.hints, "hints", nil, "your own metadata: a `FILE_OR_DIR`, or KIND=FILE (repeatable)")
	flags.StringArrayVar(&f.plain.Declarations, "declarations", nil, "a `FILE` of hints as native_hints declares them (repeatable)")
	flags.StringArrayVar((*[]string)(&f.plain.Suppressions), "suppress", nil, "a finding to leave out, as `ID[:SUBJECT]` (repeatable)")
}

// request checks the flags, and opens the repository that they name.
func (f *mergeFlags) request(cmd *cobra.Command) (request manifest.Request, err error) {
	request = f.plain
	request.FrameworkJars = f.classPath.FrameworkJars
	if request.RepositoryOptions.Pins, err = parsePins(f.pins); err != nil {
		return request, err
	}
	request.HintFiles = f.hintFiles()
	if f.repository != "" {
		request.Repository, err = repository.Open(f.repository, f.checksum)
	} else if name := firstChanged(cmd, "repository", "repository-sha256"); name != "" {
		err = cli.UsageErrorf("--%s needs the path of a repository, in --repository", name)
	}
	return request, err
}

func (f *mergeFlags) hintFiles() (files []manifest.HintFile) {
	for _, flag := range f.hints {
		files = append(files, parseHintFile(flag))
	}
	return files
}

// reads reports whether path is one of the files that the flags name.
func (f *mergeFlags) reads(request manifest.Request, classPath *classpath.Path, path string) bool {
	inputs := append([]string{f.repository}, request.Declarations...)
	for _, list := range f.classPath.Lists {
		inputs = append(inputs, strings.TrimPrefix(list, "@"))
	}
	for _, entry := range classPath.Entries() {
		inputs = append(inputs, entry.Path)
	}
	for _, file := range request.HintFiles {
		inputs = append(inputs, file.Path)
	}
	return overwrites(path, inputs...)
}

func parseGraalVM(version string) (int, error) {
	major, err := metadata.MajorVersion(version)
	if err != nil {
		return 0, cli.UsageErrorf("--graalvm: %w", err)
	}
	return major, nil
}

func parsePins(flags []string) (map[string]string, error) {
	pins := map[string]string{}
	for _, flag := range flags {
		artifact, version, _ := strings.Cut(flag, "=")
		if !strings.Contains(artifact, ":") || version == "" {
			return nil, cli.UsageErrorf("--repository-pin %s: want GROUP:ARTIFACT=VERSION", flag)
		}
		if other, pinned := pins[artifact]; pinned && other != version {
			return nil, cli.UsageErrorf("--repository-pin: %s is pinned to both %s and %s", artifact, other, version)
		}
		pins[artifact] = version
	}
	return pins, nil
}

func parseHintFile(flag string) manifest.HintFile {
	if word, path, found := strings.Cut(flag, "="); found {
		for _, kind := range metadata.JSONKinds() {
			if string(kind) == word+"-config.json" || string(kind) == word+".json" {
				return manifest.HintFile{Path: path, Kind: kind}
			}
		}
	}
	return manifest.HintFile{Path: flag}
}
