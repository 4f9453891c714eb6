package metadata_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	unifiedFile   = metadata.Unified
	reflectFile   = metadata.Reflect
	jniFile       = metadata.JNI
	resourceFile  = metadata.Resource
	proxyFile     = metadata.Proxy
	serialFile    = metadata.Serialization
	denyFile      = metadata.SerializationDeny
	predefineFile = metadata.PredefinedClasses
)

// files maps kinds to JSON.
type files map[metadata.Kind]string

func parse(t testing.TB, sets ...files) []*aotv1.Hint {
	t.Helper()
	var all []*aotv1.Hint
	for _, set := range sets {
		for _, kind := range slices.Sorted(maps.Keys(set)) {
			hints, err := metadata.Parse(kind, []byte(set[kind]), diag.Position{Source: string(kind)})
			if err != nil {
				t.Fatalf("%v\n%s", err, set[kind])
			}
			all = append(all, hints...)
		}
	}
	return all
}

// export returns the JSON files without white space, and each note as "effect: subjects".
func export(t testing.TB, hints []*aotv1.Hint, major int) (files, []string) {
	t.Helper()
	exported, err := metadata.Export(hints, major)
	if err != nil {
		t.Fatal(err)
	}
	set := files{}
	for name, content := range exported.Files {
		if strings.HasSuffix(name, ".json") {
			set[metadata.Kind(name)] = string(content)
		}
	}
	var notes []string
	for _, note := range exported.Notes {
		notes = append(notes, string(note.Effect)+": "+strings.Join(note.Subjects, "; "))
	}
	return set.compact(t), notes
}

func (f files) compact(t testing.TB) files {
	t.Helper()
	compacted := files{}
	for kind, text := range f {
		var buffer bytes.Buffer
		if err := json.Compact(&buffer, []byte(text)); err != nil {
			t.Fatalf("%s: %v\n%s", kind, err, text)
		}
		compacted[kind] = buffer.String()
	}
	return compacted
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got error %v\nwant prefix %s", err, want)
	}
}
