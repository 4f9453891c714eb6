package framework

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	// RunFile is the entry of the jar that records the step, as the JSON form of [aotv1.FrameworkRun].
	RunFile = "META-INF/aot/process.json"

	// losslessVersion is the GraalVM whose files can hold every hint as it is.
	losslessVersion = 25
)

// WriteHints adds hints to the output, in META-INF/native-image/FRAMEWORK/topic. The topic shows in the
// manifest as their origin. Use each topic once.
func (w *Workspace) WriteHints(topic string, hints []*aotv1.Hint) error {
	files, err := canonicalFiles(hints)
	if err != nil {
		return err
	}
	for name, content := range files {
		if err := writeFile(filepath.Join(w.Resources, metadata.Root, w.name, topic, name), content); err != nil {
			return err
		}
	}
	return nil
}

// AddFiles adds Java sources and resources to the output, by their slash-separated names.
func (w *Workspace) AddFiles(files map[string]string) error {
	return writeFiles(files, w.Sources, w.Resources)
}

// JavaFiles returns the sources of classes in an embedded directory, for [Program] or [Workspace.AddFiles].
// It panics if one is absent.
func JavaFiles(files embed.FS, dir string, classes ...string) map[string]string {
	sources := map[string]string{}
	for _, class := range classes {
		source, err := files.ReadFile(path.Join(dir, class+".java"))
		if err != nil {
			panic(err)
		}
		sources[class+".java"] = string(source)
	}
	return sources
}

func writeFiles(files map[string]string, sources, resources string) error {
	for name, content := range files {
		dir := resources
		if path.Ext(name) == ".java" {
			dir = sources
		}
		if err := writeFile(filepath.Join(dir, name), []byte(content)); err != nil {
			return err
		}
	}
	return nil
}

func writeFile(file string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o600)
}

func canonicalFiles(hints []*aotv1.Hint) (map[string][]byte, error) {
	exported, err := metadata.Export(metadata.Union(hints...), losslessVersion)
	if err != nil {
		return nil, err
	}
	return exported.Files, nil
}

// collect returns the files of the jar.
func (w *Workspace) collect() (map[string][]byte, error) {
	files := map[string][]byte{}
	if err := errors.Join(readFiles(files, w.Resources), readFiles(files, w.Classes)); err != nil {
		return nil, err
	}
	if err := w.makeStable(files); err != nil {
		return nil, err
	}
	record, err := canonicalJSON(w.Record)
	files[RunFile] = record
	return files, err
}

// readFiles adds what dir holds to files.
func readFiles(files map[string][]byte, dir string) error {
	names, err := listFiles(dir)
	if err != nil {
		return err
	}
	for _, name := range names {
		if files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}

// makeStable sees that another run would give the same files.
func (w *Workspace) makeStable(files map[string][]byte) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := errors.Join(w.refuseScratchPath(name, files[name]), w.sortMetadata(files, name)); err != nil {
			return err
		}
	}
	return nil
}

// listFiles returns sorted, slash-separated names. A processor may have deleted dir.
func listFiles(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return names, err
}

// refuseScratchPath stops an executable that would use a directory which is gone by the time it runs.
func (w *Workspace) refuseScratchPath(name string, content []byte) error {
	// The last element is random and plain ASCII, so no escaping or choice of separator hides it.
	if !bytes.Contains(content, []byte(filepath.Base(w.root))) {
		return nil
	}
	return &diag.Error{
		ID:       "build-path-in-output",
		Position: diag.Position{Entry: name},
		Message:  w.name + ": the generated code holds a temporary directory of the build, from user.home, user.dir, java.io.tmpdir or a class path location",
		Fix:      "read the path at run time, or give its run-time value with --property",
		BazelFix: "read the path at run time, or give its run-time value in properties",
	}
}

// sortMetadata rewrites a file in canonical order if it is GraalVM metadata, and drops it if it says nothing.
func (w *Workspace) sortMetadata(files map[string][]byte, name string) error {
	kind, isMetadata := metadata.Discovered(name)
	if !isMetadata || kind == metadata.Properties {
		return nil
	}
	hints, err := metadata.Parse(kind, files[name], diag.Position{Source: "output of " + w.name, Entry: name})
	if err != nil {
		return err
	}
	sorted, err := canonicalFiles(hints)
	if err != nil {
		return err
	}
	if files[name] = sorted[path.Base(name)]; files[name] == nil {
		delete(files, name)
	}
	return nil
}

// canonicalJSON removes the random spaces that protojson adds.
func canonicalJSON(run *aotv1.FrameworkRun) ([]byte, error) {
	unstable, err := protojson.Marshal(run)
	if err != nil {
		return nil, fmt.Errorf("cannot record the AOT step: %w", err)
	}
	var stable bytes.Buffer
	err = json.Indent(&stable, unstable, "", "  ")
	return append(stable.Bytes(), '\n'), err
}
