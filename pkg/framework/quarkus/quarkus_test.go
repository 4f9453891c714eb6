package quarkus

import (
	"cmp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
)

func open(t *testing.T, jars ...jartest.Files) *classpath.Path {
	t.Helper()
	var paths []string
	for _, files := range jars {
		paths = append(paths, jartest.Jar(t, "lib.jar", files))
	}
	path, err := classpath.Open(t.Context(), classpath.Sources(paths...))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func artifact(name, version string) jartest.Files {
	return jartest.Files{"a.txt": ""}.WithPom("io.quarkus:quarkus-" + name + ":" + version)
}

func extension(name, version string, dependencies ...string) jartest.Files {
	files := artifact(name, version)
	files[descriptorFile] = "#Generated\r\ndeployment-artifact=io.quarkus\\:quarkus-" + name + "-deployment\\:" + version + "\r\n"
	files[catalogFile] = "metadata:\n  extension-dependencies:\n"
	for _, dependency := range dependencies {
		files[catalogFile] += "  - \"io.quarkus:quarkus-" + dependency + "\"\n"
	}
	files[catalogFile] += "description: \"x\"\n"
	return files
}

func core(version string) jartest.Files {
	return extension("core", version).With(jartest.Class{Name: runtimeClass})
}

func TestDetect(t *testing.T) {
	const v = "3.33.2"
	app := open(t, extension("rest", v, "arc", "core"), extension("cache", v, "core"), extension("arc", v, "core"), core(v))
	deployments := func(arc string, more ...jartest.Files) *classpath.Path {
		return open(t, append(more, artifact("rest-deployment", v), artifact("arc-deployment", arc), artifact("core-deployment", v))...)
	}
	for name, test := range map[string]struct {
		request        framework.Request
		want, unwanted []string
	}{
		"absent":   {request: framework.Request{ClassPath: open(t, artifact("other", v))}, want: []string{"no step"}},
		"tests":    {request: framework.Request{ClassPath: app, Tests: []string{"lib.jar"}}, want: []string{"no step"}},
		"complete": {request: framework.Request{ClassPath: app, ProcessorPath: deployments(v, artifact("cache-deployment", v))}, want: []string{generatedMain}},
		"none given": {
			request: framework.Request{ClassPath: app},
			want: []string{
				"quarkus-missing-deployment", "\n    io.quarkus:quarkus-arc-deployment:3.33.2\n", "<artifactId>quarkus-rest-deployment</artifactId>",
				`"io.quarkus:quarkus-cache-deployment:3.33.2",`, `"@maven//:io_quarkus_quarkus_rest_deployment",`,
			},
			unwanted: []string{"quarkus_arc_deployment", "quarkus_core_deployment"},
		},
		"one missing, one stale": {
			request:  framework.Request{ClassPath: app, ProcessorPath: deployments("3.30.0")},
			want:     []string{"quarkus_cache_deployment", "quarkus-arc-deployment:3.33.2 (found 3.30.0)"},
			unwanted: []string{"rest-deployment", "core-deployment"},
		},
		"deployment in deps": {request: framework.Request{ClassPath: open(t, core(v), artifact("core-deployment", v))}, want: []string{"quarkus-deployment-in-image"}},
		"augmented":          {request: framework.Request{ClassPath: open(t, core(v).With(jartest.Class{Name: generatedClass}))}, want: []string{"quarkus-augmented"}},
		"too old":            {request: framework.Request{ClassPath: open(t, core("3.8.6"))}, want: []string{"quarkus-version"}},
		"no deployment named": {
			request: framework.Request{ClassPath: open(t, core(v), jartest.Files{descriptorFile: "a=b"})},
			want:    []string{"quarkus-extension", descriptorFile},
		},
		"profile twice": {
			request: framework.Request{ClassPath: app, Profiles: []string{"a"}, Properties: map[string]string{profileKey: "b"}},
			want:    []string{"quarkus-settings"},
		},
	} {
		run, err := Augmentation{}.Detect(t.Context(), test.request)
		got := run.GetMainClass()
		for _, fault := range diag.List(err) {
			got += fault.Text(diag.Command) + fault.Text(diag.Bazel)
		}
		got = cmp.Or(got, "no step")
		for _, part := range test.want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: no %q in:\n%s", name, part, got)
			}
		}
		for _, part := range test.unwanted {
			if strings.Contains(got, part) {
				t.Errorf("%s: %q in:\n%s", name, part, got)
			}
		}
	}
}

func TestRolesPreferTheClassPath(t *testing.T) {
	var got []string
	for _, m := range assignRoles(framework.Request{
		ClassPath:     open(t, jartest.Files{"app.txt": ""}, artifact("shared", "1"), jartest.Files{"nameless.txt": ""}),
		ProcessorPath: open(t, artifact("shared", "2"), artifact("tool", "1")),
	}) {
		got = append(got, string(m.role)+" "+m.coordinates.String())
	}
	want := []string{"application unknown:entry0:0", "runtime io.quarkus:quarkus-shared:1", "runtime unknown:entry2:0", "deployment io.quarkus:quarkus-tool:1"}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestParseCommand(t *testing.T) {
	c, err := parseCommand("-J-Da=b " + unlock + " -H:BuildOutputJSONFile=x.json " + lock + " " + unlock + " -H:+AllowFoldMethods " + lock +
		` --no-fallback --exclude-config io\.quarkus\.netty /META-INF/native-image/n/reflect-config\.json app-runner -jar app-runner.jar`)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff([]string{"-J-Da=b", unlock, "-H:+AllowFoldMethods", lock}, c.arguments); diff != "" || c.jar != "app-runner.jar" {
		t.Error(c.jar, diff)
	}
	const excluded = "META-INF/native-image/n/reflect-config.json"
	entry := open(t, jartest.Files{excluded: "", "META-INF/native-image/n/jni-config.json": ""}.WithPom("io.quarkus:a:1")).Entries()[0]
	for staged, want := range map[string][]string{"netty-1.jar": {excluded}, "other-1.jar": nil} {
		if diff := gocmp.Diff(want, c.excluded(member{Entry: entry, coordinates: entry.Coordinates, staged: staged})); diff != "" {
			t.Error(staged, diff)
		}
	}
	for line, want := range map[string]string{
		"":                                      "do not end in -jar",
		"-J-Xmx4g a -jar a.jar":                 "asks for -J-Xmx4g",
		"-march=native a -jar a.jar":            "asks for -march=native",
		"--exclude-config (?!a) b a -jar a.jar": "only Java can match",
	} {
		if _, err := parseCommand(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", line, err, want)
		}
	}
}

func FuzzParseCommand(f *testing.F) {
	f.Add(lock + " --exclude-config a b --exclude-config a -jar a.jar")
	f.Fuzz(func(t *testing.T, line string) {
		if c, err := parseCommand(line); err == nil && !strings.Contains(line, c.jar) {
			t.Errorf("the jar %q is not in %q", c.jar, line)
		}
	})
}

func TestGraalVMMustBeTheExpectedOne(t *testing.T) {
	for versions, fits := range map[[2]string]bool{{"25.0.0", "25.0.2"}: true, {"25.0.0", "21.0.2"}: false, {"23.1.0", "21.0.2"}: true} {
		if err := checkGraalVM("3", versions[0], versions[1]); (err == nil) != fits {
			t.Errorf("%v: %v", versions, err)
		}
	}
}
