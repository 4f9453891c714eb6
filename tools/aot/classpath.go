package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// classPathFlags are the flags of every subcommand that reads a class path.
type classPathFlags struct {
	lists         []string
	coordinates   []string
	own           []string
	frameworkJars []string
	command       *cobra.Command
}

func (f *classPathFlags) register(cmd *cobra.Command) {
	f.command = cmd
	flags := cmd.Flags()
	flags.StringArrayVar(&f.lists, "classpath", nil, "a class path `CP`: jars and directories joined by ':', @FILE or a Spring Boot jar (repeatable)")
	flags.StringArrayVar(&f.coordinates, "coordinates", nil, "the Maven coordinates of an entry, as `PATH=GROUP:ARTIFACT:VERSION` (repeatable)")
	flags.StringArrayVar(&f.own, "own", nil, "the `PATH` of an entry that is your own code (repeatable)")
	flags.StringArrayVar(&f.frameworkJars, "framework-jar", nil, "the `PATH` of a jar from a framework's AOT step, put first on the class path (repeatable)")
}

// sources returns the framework jars, then the class path.
func (f *classPathFlags) sources() ([]classpath.Source, error) {
	if len(f.lists) == 0 {
		return nil, usageErrorf("--classpath is required")
	}
	coordinates := map[string]maven.Coordinates{}
	for _, flag := range f.coordinates {
		cut := strings.LastIndexByte(flag, '=')
		if cut <= 0 {
			return nil, usageErrorf("--coordinates %s: want PATH=GROUP:ARTIFACT:VERSION", flag)
		}
		parsed, err := maven.ParseCoordinates(flag[cut+1:])
		if err != nil {
			return nil, usageErrorf("--coordinates %s: %w", flag, err)
		}
		coordinates[absolute(flag[:cut])] = parsed
	}
	own := map[string]bool{}
	for _, path := range f.own {
		own[absolute(path)] = true
	}

	// Bazel declares every input, and a sandbox holds nothing else.
	declared := caller(f.command) == diag.Bazel
	var sources []classpath.Source
	for _, path := range f.frameworkJars {
		sources = append(sources, classpath.Source{Path: path, IgnoreManifestClassPath: true})
	}
	listed := map[string]bool{}
	for _, list := range f.lists {
		paths, err := classpath.Parse(list)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			key := absolute(path)
			listed[key] = true
			sources = append(sources, classpath.Source{Path: path, Coordinates: coordinates[key], Own: own[key], IgnoreManifestClassPath: declared})
		}
	}
	for _, path := range f.own {
		if !listed[absolute(path)] && !declared { // An aspect cannot know which jars will be used.
			return nil, usageErrorf("--own %s is not on the class path", path)
		}
	}
	return sources, nil
}

func (f *classPathFlags) open(ctx context.Context) (*classpath.Path, error) {
	sources, err := f.sources()
	if err != nil {
		return nil, err
	}
	return classpath.Open(ctx, sources)
}

// absolute lets two spellings of one path match.
func absolute(path string) string {
	if resolved, err := filepath.Abs(path); err == nil {
		return resolved
	}
	return path
}
