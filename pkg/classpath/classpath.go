// Package classpath reads the jars and directories of a Java class path, and writes jars.
//
// It holds no file open between calls, so there is nothing to close.
package classpath

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

// DefaultRelease is the Java release whose classes a [Path] takes from multi-release jars.
const DefaultRelease = 25

// Source is a path on a class path, with what the caller knows about it.
type Source struct {
	// Path is a jar, a directory or a Spring Boot executable jar.
	Path string
	// FS, if set, is where Path lies in place of the disk: "." is FS itself. A jar from it is held
	// in memory, and its Class-Path attribute is ignored.
	FS fs.FS
	// Coordinates, if zero, are taken from the jar's place in a Maven or Gradle cache, or from the jar.
	Coordinates maven.Coordinates
	// Own marks the user's own code. The classes of a Spring Boot jar always are, its libraries never.
	Own bool
	// IgnoreManifestClassPath is for callers that declare every input, as Bazel does. Otherwise the
	// files that the jar's Class-Path attribute names follow it on the class path, as in Java.
	IgnoreManifestClassPath bool
}

// Sources returns a [Source] for each of paths.
func Sources(paths ...string) []Source {
	sources := make([]Source, len(paths))
	for i, path := range paths {
		sources[i].Path = path
	}
	return sources
}

// Path is an open class path. Its methods are safe for concurrent use.
type Path struct {
	entries []*Entry
	release int
	// holders maps a directory to the entries with a file in it. It is built on first use.
	holders func() map[string][]*Entry
	// directories are the keys of holders, sorted.
	directories func() []string
}

// Open lists sources in parallel and keeps their order. A path counts where it first occurs.
// The error joins a fault for each source that cannot be read.
func Open(ctx context.Context, sources []Source) (*Path, error) {
	o := opener{opened: map[string]openedSource{}, placed: map[string]bool{}, inflaters: new(sync.Pool)}
	entries, err := o.openAll(ctx, sources)
	if err != nil {
		return nil, err
	}
	makeNamesUnique(entries)
	holders := sync.OnceValue(func() map[string][]*Entry { return indexDirectories(entries) })
	directories := sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(holders())) })
	for i, e := range entries {
		e.rank = i
	}
	return &Path{entries: entries, release: DefaultRelease, holders: holders, directories: directories}, nil
}

// Entries returns the entries in class path order. The caller must not change the slice.
func (p *Path) Entries() []*Entry { return p.entries }

// ForRelease returns a view of p that reads multi-release jars as the given Java release does.
func (p *Path) ForRelease(release int) *Path {
	view := *p
	view.release = release
	return &view
}

// opener's maps are keyed by absolute path.
type opener struct {
	opened    map[string]openedSource
	placed    map[string]bool
	inflaters *sync.Pool
}

type openedSource struct {
	entries []*Entry
	// references come from the manifest's Class-Path.
	references []Source
}

// openAll puts what a jar refers to right after it, even if sources lists that later.
func (o *opener) openAll(ctx context.Context, sources []Source) ([]*Entry, error) {
	keys := make([]string, len(sources))
	var fresh []int
	for i, source := range sources {
		var err error
		if source.FS != nil { // File systems cannot be compared, so each of these counts.
			keys[i] = strconv.Itoa(i)
		} else if keys[i], err = filepath.Abs(source.Path); err != nil {
			return nil, err
		}
		if _, known := o.opened[keys[i]]; !known {
			fresh, o.opened[keys[i]] = append(fresh, i), openedSource{}
		}
	}
	parts, err := inParallel(ctx, fresh, func(i int) ([]*Entry, error) { return o.open(ctx, sources[i]) })
	if err != nil {
		return nil, err
	}
	for n, i := range fresh {
		source := openedSource{entries: parts[n]}
		if !sources[i].IgnoreManifestClassPath && sources[i].FS == nil {
			source.references = Sources(parts[n][0].manifestClassPath()...)
		}
		o.opened[keys[i]] = source
	}
	var entries []*Entry
	for _, key := range keys {
		if o.placed[key] {
			continue
		}
		o.placed[key] = true
		referenced, err := o.openAll(ctx, o.opened[key].references)
		if err != nil {
			return nil, err
		}
		entries = append(append(entries, o.opened[key].entries...), referenced...)
	}
	return entries, nil
}

func (o *opener) open(ctx context.Context, source Source) ([]*Entry, error) {
	e, err := openSource(source, o.inflaters)
	if err != nil {
		return nil, err
	}
	if err := e.readManifest(); err != nil {
		return nil, err
	}
	e.Own, e.Coordinates = source.Own, source.Coordinates
	if e.Coordinates.IsZero() {
		if e.Coordinates, err = e.findCoordinates(); err != nil {
			return nil, err
		}
	}
	if classes, lib, ok := e.bootLayout(); ok {
		return e.expandBoot(ctx, classes, lib)
	}
	return []*Entry{e}, nil
}

// inParallel maps inputs in order, and joins the errors in that order too.
func inParallel[In, Out any](ctx context.Context, inputs []In, convert func(In) (Out, error)) ([]Out, error) {
	outputs, faults := make([]Out, len(inputs)), make([]error, len(inputs))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 16))
	for i, input := range inputs {
		group.Go(func() error {
			if ctx.Err() == nil {
				outputs[i], faults[i] = convert(input)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return outputs, errors.Join(faults...)
}

// makeNamesUnique ignores letter case, as some of the file systems that entries are staged on do.
func makeNamesUnique(entries []*Entry) {
	uses := map[string]int{}
	for _, e := range entries {
		key, extension := strings.ToLower(e.Name), filepath.Ext(e.Name)
		stem := strings.TrimSuffix(e.Name, extension)
		for uses[strings.ToLower(e.Name)] > 0 {
			uses[key]++
			e.Name = fmt.Sprintf("%s~%d%s", stem, uses[key], extension)
		}
		uses[strings.ToLower(e.Name)] = 1
	}
}
