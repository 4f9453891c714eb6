package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/pkg/check"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

// A key is a stage's whole request, less the fields that are known not to matter, with the contents
// of what it names. So a new field causes misses at worst, never a stale hit.

// key adds to a step's own inputs what every step depends on: this program and the class path.
func (j *job) key(inputs func() (cache.Key, error), digestClasses func() ([]byte, error)) (cache.Key, error) {
	var (
		group     errgroup.Group
		own, tool cache.Key
		classes   []byte
	)
	group.Go(func() (err error) { own, err = inputs(); return err })
	group.Go(func() (err error) { tool, err = j.tool(); return err })
	group.Go(func() (err error) { classes, err = digestClasses(); return err })
	err := group.Wait()
	return cache.NewKey(own, tool, classes), err
}

// digestSources reads the class path as it is now.
func (j *job) digestSources(ctx context.Context) ([]byte, error) {
	path, err := classpath.Open(ctx, j.Sources)
	if err != nil {
		return nil, err
	}
	j.markOwn(path)
	return path.Digest(ctx)
}

func (j *job) processKey(ctx context.Context, name string, r framework.Request) (cache.Key, error) {
	path, processorPath, home := r.ClassPath, r.ProcessorPath, r.JavaHome
	r.ClassPath, r.ProcessorPath, r.JavaHome, r.Log, r.Timeout = nil, nil, "", nil, 0
	imported, err := importedSettings(path)
	var processors []byte
	if err == nil && processorPath != nil {
		processors, err = processorPath.Digest(ctx)
	}
	if err != nil {
		return cache.Key{}, err
	}
	named := namedPaths(append(slices.Sorted(maps.Values(r.Properties)), imported...), filepath.IsAbs)
	return j.withFiles(ctx, []string{home}, named, name, j.frameworks()[name], processors, r)
}

// checkKey also has where the inputs lie, and the hint files as written, since findings name places.
func (j *job) checkKey(ctx context.Context, r check.Request) (cache.Key, error) {
	encoded, manifestErr := proto.MarshalOptions{Deterministic: true}.Marshal(r.Manifest)
	earlier, earlierErr := json.Marshal(r.Earlier)
	var locations []string
	for _, entry := range r.ClassPath.Entries()[len(j.Merge.FrameworkJars):] {
		locations = append(locations, entry.Location)
	}
	named := slices.Concat(j.Merge.FrameworkJars, j.Merge.Declarations, j.Compile.Files, namedPaths(r.Arguments, filepath.IsAbs))
	for _, file := range r.HintFiles {
		named = append(named, file.Path)
	}
	r.Manifest, r.ClassPath, r.Earlier = nil, nil, nil
	key, err := j.withFiles(ctx, nil, named, sha256.Sum256(encoded), string(earlier), locations, r)
	return key, cmp.Or(manifestErr, earlierErr, err)
}

// compileKey takes the request with its outputs relative to the directory that is cached.
func (j *job) compileKey(ctx context.Context, r nativeimage.Request, scratch string) (cache.Key, error) {
	var (
		group            errgroup.Group
		toolchain, other cache.Key
	)
	group.Go(func() (err error) {
		toolchain, err = j.toolchainKey(ctx, r, scratch)
		return err
	})
	group.Go(func() error {
		encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(r.Manifest)
		if err != nil {
			return err
		}
		tools := []string{j.GraalVM.Home, r.GraalVM.Driver, r.Target.Home, j.Emulator}
		named := slices.Concat(j.Merge.FrameworkJars, []string{r.Target.Probes}, r.Options.Profiles, r.Files, namedPaths(builderWords(r), filepath.IsAbs))
		rest := r
		rest.Manifest, rest.ClassPath, rest.Progress, rest.GraalVM.Driver, rest.Target.Home = nil, nil, nil, "", ""
		other, err = j.withFiles(ctx, tools, named, sha256.Sum256(encoded), rest)
		return err
	})
	err := group.Wait()
	return cache.NewKey(toolchain, other), err
}

