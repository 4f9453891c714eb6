package framework

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Rehearser is a [Framework] whose step has work that the libraries alone decide.
type Rehearser interface {
	// Rehearsal returns the step that does this work on a class path without the user's code.
	Rehearsal() Framework
}

// Rehearse does ahead what it can of the framework's step, on a request that has only the libraries, and
// replaces the file out with the results. They are for [Request.Rehearsal], and outlast edits.
// What fails here is left to [Process], which has the whole program and reports the fault.
func Rehearse(ctx context.Context, framework Framework, request Request, out string) (err error) {
	notes := &rehearsal{Results: map[string]result{}, recording: true}
	if rehearser, ok := framework.(Rehearser); ok {
		_, _ = generate(ctx, rehearser.Rehearsal(), request, notes)
	}
	if len(notes.Results) > 0 {
		notes.Libraries, err = request.ClassPath.EntryDigests(ctx)
	}
	if err := errors.Join(err, ctx.Err()); err != nil {
		return err
	}
	return atomicfile.Write(out, 0o644, func(w io.Writer) error { return json.NewEncoder(w).Encode(notes) })
}

// rehearsal is the file that [Rehearse] writes. Only the same release reads it, so it has no version.
type rehearsal struct {
	// Libraries are the digests of the entries that it ran on, in order.
	Libraries [][]byte
	// Results are by a digest of the work's other inputs.
	Results map[string]result

	recording bool
	lock      sync.Mutex
}

// result is what one compile or one program gave.
type result struct {
	// Files are by their directory in the workspace, and then by their slash-separated names.
	Files map[string]map[string][]byte
	// Lookups are the names that a program sought on the class path, except for the classes that it found.
	Lookups []string
}

func (r *rehearsal) find(key string) (result, bool) {
	r.lock.Lock()
	defer r.lock.Unlock()
	done, found := r.Results[key]
	return done, found
}

func (r *rehearsal) record(key string, done result) {
	r.lock.Lock()
	defer r.lock.Unlock()
	r.Results[key] = done
}

// readRehearsal keeps the results that the request's whole class path would give too.
func readRehearsal(ctx context.Context, request Request) (*rehearsal, error) {
	notes := &rehearsal{}
	if request.Rehearsal == "" {
		return notes, nil
	}
	content, err := os.ReadFile(request.Rehearsal)
	if err == nil {
		err = json.Unmarshal(content, notes)
	}
	if err != nil {
		return nil, diag.Unreadable(diag.Position{Source: request.Rehearsal}, err)
	}
	if len(notes.Results) == 0 {
		return notes, nil
	}
	added, hasAll, err := addedEntries(ctx, request.ClassPath, notes.Libraries)
	if !hasAll || err != nil {
		return &rehearsal{}, err
	}
	isAdded := func(entry *classpath.Entry) bool { return added[entry] }
	duplicates, err := request.ClassPath.Duplicates(ctx)
	hidesLibrary := func(duplicate classpath.Duplicate) bool {
		return added[duplicate.Class.Entry] && slices.ContainsFunc(duplicate.Shadowed, func(entry *classpath.Entry) bool { return !added[entry] })
	}
	if err != nil || slices.ContainsFunc(duplicates, hidesLibrary) {
		return &rehearsal{}, err
	}
	maps.DeleteFunc(notes.Results, func(_ string, done result) bool {
		return slices.ContainsFunc(done.Lookups, func(name string) bool { return slices.ContainsFunc(request.ClassPath.Under(name), isAdded) })
	})
	return notes, nil
}

// addedEntries returns what path has besides the libraries, and whether it has them all in their order.
func addedEntries(ctx context.Context, path *classpath.Path, libraries [][]byte) (added map[*classpath.Entry]bool, hasAll bool, err error) {
	digests, err := path.EntryDigests(ctx)
	added = map[*classpath.Entry]bool{}
	for i, digest := range digests {
		if len(libraries) > 0 && bytes.Equal(libraries[0], digest) {
			libraries = libraries[1:]
		} else {
			added[path.Entries()[i]] = true
		}
	}
	return added, len(libraries) == 0, err
}
