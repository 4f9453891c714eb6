package nativeimage_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const succeed = `
echo image >.aot/out/app
echo '{}' >.aot/out/build-artifacts.json
`

// scripted returns a request whose driver is a shell script. The real builder is tested in e2e.
func scripted(t *testing.T, script string, jars ...string) nativeimage.Request {
	t.Helper()
	driver := filepath.Join(t.TempDir(), "native-image")
	if err := os.WriteFile(driver, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	if len(jars) == 0 {
		jars = []string{jartest.Jar(t, "app.jar", jartest.Files{"a.txt": ""})}
	}
	path, err := classpath.Open(t.Context(), classpath.Sources(jars...))
	if err != nil {
		t.Fatal(err)
	}
	m := &aotv1.Manifest{MainClass: "a.Main"}
	for _, entry := range path.Entries() {
		m.ClassPath = append(m.ClassPath, &aotv1.ClassPathEntry{Name: entry.Name})
	}
	out := t.TempDir()
	return nativeimage.Request{
		Manifest:  m,
		ClassPath: path,
		GraalVM:   nativeimage.GraalVM{Driver: driver, Version: "25.0.2", OS: "linux", CPU: "amd64"},
		C:         nativeimage.CToolchain{Compiler: "/bin/cc"},
		Outputs:   nativeimage.Outputs{Image: filepath.Join(out, "app"), Log: filepath.Join(out, "log")},
	}
}

// compileAndLog returns what the driver printed.
func compileAndLog(t *testing.T, r nativeimage.Request) string {
	t.Helper()
	var output strings.Builder
	r.Progress = &output
	if _, err := nativeimage.Compile(t.Context(), r); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

func compileFault(t *testing.T, r nativeimage.Request) *diag.Error {
	t.Helper()
	_, err := nativeimage.Compile(t.Context(), r)
	var fault *diag.Error
	if !errors.As(err, &fault) {
		t.Fatalf("got %v, want a diag.Error", err)
	}
	return fault
}

func outputFiles(t *testing.T, r nativeimage.Request) (files []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(filepath.Dir(r.Outputs.Image)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryArtifactReachesItsPlace(t *testing.T) {
	r := scripted(t, `cd .aot/out
mkdir sources; cp /bin/sh app; touch libawt.so app.h app.debug sources/A.java build-output.json
echo '{"jdk_libraries":["libawt.so"],"c_headers":["app.h"],"debug_info":["app.debug","sources"]}' >build-artifacts.json`)
	dir := filepath.Dir(r.Outputs.Image)
	r.Outputs.Libraries, r.Outputs.Headers, r.Outputs.DebugInfo, r.Outputs.Report = dir+"/libs", dir+"/include", dir+"/debug", dir+"/report"
	compileAndLog(t, r)
	want := []string{
		"app", "debug/app.debug", "debug/sources/A.java", "include/app.h", "libs/libawt.so", "log",
		"report/build-artifacts.json", "report/build-output.json", "report/executable.json", "report/native-image.args", "report/report.json",
	}
	if diff := cmp.Diff(want, outputFiles(t, r)); diff != "" {
		t.Error(diff)
	}

	r.Outputs = nativeimage.Outputs{Image: filepath.Join(t.TempDir(), "app")}
	compileAndLog(t, r)
	if diff := cmp.Diff([]string{"app", "libawt.so"}, outputFiles(t, r)); diff != "" {
		t.Error(diff)
	}
}

func TestTheBuilderSeesNothingOfOurEnvironment(t *testing.T) {
	t.Setenv("TOKEN", "canary")
	t.Setenv("NATIVE_IMAGE_OPTIONS", "-Dcanary")
	t.Setenv("LANG", "canary")
	r := scripted(t, "env; cat .aot/native-image.args"+succeed)
	r.C.Environment = []string{"SDKROOT=/sdk"}
	output := compileAndLog(t, r)
	if strings.Contains(output, "canary") || !strings.Contains(output, "LC_ALL=C.UTF-8\n") || !strings.Contains(output, "SDKROOT=/sdk\n") {
		t.Error(output)
	}
}

func TestExclusionsMatchTheRealPathOfALinkedJar(t *testing.T) {
	const file = "META-INF/native-image/g+a/reflect-config.json"
	link := filepath.Join(t.TempDir(), "processed_a+b.jar")
	if err := os.Symlink(jartest.Jar(t, "c++/elsewhere.jar", jartest.Files{file: "[]"}), link); err != nil {
		t.Fatal(err)
	}
	// The builder would load a path from every jar that has it, so the second copy is excluded too.
	r := scripted(t, "realpath .aot/cp/*/*"+succeed, link, jartest.Jar(t, "twin.jar", jartest.Files{file: "[]"}))
	r.Manifest.ClassPath[0].HiddenFiles = []*aotv1.HiddenFile{{Path: file}}
	r.Manifest.ClassPath[1].MergedFiles = []string{file}
	paths := strings.Fields(compileAndLog(t, r))
	args, _ := nativeimage.Arguments(r)

	for i, rule := range slices.Collect(slices.Chunk(args[:6], 3)) {
		jar, entry := regexp.MustCompile(rule[1]), regexp.MustCompile(rule[2])
		if rule[0] != "--exclude-config" || !jar.MatchString(paths[i]) || jar.MatchString(paths[1-i]) ||
			!entry.MatchString("/"+file) || entry.MatchString("/META-INF/native-image/g+a/native-image.properties") {
			t.Errorf("%q does not hide %s in %s alone", rule, file, paths[i])
		}
	}
}

func TestRelativePathsWorkFromTheBuildersDirectories(t *testing.T) {
	root := jartest.Dir(t, jartest.Files{"ext/sysroot/usr/a.h": "", "ext/bin/gcc": "compiler ", "ext/z.a": "zlib ", "pkg/data.a": "data\n"})
	r := scripted(t, "cat .aot/cc/gcc .aot/zlib/libz.a pkg/data.a; mkdir -p .aot/tmp/SVM/gcc; (cd .aot/tmp/SVM; cmp ../../compile.flags gcc/../../compile.flags && cat ../../compile.flags)"+succeed)
	t.Chdir(root)
	r.Files = []string{"pkg/data.a"}
	r.C = nativeimage.CToolchain{
		Compiler:  "ext/bin/gcc",
		Zlib:      "ext/z.a",
		Flags:     []string{"--sysroot=ext/sysroot", "-isystem", "ext/sysroot/usr", "-Bext/bin/", "-Imissing/dir", `-DA="b\c d"`},
		LinkFlags: []string{"-Wl,-rpath-link,ext/sysroot,-z,now", "-L/usr/lib"},
	}
	want := strings.ReplaceAll(`compiler zlib data
"--sysroot=ROOT/ext/sysroot"
"-isystem"
"ROOT/ext/sysroot/usr"
"-BROOT/ext/bin/"
"-Imissing/dir"
"-DA=\"b\\c d\""
"-Wl,-rpath-link,ROOT/ext/sysroot,-z,now"
"-L/usr/lib"
`, "ROOT", root)
	if diff := cmp.Diff(want, compileAndLog(t, r)); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyTheIntermittentCrashIsRetriedAndOnlyOnce(t *testing.T) {
	const crash = "echo 'GraalError: should not reach here: unexpected encoding: true true'; exit 1"
	for name, test := range map[string]struct {
		script string
		runs   int
		files  []string
	}{
		"once":   {"[ -e tried ] || { touch tried .aot/out/libstale.so; " + crash + "; }" + succeed, 2, []string{"app", "log"}},
		"always": {crash, 2, []string{"log"}},
		"other":  {"echo half >.aot/out/app; exit 1", 1, []string{"log"}},
	} {
		r := scripted(t, "echo started\n"+test.script)
		_, err := nativeimage.Compile(t.Context(), r)
		log, _ := os.ReadFile(r.Outputs.Log)
		if files := outputFiles(t, r); (err == nil) != (name == "once") || strings.Count(string(log), "started") != test.runs || !slices.Equal(files, test.files) {
			t.Errorf("%s: error %v, files %v, log:\n%s", name, err, files, log)
		}
	}
}

func TestCancellingStopsTheBuilderAndLeavesOnlyTheLog(t *testing.T) {
	r := scripted(t, "echo half >.aot/out/app; sleep 600")
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, err := nativeimage.Compile(ctx, r)
	if files := outputFiles(t, r); !errors.Is(err, context.DeadlineExceeded) || slices.ContainsFunc(files, func(f string) bool { return f != "log" }) {
		t.Errorf("error %v, files %v", err, files)
	}
}

func TestAnotherClassPathIsRefused(t *testing.T) {
	r := scripted(t, succeed)
	r.Manifest.ClassPath[0].Name = "other.jar"
	if fault := compileFault(t, r); fault.ID != "class-path-changed" {
		t.Error(fault)
	}
}