// withFiles digests the tools apart from the named files, so that an edit of those does not have
// the tools read again.
func (j *job) withFiles(ctx context.Context, tools, named []string, values ...any) (cache.Key, error) {
	ofTools, toolsErr := j.Cache.store().DigestFiles(ctx, tools...)
	ofNamed, namedErr := j.Cache.store().DigestFiles(ctx, named...)
	return cache.NewKey(append(values, ofTools, ofNamed)...), cmp.Or(toolsErr, namedErr)
}

func (j *job) toolchainKey(ctx context.Context, r nativeimage.Request, scratch string) (cache.Key, error) {
	trace, err := nativeimage.TraceToolchain(ctx, r, scratch)
	if err != nil {
		return cache.Key{}, err
	}
	// The trace has what the compiler takes from PATH.
	variables := slices.DeleteFunc(slices.Clone(r.C.Environment), func(variable string) bool { return strings.HasPrefix(variable, "PATH=") })
	// Relative paths in the C flags start at the working directory.
	named := namedPaths(slices.Concat(r.C.Flags, r.C.LinkFlags, variables), func(path string) bool { return strings.Contains(path, "/") })
	files, err := j.Cache.store().DigestFiles(ctx, slices.Concat(trace.Files, []string{r.C.Zlib, r.C.Objcopy}, named)...)
	return cache.NewKey(trace.Output, files), err
}

// builderWords returns the builder's arguments that come from the user or from jars.
func builderWords(r nativeimage.Request) []string {
	words := slices.Concat(r.Options.ExtraArgs, r.Options.SystemProperties)
	for _, arguments := range r.Manifest.GetOptions().GetArguments() {
		words = append(words, arguments.GetWords()...)
	}
	for _, file := range r.Manifest.GetPropertiesFiles() {
		words = slices.Concat(words, file.GetArgs(), file.GetJavaArgs())
	}
	return words
}

var (
	settingsFile = regexp.MustCompile(`^(config/(.*/)?)?(application|bootstrap|dubbo)[^/]*\.(properties|ya?ml)$`)
	fileLocation = regexp.MustCompile(`(?:file|configtree):([^\s,;"'\[\]}]+)`)
	optionPrefix = regexp.MustCompile(`^(-[A-Za-z]+|@)`)
)

// importedSettings returns the files outside the class path that the program's settings refer to,
// as spring.config.import does. The AOT steps read them.
func importedSettings(path *classpath.Path) (locations []string, err error) {
	for _, entry := range path.Entries() {
		for _, prefix := range []string{"application", "bootstrap", "config/", "dubbo"} {
			for name := range entry.Files(prefix) {
				if !settingsFile.MatchString(name) {
					continue
				}
				content, err := entry.Read(name)
				if err != nil {
					return nil, err
				}
				for _, match := range fileLocation.FindAllSubmatch(content, -1) {
					locations = append(locations, string(match[1]))
				}
			}
		}
	}
	return locations, nil
}

// namedPaths returns every part of words that is an existing path and passes accept, and does the
// same for the argument files among them. A part that only looks like a path costs a miss at worst.
func namedPaths(words []string, accept func(string) bool) []string {
	found := map[string]bool{}
	words = slices.Clone(words)
	for i := 0; i < len(words); i++ {
		for _, separators := range []string{"=", "=,;", "=,;:", "=,;: \t\r\"'"} {
			for part := range strings.FieldsFuncSeq(words[i], func(r rune) bool { return strings.ContainsRune(separators, r) }) {
				path := optionPrefix.ReplaceAllString(part, "")
				if pattern := strings.IndexAny(path, "*["); pattern >= 0 {
					path = path[:pattern]
				}
				// "/" is far more often a URL's path.
				if _, err := os.Stat(path); err != nil || found[path] || strings.Trim(path, "/") == "" {
					continue
				}
				if part[0] == '@' {
					content, _ := os.ReadFile(path) // The digest records a file that cannot be read.
					words = append(words, strings.Split(string(content), "\n")...)
				}
				if accept(path) || part[0] == '@' {
					found[path] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
