package framework_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// outside is a framework as another module would write it.
type outside func(*framework.Workspace) error

func (o outside) Detect(context.Context, framework.Request) (*aotv1.FrameworkRun, error) {
	if o == nil {
		return nil, nil
	}
	return &aotv1.FrameworkRun{Framework: "outside", Profiles: []string{"b", "a"}}, nil
}

func (o outside) Generate(_ context.Context, w *framework.Workspace) error { return o(w) }

func writes(files jartest.Files) outside {
	return func(w *framework.Workspace) error {
		for name, content := range files {
			file := filepath.Join(w.Resources, name)
			content = strings.ReplaceAll(content, "$TEMP", w.Temp)
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
				return err
			}
		}
		return os.RemoveAll(w.Classes) // As Spring's processor may.
	}
}

func emptyRequest(t *testing.T) framework.Request {
	t.Helper()
	path, err := classpath.Open(t.Context(), classpath.Sources(jartest.Jar(t, "a.jar", jartest.Files{"a": ""})))
	if err != nil {
		t.Fatal(err)
	}
	return framework.Request{ClassPath: path, GraalVM: "25"}
}

func readJar(t *testing.T, path string) map[string]string {
	t.Helper()
	jar, err := classpath.OpenEntry(path)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for name := range jar.Files("") {
		content, err := jar.Read(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(content)
	}
	return files
}

func assertContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func assertFails(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error; want %q", parts)
	}
	assertContains(t, err.Error(), parts...)
}

func TestAbsentFrameworkGivesAnEmptyJarWithoutAJDK(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.jar")
	if err := framework.Process(t.Context(), outside(nil), emptyRequest(t), out); err != nil {
		t.Fatal(err)
	}
	if files := readJar(t, out); len(files) != 0 {
		t.Errorf("got %v", files)
	}
}

func TestMetadataIsSortedAndTheRunRecorded(t *testing.T) {
	const file = "META-INF/native-image/g/a/reflect-config.json"
	var jars []map[string]string
	for _, hints := range []string{
		`[{"name":"B"},{"name":"A","fields":[{"name":"y"},{"name":"x"}]}]`,
		`[{"name":"A","fields":[{"name":"x"}]}, {"name":"A","fields":[{"name":"y"}]}, {"name":"B"}]`,
	} {
		out := filepath.Join(t.TempDir(), "out.jar")
		step := writes(jartest.Files{file: hints, "META-INF/native-image/proxy-config.json": "[]", "reflect-config.json": "data", "empty": ""})
		if err := framework.Process(t.Context(), step, emptyRequest(t), out); err != nil {
			t.Fatal(err)
		}
		jars = append(jars, readJar(t, out))
	}
	assertContains(t, jars[0][file], `"A"`, `"B"`, `"x"`, `"y"`)
	want := map[string]string{
		file: jars[0][file], "reflect-config.json": "data", "empty": "",
		framework.RunFile: "{\n  \"framework\": \"outside\",\n  \"profiles\": [\n    \"b\",\n    \"a\"\n  ]\n}\n",
	}
	if diff := cmp.Diff([]map[string]string{want, want}, jars); diff != "" {
		t.Error(diff)
	}
}

func TestFailureLeavesNothingBehind(t *testing.T) {
	for want, step := range map[string]outside{
		"a.properties: outside: the generated code holds a temporary directory": writes(jartest.Files{"a.properties": "dir=$TEMP"}),
		"reflect-config.json:1:": writes(jartest.Files{"META-INF/native-image/reflect-config.json": "[{"}),
		"[no-jdk]":               func(w *framework.Workspace) error { return w.Run(t.Context(), framework.Program{Main: "A"}) },
	} {
		request, dir, scratch := emptyRequest(t), jartest.Dir(t, jartest.Files{"out.jar": "old"}), t.TempDir()
		t.Setenv("TMPDIR", scratch)
		assertFails(t, framework.Process(t.Context(), step, request, filepath.Join(dir, "out.jar")), want)
		if diff := cmp.Diff(map[string]string{"out.jar": "old"}, readJar(t, dir)); diff != "" {
			t.Error(diff)
		}
		if left, err := os.ReadDir(scratch); len(left) > 0 || err != nil {
			t.Errorf("left in the temporary directory: %v, %v", left, err)
		}
	}
}

func TestProcessNamesARehearsalThatIsNone(t *testing.T) {
	dir := jartest.Dir(t, jartest.Files{"cut": `{"Results": {`})
	for _, name := range []string{"cut", "absent"} {
		request := emptyRequest(t)
		request.Rehearsal = filepath.Join(dir, name)
		assertFails(t, framework.Process(t.Context(), outside(nil), request, filepath.Join(dir, "out.jar")), "[unreadable-file]", request.Rehearsal)
	}
}
