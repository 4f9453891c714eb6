package build_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

// The driver's image is its arguments and metadata. The real builder is tested in e2e.
const driver = `#!/bin/sh
cat .aot/native-image.args .aot/metadata/* >.aot/out/app
echo '{}' >.aot/out/build-artifacts.json
`

func home(t *testing.T, files jartest.Files) string {
	t.Helper()
	files["bin/native-image"] = driver
	dir := jartest.Dir(t, files)
	if err := os.Chmod(filepath.Join(dir, "bin/native-image"), 0o755); err != nil {
		t.Fatal(err)
	}
	return dir
}

func request(t *testing.T, paths ...string) build.Request {
	t.Helper()
	graalVM, err := build.OpenGraalVM(home(t, jartest.Files{"release": `JAVA_VERSION="25.0.2"`}))
	if err != nil {
		t.Fatal(err)
	}
	graalVM.OS, graalVM.CPU = "linux", "amd64"
	r := build.Request{GraalVM: graalVM, Sources: classpath.Sources(paths...)}
	r.Compile.C.Compiler = "/bin/false" // The driver never calls it.
	r.Compile.Outputs.Image = filepath.Join(t.TempDir(), "app")
	return r
}

func run(t *testing.T, r build.Request) (*build.Result, string) {
	t.Helper()
	result, err := build.Run(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	image, err := os.ReadFile(r.Compile.Outputs.Image)
	if err != nil {
		t.Fatal(err)
	}
	return result, string(image)
}

func ids(faults []*diag.Error) (all []string) {
	for _, fault := range faults {
		all = append(all, fault.ID)
	}
	return all
}

var mainClass = jartest.Class{Name: "a.Main", Methods: []jartest.Member{
	{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: jartest.Public | jartest.Static},
}}

func program() jartest.Files {
	return jartest.Files{"own.txt": ""}.With(mainClass)
}

func runnableJar(t *testing.T) string {
	return jartest.Jar(t, "app.jar", jartest.Files{"META-INF/MANIFEST.MF": "Main-Class: a.Main\n", "own.txt": ""}.With(mainClass))
}

// locator serves a repository from loopback.
func locator(t *testing.T, files jartest.Files) repository.Locator {
	zip := jartest.Zip(files)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, zip) }))
	t.Cleanup(server.Close)
	release := repository.Release{Version: "1", SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(zip)))}
	return repository.Locator{Release: release, CacheDir: t.TempDir(), DownloadFrom: server.URL}
}

