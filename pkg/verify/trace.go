package verify

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// TraceRequest is a run whose missing hints are to be written down.
type TraceRequest struct {
	Request
	// Include names more hints for the output, such as the directory of GraalVM's tracing agent.
	Include []manifest.HintFile
	// Out is a file in the format of reachability-metadata.json if it ends in .json, and else a
	// directory for GraalVM's files. What it holds already stays only if the manifest has it too.
	Out string
}

// Trace is the hints of a run.
type Trace struct {
	// Result is the verdict before these hints.
	Result *Result
	// Hints are sorted.
	Hints []*aotv1.Hint

	out string
	// stored is what out holds.
	stored []*aotv1.Hint
}

// RunTrace is [Run] for the hints. It writes nothing, and returns none unless the workload succeeds.
func RunTrace(ctx context.Context, request TraceRequest) (*Trace, error) {
	trace := &Trace{out: request.Out}
	included, err := readHints(ctx, request.Include)
	if err != nil {
		return nil, err
	}
	if trace.stored, err = readHints(ctx, trace.storedFiles()); err != nil {
		return nil, err
	}
	// If the output is among the program's own hints, the run cannot miss what it holds.
	kept := inManifest(trace.stored, request.Manifest)
	trace.Hints = metadata.Union(slices.Concat(included, kept)...)
	if _, err := trace.file(); err != nil {
		return nil, err
	}
	request.Manifest = proto.CloneOf(request.Manifest)
	request.Manifest.Hints = append(request.Manifest.Hints, included...)
	if trace.Result, err = Run(ctx, request.Request); err != nil {
		return nil, err
	}
	trace.Hints = metadata.Union(slices.Concat(trace.Hints, trace.Result.Hints)...)
	return trace, nil
}

func (t *Trace) isFile() bool { return strings.EqualFold(filepath.Ext(t.out), ".json") }

func (t *Trace) storedFiles() (files []manifest.HintFile) {
	if !t.isFile() {
		for _, kind := range metadata.JSONKinds() {
			if file := filepath.Join(t.out, string(kind)); hasContent(file) {
				files = append(files, manifest.HintFile{Path: file})
			}
		}
	} else if hasContent(t.out) {
		files = append(files, manifest.HintFile{Path: t.out, Kind: metadata.Unified})
	}
	return files
}

// hasContent is false for an empty file, as one makes to have a place for the first trace.
func hasContent(file string) bool {
	info, err := os.Stat(file)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// readHints returns the hints of files, without origins.
func readHints(ctx context.Context, files []manifest.HintFile) ([]*aotv1.Hint, error) {
	empty, err := classpath.Open(ctx, nil)
	if len(files) == 0 || err != nil {
		return nil, err
	}
	merged, err := manifest.Merge(ctx, manifest.Request{ClassPath: empty, HintFiles: files})
	if err != nil {
		return nil, err
	}
	for _, hint := range merged.Manifest.GetHints() {
		hint.Origins = nil
		for _, method := range slices.Concat(metadata.Access(hint).GetMethods(), metadata.Access(hint).GetQueriedMethods()) {
			method.Origins = nil
		}
		for _, field := range metadata.Access(hint).GetFields() {
			field.Origins = nil
		}
	}
	return merged.Manifest.GetHints(), nil
}

func describe(hint *aotv1.Hint) string {
	sort, subject := metadata.Describe(hint)
	return sort + " " + subject
}

func inManifest(hints []*aotv1.Hint, m *aotv1.Manifest) []*aotv1.Hint {
	identity := func(hint *aotv1.Hint) string {
		return describe(hint) + " " + hint.GetCondition() + " " + hint.GetDialect().String()
	}
	present := map[string]bool{}
	for _, hint := range m.GetHints() {
		present[identity(hint)] = true
	}
	return slices.DeleteFunc(slices.Clone(hints), func(hint *aotv1.Hint) bool { return !present[identity(hint)] })
}

// file returns the content of the output, if that is one file.
func (t *Trace) file() ([]byte, error) {
	exported, err := metadata.Export(t.Hints, classpath.DefaultRelease)
	if err != nil || !t.isFile() {
		return nil, err
	}
	content, found := exported.Files[string(metadata.Unified)]
	delete(exported.Files, string(metadata.Unified))
	if len(exported.Files) > 0 {
		return nil, &diag.Error{
			ID: "legacy-hints", Position: diag.Position{Source: t.out},
			Message:  "one file cannot hold " + strings.Join(slices.Sorted(maps.Keys(exported.Files)), " and ") + " without loss",
			Fix:      "give --out a directory",
			BazelFix: "move those files from agent_output to the srcs of a native_hints in deps",
		}
	}
	if !found {
		content = []byte("{}\n")
	}
	return content, nil
}

// Write replaces the output. The same hints give the same bytes.
func (t *Trace) Write() error {
	content, err := t.file()
	if err != nil {
		return err
	}
	file := t.out
	if !t.isFile() {
		if _, err := manifest.Export(&aotv1.Manifest{Hints: t.Hints}, classpath.DefaultRelease, t.out); err != nil || len(t.Hints) > 0 {
			return err
		}
		// A directory without any hint file is refused as a mistake.
		file, content = filepath.Join(t.out, string(metadata.Unified)), []byte("{}\n")
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return atomicfile.WriteBytes(file, content)
}

// Changes returns the sorted subjects of the hints in which the output differs from the trace, each
// with "+" if Write would add to it or "-" if it would take from it. Layout makes no difference.
func (t *Trace) Changes() []string {
	var changes []string
	add := func(sign string, hints, others []*aotv1.Hint) {
		bySubject := map[string][]*aotv1.Hint{}
		for _, other := range others {
			bySubject[describe(other)] = append(bySubject[describe(other)], other)
		}
		for _, hint := range hints {
			known := bySubject[describe(hint)]
			if !slices.EqualFunc(metadata.Union(known...), metadata.Union(append(slices.Clip(known), hint)...), func(a, b *aotv1.Hint) bool { return proto.Equal(a, b) }) {
				changes = append(changes, sign+" "+describe(hint))
			}
		}
	}
	add("+", t.Hints, t.stored)
	add("-", t.stored, t.Hints)
	slices.Sort(changes)
	return slices.Compact(changes)
}
