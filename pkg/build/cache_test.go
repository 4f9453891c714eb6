//go:build linux

package build_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

// machine is the working directory of a test, with scripts for tools. They note their runs in
// "runs", leak what they can of the environment, and run "hook" if there is one.
type machine struct {
	t   *testing.T
	dir string
}

func newMachine(t *testing.T) machine {
	m := machine{t, t.TempDir()}
	t.Chdir(m.dir)
	for name, content := range map[string]string{
		"graalvm/release": `JAVA_VERSION="25.0.2"`,
		"graalvm/lib/svm": "1",
		"graalvm/bin/native-image": `#!/bin/sh
echo compile >>DIR/runs
[ ! -e DIR/hook ] || . DIR/hook
name=$(sed -n 's|^"\.aot/out/\(.*\)"$|\1|p' .aot/native-image.args)
(cat /bin/true .aot/native-image.args; env) >".aot/out/$name"; chmod +x ".aot/out/$name"; env
for file in libawt.so app.h app.debug; do echo $file >.aot/out/$file; done
echo '{"jdk_libraries":["libawt.so"], "c_headers":["app.h"], "debug_info":["app.debug"]}' >.aot/out/build-artifacts.json`,
		"graalvm/bin/java": `#!/bin/sh
PATH=/bin:/usr/bin
grep -q AotProcessor "${1#@}" || exit 0
echo dubbo >>DIR/runs
mkdir -p ../sources/org/apache/dubbo/rpc; : >'../sources/org/apache/dubbo/rpc/Protocol$Adaptive.java'
(env; cat "${1#@}") | grep -i canary >../resources/seen; exit 0`,
		"c/cc":      "#!/bin/sh\necho '#define __GLIBC__ 2'; echo DIR/c/libc.so; cat DIR/version",
		"version":   "1",
		"c/libc.so": "1", "c/libextra.a": "1", "libz.a": "1",
		"data/file": "1", "outside": "1", "nested": "1", "imported.yml": "1", "c.flags": "-O1", "args": "-Dnested=DIR/nested", "of-jar": "1",
		"reflect-config.json": "[]", "out/.keep": "",
	} {
		m.write(name, content)
	}
	m.writeApp("1")
	dubbo := jartest.Classes(
		jartest.Class{Name: "org.apache.dubbo.config.bootstrap.DubboBootstrap"},
		jartest.Class{Name: "org.apache.dubbo.aot.generate.AotProcessor"},
		jartest.Class{Name: "org.apache.commons.io.FileUtils"})
	m.write("dubbo.jar", jartest.Zip(dubbo))
	return m
}

func (m machine) write(name, content string) {
	m.t.Helper()
	if !strings.HasSuffix(name, ".jar") {
		content = strings.ReplaceAll(content, "DIR", m.dir)
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o755)); err != nil {
		m.t.Fatal(err)
	}
}

func (m machine) read(name string) string {
	content, _ := os.ReadFile(name)
	return string(content)
}

func (m machine) writeApp(resource string) {
	m.write("app.jar", jartest.Zip(jartest.Files{
		"META-INF/MANIFEST.MF": "Main-Class: a.Main\n", "own.txt": resource,
		"application.yml": "spring.config.import: optional:file:" + m.dir + "/imported.yml\n",
		"META-INF/native-image/native-image.properties": "Args = -Dtable=" + m.dir + "/of-jar",
	}.With(mainClass)))
}

func (m machine) request() build.Request {
	graalVM, err := build.OpenGraalVM("graalvm")
	if err != nil {
		m.t.Fatal(err)
	}
	r := build.Request{GraalVM: graalVM, Sources: classpath.Sources("app.jar", "dubbo.jar"), Cache: build.Cache{Dir: "cache"}}
	r.Process.Properties = map[string]string{"settings": "file:" + m.dir + "/outside"}
	r.Merge.HintFiles = []manifest.HintFile{{Path: "reflect-config.json"}}
	r.Compile.C.Compiler, r.Compile.C.Zlib = "c/cc", "libz.a"
	r.Compile.C.Flags, r.Compile.C.Environment = []string{"@./c.flags"}, []string{"SDK=1"}
	r.Compile.Files, r.Compile.Options.ExtraArgs = []string{"data"}, []string{"@" + m.dir + "/args"}
	r.Compile.Outputs.Image = "out/app"
	return r
}

