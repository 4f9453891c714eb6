package manifest

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Export makes dir hold the files that GraalVM of that major version reads, for
// -H:ConfigurationFileDirectories, and returns how they differ from the manifest. Of what dir
// held before, it replaces or removes only the files with GraalVM's names.
func Export(m *aotv1.Manifest, major int, dir string) ([]metadata.Note, error) {
	exported, err := metadata.Export(m.GetHints(), major)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(exported.Files))
	for _, name := range names {
		if err := prepareFile(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		if err := atomicfile.WriteBytes(filepath.Join(dir, name), exported.Files[name]); err != nil {
			return nil, err
		}
	}
	for _, name := range MetadataFiles(dir) {
		if _, current := exported.Files[name]; !current {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return exported.Notes, err
}

// MetadataFiles returns the sorted, slash-separated names of the files in dir that the builder reads.
func MetadataFiles(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), metadata.ClassDataPath("*")) // Only a malformed pattern fails.
	for _, kind := range metadata.JSONKinds() {
		if info, err := os.Stat(filepath.Join(dir, string(kind))); err == nil && !info.IsDir() {
			names = append(names, string(kind))
		}
	}
	slices.Sort(names)
	return names
}

// DriverArguments returns, as arguments for native-image, the options that it does not find in
// the class path's own properties files.
func DriverArguments(m *aotv1.Manifest) []string {
	var args []string
	for _, initialization := range m.GetOptions().GetClassInitialization() {
		args = append(args, initializationArgument(initialization))
	}
	for _, feature := range m.GetOptions().GetFeatures() {
		args = append(args, featureArgument(feature))
	}
	for _, arguments := range m.GetOptions().GetArguments() {
		args = append(args, arguments.GetWords()...)
	}
	return args
}

func initializationArgument(initialization *aotv1.ClassInitialization) string {
	if initialization.GetTime() == aotv1.ClassInitialization_TIME_BUILD {
		return "--initialize-at-build-time=" + initialization.GetName()
	}
	return "--initialize-at-run-time=" + initialization.GetName()
}

func featureArgument(feature *aotv1.Feature) string { return "--features=" + feature.GetName() }