func TestEveryStageReachesTheBuilder(t *testing.T) {
	temporary := t.TempDir()
	library := jartest.Jar(t, "lib.jar", jartest.Files{
		"theirs.txt": "", "META-INF/native-image/reflect-config.json": `[{"name":"b.Reflected"}]`,
	}.WithPom("g:lib:1.0"))
	r := request(t, runnableJar(t), library, jartest.Dir(t, jartest.Files{"resources.txt": ""}))
	r.Repository = locator(t, jartest.Files{
		"g/lib/index.json":                     `[{"metadata-version": "1.0", "tested-versions": ["1.0"]}]`,
		"g/lib/1.0/reachability-metadata.json": `{"reflection": [{"type": "b.OfRepository"}]}`,
	})
	r.Sources = append(r.Sources, classpath.Source{Path: ".", FS: fstest.MapFS{"embedded.txt": {}}})
	var events []string
	r.Observe = func(event build.Event) { events = append(events, event.Step+" "+string(event.State)) }
	t.Setenv("TMPDIR", temporary)
	result, image := run(t, r)
	for _, part := range []string{"-H:Class=a.Main", "0/spring-aot.jar:.aot/cp/1/dubbo-aot.jar:.aot/cp/2/micronaut-aot.jar:.aot/cp/3/quarkus-aot.jar:.aot/cp/4/app.jar", "b.Reflected", "b.OfRepository", "embedded.txt", "own.txt", "resources.txt"} {
		if !strings.Contains(image, part) {
			t.Errorf("missing %q in:\n%s", part, image)
		}
	}
	if strings.Contains(image, "theirs.txt") {
		t.Error("a library's resource counts as the user's own")
	}
	if got := ids(result.Warnings); got != nil || result.Manifest.GetGraalvmVersion() != "25.0.2" {
		t.Errorf("warnings %v, GraalVM %s", got, result.Manifest.GetGraalvmVersion())
	}
	if got := strings.Join(events, ", "); got != "download started, download done, merge started, merge done, check started, check done, compile started, compile done" {
		t.Error(got)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSpringBootJarNamesItsMainClass(t *testing.T) {
	_, image := run(t, request(t, jartest.Jar(t, "server.jar", jartest.Files{
		"META-INF/MANIFEST.MF":          "Main-Class: org.springframework.boot.loader.launch.JarLauncher\nStart-Class: a.Main\n",
		"BOOT-INF/classes/a/Main.class": string(mainClass.Bytes()),
		"BOOT-INF/lib/lib.jar":          jartest.Zip(jartest.Files{"x": ""}),
	})))
	if !strings.Contains(image, "-H:Class=a.Main") || !strings.Contains(image, "/lib.jar") {
		t.Error(image)
	}
}

func TestWorkplacesAreNotResources(t *testing.T) {
	for name, arrange := range map[string]func(*testing.T, *build.Request, string){
		"working directory": func(t *testing.T, _ *build.Request, dir string) { t.Chdir(filepath.Join(dir, "a")) },
		"output directory":  func(_ *testing.T, r *build.Request, dir string) { r.Compile.Outputs.Image = filepath.Join(dir, "app") },
		"another is marked": func(t *testing.T, r *build.Request, _ string) {
			r.Sources = append(r.Sources, classpath.Source{Path: jartest.Dir(t, jartest.Files{"x": ""}), Own: true})
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := jartest.Dir(t, program())
			r := request(t, dir)
			r.Merge.MainClass = "a.Main"
			arrange(t, &r, dir)
			if _, image := run(t, r); strings.Contains(image, "own.txt") {
				t.Error(image)
			}
		})
	}
}

func TestFaultsComeBeforeTheAOTSteps(t *testing.T) {
	// This program needs Spring's step, which cannot run here.
	jar := jartest.Jar(t, "app.jar", jartest.Files{"META-INF/MANIFEST.MF": "Main-Class: a.Main\n"}.With(
		jartest.Class{Name: "a.Main", Methods: mainClass.Methods, Calls: []jartest.MethodRef{{Class: "org.springframework.boot.SpringApplication", Name: "run"}}},
		jartest.Class{Name: "org.springframework.boot.SpringApplication"}))
	if _, err := build.Run(t.Context(), request(t, jar)); err == nil || !strings.Contains(strings.ToLower(err.Error()), "spring") && !strings.Contains(err.Error(), "java") {
		t.Fatalf("the step did not start: %v", err)
	}
	for name, c := range map[string]struct {
		edit func(*build.Request)
		want []string
	}{
		"unknown main class": {func(r *build.Request) { r.Merge.MainClass = "a.Mian" }, []string{"main-class-missing"}},
		"no repository": {func(r *build.Request) {
			r.Sources[0].Coordinates = maven.Coordinates{Group: "g", Artifact: "a", Version: "1"}
		}, []string{"no-repository"}},
		"no compiler":        {func(r *build.Request) { r.Compile.C.Compiler = "nowhere/cc" }, []string{"no-c-compiler"}},
		"no main class":      {func(r *build.Request) { r.Sources = classpath.Sources(jartest.Dir(t, program())) }, []string{"main-class-missing"}},
		"bad option":         {func(r *build.Request) { r.Compile.Options.MaxHeapSize = "lots" }, []string{"bad-option"}},
		"out is a directory": {func(r *build.Request) { r.Compile.Outputs.Image = t.TempDir() }, []string{"bad-option"}},
		"out has no parent":  {func(r *build.Request) { r.Compile.Outputs.Image += "/none/app" }, []string{"bad-option"}},
		"bare cross build":   {func(r *build.Request) { r.Compile.Target.CPU = "arm64" }, []string{"bad-target", "unusable-probes"}},
	} {
		r := request(t, jar)
		c.edit(&r)
		_, err := build.Run(t.Context(), r)
		if diff := cmp.Diff(c.want, ids(diag.List(err))); diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestPrepareNeedsNoToolAndNoRepository(t *testing.T) {
	for _, variable := range []string{"GRAALVM_HOME", "JAVA_HOME", "PATH"} {
		t.Setenv(variable, "")
	}
	r := build.Request{Sources: classpath.Sources(runnableJar(t), jartest.Jar(t, "lib-1.jar", jartest.Files{"x": ""}))}
	for noRepository, want := range map[bool][]string{false: {"no-repository"}, true: nil} {
		r.NoRepository = noRepository
		prepared, err := build.Prepare(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(ids(prepared.Warnings), want) || prepared.Manifest.GetMainClass() != "a.Main" || prepared.JavaHome != "" {
			t.Errorf("got %+v", prepared)
		}
		generated := prepared.ClassPath.Entries()[0].Path
		if err := prepared.Close(); err != nil {
			t.Error(err)
		}
		if _, err := os.Stat(generated); err == nil {
			t.Errorf("%s is left", generated)
		}
	}
}

func TestToolsAreFound(t *testing.T) {
	jdk := jartest.Dir(t, jartest.Files{"release": `JAVA_VERSION="25"`})
	first, second := home(t, jartest.Files{"release": `JAVA_VERSION="25"`}), home(t, jartest.Files{"release": `JAVA_VERSION="21"`, "lib/svm/bin/x": ""})
	// As in a real GraalVM, bin holds only a link.
	driver, inLib := second+"/bin/native-image", second+"/lib/svm/bin/native-image"
	if err := errors.Join(os.Rename(driver, inLib), os.Symlink(inLib, driver), os.Link(inLib, second+"/bin/java")); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ graalVMHome, javaHome, path, graalVM, jdk string }{
		{first, second, second + "/bin", first, first},
		{"", first, second + "/bin", first, first},
		{"", jdk, second + "/bin", second, jdk},
		{"", "", second + "/bin", second, second},
		{jdk, first, "", "", jdk},
		{"", "", "", "", ""},
	} {
		t.Setenv("GRAALVM_HOME", c.graalVMHome)
		t.Setenv("JAVA_HOME", c.javaHome)
		t.Setenv("PATH", c.path)
		if g, err := build.FindGraalVM(); g.Home != c.graalVM || (err != nil) != (c.graalVM == "") || build.FindJDK() != c.jdk {
			t.Errorf("%+v: got %s, %v and the JDK %s", c, g.Home, err, build.FindJDK())
		}
	}
}

func TestCancelledBuildWritesNothing(t *testing.T) {
	r := request(t, runnableJar(t))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := build.Run(ctx, r)
	if left, _ := os.ReadDir(filepath.Dir(r.Compile.Outputs.Image)); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got %v and the files %v", err, left)
	}
}

func TestOpenGraalVM(t *testing.T) {
	for want, files := range map[string]jartest.Files{
		"21.0.2 community": {"release": "IMPLEMENTOR=\"GraalVM Community\"\r\n\r\nJAVA_VERSION=\"21.0.2\"\r\nGRAALVM_VERSION=\"23.1.2\"\r\n"},
		"25.0.0 oracle":    {"release": "IMPLEMENTOR=\"Oracle Corporation\"\nJAVA_VERSION=\"25\""},
		"25.0.1 mandrel":   {"release": "IMPLEMENTOR=\"Eclipse Adoptium\"\nJAVA_VERSION=\"25.0.1\"\n", "mandrel.release": ""},
	} {
		if g, err := build.OpenGraalVM(home(t, files)); err != nil || g.Version+" "+g.Distribution != want {
			t.Errorf("got %+v, %v, want %s", g, err, want)
		}
	}
	for want, dir := range map[string]string{
		"cannot read its release file": t.TempDir(),
		"JAVA_VERSION":                 home(t, jartest.Files{"release": `JAVA_VERSION="17.0.9"`}),
		"has no bin/native-image":      jartest.Dir(t, jartest.Files{"release": `JAVA_VERSION="25.0.2"`}),
	} {
		if _, err := build.OpenGraalVM(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), dir) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