// build returns the steps that ran.
func (m machine) build(r build.Request) string {
	m.t.Helper()
	m.write("runs", "")
	result, err := build.Run(m.t.Context(), r)
	if err != nil {
		m.t.Fatal(err)
	}
	ran := strings.Join(strings.Fields(m.read("runs")), " ")
	if result.Cached == strings.Contains(ran, "compile") {
		m.t.Errorf("Cached is %t after %q", result.Cached, ran)
	}
	return ran
}

func (m machine) files(dir string) (names []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (!entry.IsDir() || strings.HasPrefix(entry.Name(), ".aot")) && entry.Name() != ".keep" {
			names = append(names, path)
		}
		return err
	})
	return names
}

func TestEveryInputIsInTheKey(t *testing.T) {
	m := newMachine(t)
	file := func(name, content string) func(*build.Request) {
		return func(*build.Request) { m.write(name, content) }
	}
	r := m.request()
	m.build(r)
	// Each edit adds to those before it.
	for _, c := range []struct {
		name, want string
		edit       func(*build.Request)
	}{
		{"nothing", "", func(*build.Request) {}},
		{"the jar written again", "", func(*build.Request) { m.writeApp("1") }},
		{"another directory", "", func(r *build.Request) { m.write("other/.keep", ""); r.Compile.Outputs.Image = "other/app" }},
		{"time limit and log", "", func(r *build.Request) { r.Process.Timeout, r.Compile.Outputs.Log = time.Hour, "log" }},
		{"a variable that is not passed", "", func(*build.Request) { t.Setenv("JAVA_TOOL_OPTIONS", "-Da=b") }},
		{"a copy of GraalVM", "", func(r *build.Request) {
			_ = os.CopyFS("copy", os.DirFS("graalvm"))
			r.GraalVM, _ = build.OpenGraalVM("copy")
		}},

		{"a resource", "dubbo compile", func(*build.Request) { m.writeApp("2") }},
		{"class path order", "dubbo compile", func(r *build.Request) { r.Merge.MainClass = "a.Main"; slices.Reverse(r.Sources) }},
		{"GraalVM", "dubbo compile", file("copy/lib/svm", "2")},
		{"a property", "dubbo compile", func(r *build.Request) { r.Process.Properties["canary"] = "1" }},
		{"a property's value", "dubbo compile", func(r *build.Request) { r.Process.Properties["canary"] = "2" }},
		// These leave the step's output as it was.
		{"a profile", "dubbo", func(r *build.Request) { r.Process.Profiles = []string{"prod"} }},
		{"a file that a property names", "dubbo", file("outside", "2")},
		{"a file that the settings import", "dubbo", file("imported.yml", "2")},

		{"a hint", "compile", file("reflect-config.json", `[{"name":"a.Main"}]`)},
		{"an option", "compile", func(r *build.Request) { r.Compile.Options.Optimization = "2" }},
		{"the image's name", "compile", func(r *build.Request) { r.Compile.Outputs.Image = "out/server" }},
		{"the libraries' directory", "compile", func(r *build.Request) { r.Compile.Outputs.Libraries = "out/libs" }},
		{"a data file", "compile", file("data/file", "2")},
		{"an argument file", "compile", file("args", "-Da=b\n-Dnested=DIR/nested")},
		{"a file that it names", "compile", file("nested", "2")},
		{"a file that a jar's option names", "compile", file("of-jar", "2")},
		{"the compiler", "compile", func(*build.Request) { m.write("c/cc", m.read("c/cc")+" # new") }},
		{"what the compiler wraps", "compile", file("version", "2")},
		{"the C library", "compile", file("c/libc.so", "2")},
		{"an archive beside it", "compile", file("c/libextra.a", "2")},
		{"zlib", "compile", file("libz.a", "2")},
		{"a file of C flags", "compile", file("c.flags", "-O2")},
		{"a variable that is passed", "compile", func(r *build.Request) { r.Compile.C.Environment = []string{"SDK=2"} }},
		{"a report", "compile", func(r *build.Request) { r.Compile.Outputs.Report = "report" }},
		{"a size limit", "", func(r *build.Request) { r.Compile.MaxSize = 1e9 }},
		{"no cache", "dubbo compile", func(r *build.Request) { r.Cache.Dir = "" }},
	} {
		c.edit(&r)
		if ran := m.build(r); ran != c.want {
			t.Errorf("%s: ran %q, want %q", c.name, ran, c.want)
		}
	}
}

