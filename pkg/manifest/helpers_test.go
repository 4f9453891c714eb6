package manifest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const root = "META-INF/native-image/"

type files = jartest.Files

func open(t *testing.T, paths ...string) *classpath.Path {
	t.Helper()
	return openSources(t, classpath.Sources(paths...)...)
}

func openSources(t *testing.T, sources ...classpath.Source) *classpath.Path {
	t.Helper()
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func merge(t *testing.T, request manifest.Request) *manifest.Result {
	t.Helper()
	if request.ClassPath == nil {
		request.ClassPath = open(t, jartest.Jar(t, "empty.jar", files{"a.txt": ""}))
	}
	result, err := manifest.Merge(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mergeFails(t *testing.T, request manifest.Request, parts ...string) {
	t.Helper()
	if request.ClassPath == nil {
		request.ClassPath = open(t, t.TempDir())
	}
	_, err := manifest.Merge(t.Context(), request)
	wantError(t, err, parts...)
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v\nwant one with %s", err, part)
		}
	}
}

func hintDirs(t *testing.T, dirs ...files) []manifest.HintFile {
	t.Helper()
	var all []manifest.HintFile
	for _, dir := range dirs {
		all = append(all, manifest.HintFile{Path: jartest.Dir(t, dir)})
	}
	return all
}

func declaration(t *testing.T, json string) []string {
	t.Helper()
	return []string{filepath.Join(jartest.Dir(t, files{"d.json": json}), "d.json")}
}

// listing returns each hint as "subject <- kind source ...".
func listing(m *aotv1.Manifest, name string) []string {
	var lines []string
	for _, hint := range manifest.Explain(m, name).Hints {
		line := hint.Subject + " <-"
		for _, origin := range hint.Origins {
			line += " " + origin.Kind + " " + origin.Source
		}
		lines = append(lines, line)
	}
	return lines
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, protocmp.Transform()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func saved(t *testing.T, m *aotv1.Manifest) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), "m.pb")
	if err := manifest.Save(path, m); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
