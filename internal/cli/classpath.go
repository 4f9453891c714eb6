package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// ClassPathFlags are the flags of every subcommand that reads a class path.
type ClassPathFlags struct {
	Lists         []string
	coordinates   []string
	own           []string
	FrameworkJars []string
	command       *cobra.Command
}

// Register adds the flags to cmd.
func (f *ClassPathFlags) Register(cmd *cobra.Command) {
	f.command = cmd
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Lists, "classpath", nil, "a class path `CP`: jars and directories joined by ':', @FILE or a Spring Boot jar (repeatable)")
	flags.StringArrayVar(&f.coordinates, "coordinates", nil, "the Maven coordinates of an entry, as `PATH=GROUP:ARTIFACT:VERSION` (repeatable)")
	flags.StringArrayVar(&f.own, "own", nil, "the `PATH` of an entry that is your own code (repeatable)")
	flags.StringArrayVar(&f.FrameworkJars, "framework-jar", nil, "the `PATH` of a jar from a framework's AOT step, put first on the class path (repeatable)")
}

// Sources returns the framework jars, then the class path.
func (f *ClassPathFlags) Sources() ([]classpath.Source, error) {
	if len(f.Lists) == 0 {
		return nil, UsageErrorf("--classpath is required")
	}
	sources, err := f.sourcesOf(f.Lists)
	if err != nil {
		return nil, err
	}
	listed := map[string]bool{}
	for _, source := range sources {
		listed[Absolute(source.Path)] = true
	}
	for _, path := range f.own {
		if !listed[Absolute(path)] && Caller(f.command) != diag.Bazel { // An aspect cannot know which jars will be used.
			return nil, UsageErrorf("--own %s is not on the class path", path)
		}
	}
	var generated []classpath.Source
	for _, path := range f.FrameworkJars {
		generated = append(generated, classpath.Source{Path: path, IgnoreManifestClassPath: true})
	}
	return append(generated, sources...), nil
}

func (f *ClassPathFlags) sourcesOf(lists []string) ([]classpath.Source, error) {
	coordinates := map[string]maven.Coordinates{}
	for _, flag := range f.coordinates {
		cut := strings.LastIndexByte(flag, '=')
		if cut <= 0 {
			return nil, UsageErrorf("--coordinates %s: want PATH=GROUP:ARTIFACT:VERSION", flag)
		}
		parsed, err := maven.ParseCoordinates(flag[cut+1:])
		if err != nil {
			return nil, UsageErrorf("--coordinates %s: %w", flag, err)
		}
		coordinates[Absolute(flag[:cut])] = parsed
	}
	own := map[string]bool{}
	for _, path := range f.own {
		own[Absolute(path)] = true
	}

	// Bazel declares every input, and a sandbox holds nothing else.
	declared := Caller(f.command) == diag.Bazel
	var sources []classpath.Source
	for _, list := range lists {
		paths, err := classpath.Parse(list)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			key := Absolute(path)
			sources = append(sources, classpath.Source{Path: path, Coordinates: coordinates[key], Own: own[key], IgnoreManifestClassPath: declared})
		}
	}
	return sources, nil
}

// Open opens the sources.
func (f *ClassPathFlags) Open(ctx context.Context) (*classpath.Path, error) {
	sources, err := f.Sources()
	if err != nil {
		return nil, err
	}
	return classpath.Open(ctx, sources)
}

// Absolute lets two spellings of one path match.
func Absolute(path string) string {
	if resolved, err := filepath.Abs(path); err == nil {
		return resolved
	}
	return path
}