func TestHitDeliversWhatTheCompileDid(t *testing.T) {
	for libraries, want := range map[string]string{"": "out/libawt.so", "out": "out/libawt.so", "out/libs": "out/libs/libawt.so", "out/a/b": "out/a/b/libawt.so"} {
		m := newMachine(t)
		r := m.request()
		outputs := &r.Compile.Outputs
		outputs.Libraries, outputs.Headers, outputs.DebugInfo, outputs.Report, outputs.Log = libraries, "out/h", "out/d", "out/r", "out/log"
		m.build(r)
		built, image := m.files("out"), m.read("out/app")
		for _, name := range []string{want, "out/h/app.h", "out/d/app.debug", "out/r/native-image.args", "out/log"} {
			if !slices.Contains(built, name) {
				t.Errorf("%q: no %s in %v", libraries, name, built)
			}
		}
		_ = os.RemoveAll("out")
		m.write("out/.keep", "")
		ran := m.build(r)
		if info, err := os.Stat("out/app"); err != nil || info.Mode()&0o100 == 0 || ran != "" || m.read("out/app") != image || !slices.Equal(m.files("out"), built) {
			t.Errorf("%q: ran %q and gave %v, not %v", libraries, ran, m.files("out"), built)
		}
	}
}

func TestImageOverTheLimitIsNotDelivered(t *testing.T) {
	m := newMachine(t)
	r := m.request()
	r.Compile.MaxSize = 10
	for range 2 {
		if _, err := build.Run(t.Context(), r); !slices.Equal(ids(diag.List(err)), []string{"too-large"}) || m.files("out") != nil {
			t.Errorf("got %v and %v", err, m.files("out"))
		}
	}
	if m.read("runs") != "dubbo\ncompile\n" {
		t.Error(m.read("runs"))
	}
}

func TestDamagedEntriesAreMadeAgain(t *testing.T) {
	m := newMachine(t)
	m.build(m.request())
	for _, entry := range m.files("cache") {
		_ = os.Truncate(entry, 70)
	}
	if first, second := m.build(m.request()), m.build(m.request()); first != "dubbo compile" || second != "" {
		t.Errorf("ran %q, then %q", first, second)
	}
}

func TestResultIsNotKept(t *testing.T) {
	for want, arrange := range map[string]func(machine, *build.Request){
		"inputs changed while it ran": func(m machine, _ *build.Request) { m.write("hook", "echo 2 >DIR/nested") },
		"changed while":               func(m machine, _ *build.Request) { m.write("hook", "cp DIR/app.jar DIR/dubbo.jar") },
		"size limit":                  func(_ machine, r *build.Request) { r.Cache.MaxSize = 10_000 },
		"not a directory":             func(m machine, _ *build.Request) { m.write("cache", "") },
		"cannot link":                 func(m machine, _ *build.Request) { m.write("c/cc", "#!/bin/sh\nexit 1") },
	} {
		m := newMachine(t)
		r := m.request()
		library := m.read("dubbo.jar")
		arrange(m, &r)
		result, err := build.Run(t.Context(), r)
		if err != nil || !strings.Contains(fmt.Sprint(result.Warnings), want) {
			t.Fatalf("%s: got %+v, %v", want, result, err)
		}
		m.write("hook", "")
		m.write("nested", "1")
		m.write("dubbo.jar", library)
		if ran := m.build(r); !strings.Contains(ran, "compile") {
			t.Errorf("%s: the second build ran %q", want, ran)
		}
	}
}

