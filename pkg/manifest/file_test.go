package manifest_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func load(t *testing.T, content []byte) (*aotv1.Manifest, error) {
	t.Helper()
	return manifest.Load(filepath.Join(jartest.Dir(t, files{"m.pb": string(content)}), "m.pb"))
}

// The file was written by the first release. It is never to be written again.
func TestFormat1OpensWhole(t *testing.T) {
	const path = "testdata/format1.pb"
	m, err := manifest.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []string{"com.example.Order <- class-path lib"}, listing(m, "com.example.Order"))
	equal(t, []string{"--initialize-at-run-time=com.example"}, manifest.DriverArguments(m))
	content, err := os.ReadFile(path)
	equal(t, nil, err)
	equal(t, content, saved(t, m))
}

func TestLoadRefuses(t *testing.T) {
	whole := saved(t, merge(t, manifest.Request{HintFiles: hintDirs(t, files{"jni-config.json": `[{"name":"A"},{"name":"B"}]`})}).Manifest)
	for size := range whole {
		_, err := load(t, whole[:size])
		wantError(t, err, "m.pb: ", "[damaged-manifest]")
	}
	_, err := load(t, saved(t, &aotv1.Manifest{FormatVersion: 1, Hints: []*aotv1.Hint{{Origins: []uint32{0}}}}))
	wantError(t, err, "[damaged-manifest]")
	for _, group := range []*aotv1.DuplicateClasses{{Classes: []string{"a.B"}}, {Entries: []uint32{0}}} {
		_, err = load(t, saved(t, &aotv1.Manifest{FormatVersion: 1, ClassPath: []*aotv1.ClassPathEntry{{}}, DuplicateClasses: []*aotv1.DuplicateClasses{group}}))
		wantError(t, err, "[damaged-manifest]")
	}
	_, err = load(t, saved(t, &aotv1.Manifest{FormatVersion: manifest.FormatVersion + 1}))
	wantError(t, err, "[newer-manifest]")
}

func TestExportReplacesOnlyMetadata(t *testing.T) {
	const classes = "agent-extracted-predefined-classes/"
	source := files{"predefined-classes-config.json": `[{"type":"agent-extracted","classes":[{"hash":"ab"}]}]`}
	mergeFails(t, manifest.Request{HintFiles: hintDirs(t, source)}, "[missing-class-data]")
	source[classes+"ab.classdata"] = "\xca\xfe"
	m := merge(t, manifest.Request{HintFiles: hintDirs(t, source)}).Manifest

	dir := jartest.Dir(t, files{"notes.txt": "mine", "sub/jni-config.json": "mine", "jni-config.json": "stale", classes + "old.classdata": "stale"})
	if _, err := manifest.Export(m, 25, dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range (files{
		"notes.txt": "mine", "sub/jni-config.json": "mine", classes + "ab.classdata": "\xca\xfe", "jni-config.json": "", classes + "old.classdata": "",
	}) {
		content, err := os.ReadFile(filepath.Join(dir, name))
		equal(t, want, string(content))
		equal(t, want == "", os.IsNotExist(err))
	}
}
