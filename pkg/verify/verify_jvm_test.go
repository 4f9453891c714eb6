//go:build jvm && unix

// These tests run real JVMs: that of GRAALVM_HOME, and those of -jdks.

package verify_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/verify"
)

var (
	otherJDKs = flag.String("jdks", "", "more Java homes to record in, as a path list")
	// fixture holds the compiled testdata and the recorder.
	fixture string
	parts   = []string{"bare", "prepared", "app"}
)

const canary = "canary-5e3c7e7"

func TestMain(m *testing.M) {
	var err error
	if fixture, err = os.MkdirTemp("", "verify fixture '"); err == nil {
		defer os.RemoveAll(fixture)
		err = compile()
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

func compile() error {
	jdk, err := recorder.OpenJDK(os.Getenv("GRAALVM_HOME"))
	if err != nil {
		return err
	}
	if err := os.CopyFS(fixture, os.DirFS("testdata")); err != nil {
		return err
	}
	for _, part := range parts {
		sources, _ := fs.Glob(os.DirFS(fixture), part+"/*/*.java")
		javac := exec.Command(jdk.Java+"c", append([]string{"-J-XX:TieredStopAtLevel=1", "--release=17", "-cp", "prepared:bare", "-d", part}, sources...)...)
		javac.Dir = fixture
		if output, err := javac.CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
	}
	return recorder.Build(context.Background(), jdk, filepath.Join(fixture, "recorder.jar"))
}

func newRequest(t *testing.T, merge manifest.Request, args ...string) verify.Request {
	t.Helper()
	var sources []classpath.Source
	for _, part := range parts {
		sources = append(sources, classpath.Source{Path: filepath.Join(fixture, part), Own: part == "app"})
	}
	var err error
	if merge.ClassPath, err = classpath.Open(t.Context(), sources); err != nil {
		t.Fatal(err)
	}
	merged, err := manifest.Merge(t.Context(), merge)
	if err != nil {
		t.Fatal(err)
	}
	return verify.Request{
		Manifest: merged.Manifest, ClassPath: merge.ClassPath, JavaHome: os.Getenv("GRAALVM_HOME"), Output: t.Output(),
		Recorder: filepath.Join(fixture, "recorder.jar"), Workload: verify.Workload{Args: args, Env: []string{"PATH=/usr/bin:/bin", "TOKEN=" + canary}},
	}
}

var (
	accesses = manifest.Request{MainClass: "app.Accesses"}
	ending   = manifest.Request{MainClass: "app.Ending"}
)

func run(t *testing.T, request verify.Request) *verify.Result {
	t.Helper()
	result, err := verify.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func subjects(result *verify.Result) (all []string) {
	if result != nil {
		for _, miss := range result.Misses {
			all = append(all, miss.Subject)
		}
	}
	return all
}

func TestMissesAreThoseThatTheSourceMarks(t *testing.T) {
	source, err := os.ReadFile("testdata/app/app/Accesses.java")
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	for i, line := range strings.Split(string(source), "\n") {
		if _, subject, found := strings.Cut(line, "; // miss "); found {
			want = append(want, fmt.Sprintf("%s at app!/app/Accesses.java:%d", subject, i+1))
		}
	}
	slices.Sort(want)
	for _, home := range append(filepath.SplitList(*otherJDKs), "") {
		request := newRequest(t, accesses)
		if home != "" {
			request.JavaHome, request.Recorder = home, ""
		}
		var got []string
		for _, miss := range run(t, request).Misses {
			got = append(got, miss.Subject+" at "+miss.Position.String())
			if waits := strings.Contains(miss.Message, "waits for app.Accesses$Trigger"); waits != (miss.Subject == "app.Accesses$Early") {
				t.Errorf("wrong condition in: %s", miss.Message)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("on %s (-want +got):\n%s", request.JavaHome, diff)
		}
	}
}

func TestThePrintedFixLeavesNoMiss(t *testing.T) {
	_, declaration, _ := strings.Cut(run(t, newRequest(t, accesses)).Fix(diag.Command), "\n")
	fixed := accesses
	fixed.Declarations = []string{filepath.Join(t.TempDir(), "hints.json")}
	if err := os.WriteFile(fixed.Declarations[0], []byte(declaration), 0o644); err != nil {
		t.Fatal(err)
	}
	if left := subjects(run(t, newRequest(t, fixed))); left != nil {
		t.Errorf("%s\nleaves %v", declaration, left)
	}
}

func TestLocalesAndSuppressions(t *testing.T) {
	request := newRequest(t, accesses)
	request.BuilderArguments = []string{"-H:IncludeLocales=de-CH"}
	request.Suppressions = diag.Suppressions{"unregistered-reflection", "unregistered-resource:*.txt", "unregistered-proxy:other"}
	result := run(t, request)
	if diff := cmp.Diff([]string{"app.Accesses$Saved", "app.Accesses$Service", "bare/samples/"}, subjects(result)); diff != "" || result.Suppressed != 17 {
		t.Errorf("%d suppressed (-want +got):\n%s", result.Suppressed, diff)
	}
}

func trace(t *testing.T, request verify.TraceRequest) (content string, changes []string) {
	t.Helper()
	trace, err := verify.RunTrace(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if err := trace.Write(); err != nil {
		t.Fatal(err)
	}
	written, _ := os.ReadFile(request.Out)
	return string(written), trace.Changes()
}

func TestTraceLeavesNoMissAndIsStable(t *testing.T) {
	out := filepath.Join(t.TempDir(), "new", "reachability-metadata.json")
	first, _ := trace(t, verify.TraceRequest{Request: newRequest(t, accesses), Out: out})
	if want, _ := os.ReadFile("testdata/trace.json"); first != string(want) {
		t.Errorf("the trace is not testdata/trace.json:\n%s", first)
	}

	// The file as a Windows editor saves it is not stale, nor is it emptied when it is fed back.
	if err := os.WriteFile(out, []byte("\ufeff"+strings.ReplaceAll(first, "\n", "\r\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	traced := accesses
	traced.HintFiles = []manifest.HintFile{{Path: out}}
	for _, merge := range []manifest.Request{accesses, traced} {
		if again, changes := trace(t, verify.TraceRequest{Request: newRequest(t, merge), Out: out}); again != first || changes != nil {
			t.Errorf("changes %v in:\n%s", changes, again)
		}
	}
	for _, traced.GraalVM = range []string{"21", "25"} {
		if left := subjects(run(t, newRequest(t, traced))); left != nil {
			t.Errorf("on GraalVM %s the trace leaves %v", traced.GraalVM, left)
		}
	}
}

func TestTraceMergesTheOutputOfGraalVMsAgent(t *testing.T) {
	agent, out := t.TempDir(), t.TempDir()
	if err := os.WriteFile(filepath.Join(agent, "reflect-config.json"), []byte(`[{"name":"app.Accesses$Named"}]`), 0o644); err != nil {
		t.Fatal(err)
	}
	request := verify.TraceRequest{Request: newRequest(t, accesses), Include: []manifest.HintFile{{Path: agent}}, Out: out}
	trace(t, request)
	legacy, _ := os.ReadFile(filepath.Join(out, "reflect-config.json"))
	unified, _ := os.ReadFile(filepath.Join(out, "reachability-metadata.json"))
	if !strings.Contains(string(legacy), "$Named") || strings.Contains(string(unified), "$Named") || !strings.Contains(string(unified), "$Loaded") {
		t.Errorf("got:\n%s%s", legacy, unified)
	}
	request.Out = filepath.Join(out, "one.json")
	if _, err := verify.RunTrace(t.Context(), request); idOf(err) != "legacy-hints" {
		t.Errorf("one file: %v", err)
	}
}

func idOf(err error) string {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return fault.ID
	}
	return fmt.Sprint(err)
}

func TestWorkloads(t *testing.T) {
	const named, loaded, ok = "app.Accesses$Named", "app.Accesses$Loaded", "<nil>"
	const await = `until [ -e "$0" ]; do sleep 0.05; done; `
	for name, c := range map[string]struct {
		args, driver, builder string
		startsApp             bool
		timeout               time.Duration
		err                   string
		misses                []string
	}{
		"exit":           {args: "Accesses$Named -Dprefix=app. exit", err: ok, misses: []string{named}},
		"exception":      {args: named + " throw", err: "workload-failed", misses: []string{named}},
		"crash":          {args: named + " kill", err: "workload-failed", misses: []string{named}},
		"new class":      {args: "app.Accesses$Queried define CLASS", err: ok, misses: []string{"app.Ending"}},
		"JDK parts":      {args: "app.Accesses$Queried parts", err: ok, misses: []string{"Shift_JIS", "fr", "https"}},
		"included parts": {args: "app.Accesses$Queried parts", builder: "-H:+AddAllCharsets -H:IncludeLocales=de,fr-FR --enable-https", err: ok},
		"server":         {args: named + " serve READY", driver: await, err: ok, misses: []string{loaded, named}},
		"driver dies":    {args: named + " serve READY", driver: await + "exit 3", err: "workload-failed", misses: []string{loaded, named}},
		"server dies":    {args: named + " throw", driver: "sleep 600", err: "workload-failed", misses: []string{named}},
		"two JVMs": {
			driver:    `"$APP" 'Accesses$Named' -Dprefix=app. exit & "$APP" 'app.Accesses$Loaded' 'a b' && wait`,
			startsApp: true, err: ok, misses: []string{loaded, named},
		},
		"options of either VM": {
			driver:    `"$APP" 'app.Accesses$Named' exit -XX:+VerboseGC -XX:+PrintCommandLineFlags | grep -q -- -XX:+UseSerialGC`,
			startsApp: true, err: ok, misses: []string{named},
		},
		"idle driver": {driver: "true", startsApp: true, err: "workload-empty"},
		"time limit":  {driver: "sleep 600", startsApp: true, timeout: 50 * time.Millisecond, err: "workload-failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("TMPDIR", fixture)
			ready := filepath.Join(t.TempDir(), "ready")
			args := strings.Fields(c.args)
			for i, arg := range args {
				args[i] = strings.NewReplacer("READY", ready, "CLASS", filepath.Join(fixture, "app/app/Accesses$Named.class")).Replace(arg)
			}
			request := newRequest(t, ending, args...)
			if c.driver != "" {
				request.Workload.Driver = []string{"/bin/sh", "-c", c.driver, ready}
			}
			request.Workload.DriverStartsApp, request.Timeout = c.startsApp, c.timeout
			request.BuilderArguments = strings.Fields(c.builder)
			result, err := verify.Run(t.Context(), request)
			if idOf(err) != c.err || !slices.Equal(subjects(result), c.misses) {
				t.Errorf("got %v and %v", subjects(result), err)
			}
			if result != nil && strings.Contains(fmt.Sprint(result.Misses, result.Tolerated, result.Hints), canary) {
				t.Error("the result holds a secret")
			}
		})
	}
}