func TestFailureIsNotCached(t *testing.T) {
	m := newMachine(t)
	m.write("hook", "exit 1")
	if _, err := build.Run(t.Context(), m.request()); err == nil || m.files("out") != nil {
		t.Fatalf("got %v and %v", err, m.files("out"))
	}
	if m.write("hook", ""); m.build(m.request()) != "compile" {
		t.Error("want only the compile again")
	}
}

func TestEqualBuildsAtOnceCompileOnce(t *testing.T) {
	m := newMachine(t)
	m.write("hook", "until [ -e DIR/go ]; do sleep 0.02; done")
	var group sync.WaitGroup
	for range 3 {
		r := m.request()
		r.Observe = func(event build.Event) {
			if event.Step == "compile" && event.State == build.Waiting {
				_ = os.WriteFile("go", nil, 0o644)
			}
		}
		group.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			if _, err := build.Run(ctx, r); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if m.read("runs") != "dubbo\ncompile\n" || !slices.Equal(m.files("out"), []string{"out/app", "out/libawt.so"}) {
		t.Errorf("ran %q and left %v", m.read("runs"), m.files("out"))
	}
}

func TestSecretsStayOut(t *testing.T) {
	m := newMachine(t)
	t.Setenv("TOKEN", "canary-of-the-environment")
	t.Setenv("HOME", m.dir)
	m.write(".m2/settings.xml", "<settings><password>canary-of-maven</password></settings>")
	var printed strings.Builder
	r := m.request()
	r.Repository = build.NewRequest().Repository
	r.Compile.Outputs.Log, r.Compile.Outputs.Report, r.Compile.Progress = "out/log", "out/report", &printed
	// These the user hands to the tools, so they may be in the image. The cache must not show them.
	r.Process.Properties["password"] = "canary-given"
	r.Compile.C.Environment = []string{"LICENSE=canary-given"}
	m.build(r)
	if !strings.Contains(m.read("out/app"), "canary-given") || strings.Contains(printed.String(), "canary-of") {
		t.Errorf("the script leaks nothing, or too much:\n%s", &printed)
	}
	for dir, canary := range map[string]string{"cache": "canary", "out": "canary-of"} {
		for _, file := range m.files(dir) {
			if strings.Contains(m.read(file), canary) {
				t.Errorf("%s holds a secret", file)
			}
		}
	}
}

func TestKeepGoingPastAnAOTStep(t *testing.T) {
	m := newMachine(t)
	m.write("graalvm/bin/java", "#!/bin/sh\nexit 1")
	r := m.request()
	if _, err := build.Prepare(t.Context(), r); err == nil {
		t.Fatal("the step did not fail")
	}
	r.Merge.KeepGoing = true
	prepared, err := build.Prepare(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	defer prepared.Close()
	if !slices.Equal(ids(prepared.Warnings), []string{"generated-code"}) || prepared.Warnings[0].Severity != diag.Sure {
		t.Error(prepared.Warnings)
	}
	if _, err := build.Run(t.Context(), r); err == nil {
		t.Error("compiled what Prepare only went past")
	}
}

func TestCrossBuildRunsItsProbesOnlyOnAMiss(t *testing.T) {
	m := newMachine(t)
	m.write("hook", `if grep -q QueryCodeDir .aot/native-image.args; then mkdir .aot/out/queries; : >.aot/out/queries/a.c; : >.aot/out/a; exit 1; fi`)
	m.write("qemu", "#!/bin/sh\necho probe >>DIR/runs")
	m.write("arm64/lib/libawt.so", "1")
	r := m.request()
	r.GraalVM.CPU, r.Compile.Target.CPU, r.Compile.Target.Home, r.Emulator = "amd64", "arm64", "arm64", "./qemu"
	m.build(r)
	const again = "compile probe compile"
	for _, c := range []struct{ file, content, want string }{
		{"unrelated", "", ""},
		{"arm64/lib/libawt.so", "2", again},
		{"qemu", m.read("qemu") + " # new", again},
	} {
		if m.write(c.file, c.content); m.build(r) != c.want {
			t.Errorf("%s: ran %q, want %q", c.file, m.read("runs"), c.want)
		}
	}
	if got := m.read("out/libawt.so"); got != "2" {
		t.Errorf("the library is %q, not the target's", got)
	}
}
