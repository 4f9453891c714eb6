//go:build jvm && linux

// These tests run the real processors. They need GRAALVM_HOME (any JDK 25), mvn, unshare and ip.

package framework_test

import (
	"bytes"
	"errors"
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

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/jvm"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// fixtureEnv names the directory with the class path and the compiled applications. It is set only
// inside the network namespace.
const fixtureEnv = "RULES_AOT_JVM_FIXTURE"

// TestMain prepares the jars, then runs the tests again with loopback as the only interface, because
// Dubbo binds to and announces the machine's own address.
func TestMain(m *testing.M) {
	if os.Getenv(fixtureEnv) != "" {
		os.Exit(m.Run())
	}
	if err := runIsolated(); err != nil {
		log.Fatal(err)
	}
}

func runIsolated() error {
	if os.Getenv("GRAALVM_HOME") == "" {
		return errors.New("set GRAALVM_HOME to a JDK 25")
	}
	dir, err := os.MkdirTemp("", "jvm-fixture-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := prepare(dir); err != nil {
		return err
	}
	tests := command("unshare", append([]string{"--net", "--map-root-user", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}, os.Args...)...)
	tests.Env = append(os.Environ(), fixtureEnv+"="+dir, "HOME="+dir, "APP_CANARY="+canary, "JAVA_TOOL_OPTIONS=-Dapp.canary="+canary, "SPRING_PROFILES_ACTIVE=prod")
	return tests.Run()
}

const canary = "canary-5e3c7e7"

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

func jdkTool(name string) string { return filepath.Join(os.Getenv("GRAALVM_HOME"), "bin", name) }

func prepare(dir string) error {
	list := filepath.Join(dir, "classpath.txt")
	if err := command("mvn", "-q", "-B", "-f", "testdata/pom.xml", "dependency:build-classpath", "-Dmdep.outputFile="+list).Run(); err != nil {
		return fmt.Errorf("mvn: %w", err)
	}
	libraries, err := os.ReadFile(list)
	if err != nil {
		return err
	}
	for _, app := range []string{"spring", "dubbo", "profiles", "junit", "springtest"} {
		classes := filepath.Join(dir, app)
		sources, err := fs.Glob(os.DirFS("."), "testdata/"+app+"/*/*.java")
		if err := errors.Join(err, os.CopyFS(classes, os.DirFS("testdata/"+app))); err != nil {
			return err
		}
		args := append([]string{"-J-XX:TieredStopAtLevel=1", "-g", "-parameters", "-proc:none", "-cp", string(libraries), "-d", classes}, sources...)
		if err := command(jdkTool("javac"), args...).Run(); err != nil {
			return fmt.Errorf("javac: %w", err)
		}
	}
	return nil
}

// app is one of the applications in testdata.
type app struct {
	framework.Request
	paths []string
	// args and env are for run.
	args, env []string
}

// newApp leaves out the libraries whose file name holds one of without.
func newApp(t *testing.T, name, mainClass string, without ...string) app {
	t.Helper()
	dir := os.Getenv(fixtureEnv)
	libraries, err := classpath.Parse("@" + filepath.Join(dir, "classpath.txt"))
	if err != nil {
		t.Fatal(err)
	}
	paths := append([]string{filepath.Join(dir, name)}, slices.DeleteFunc(libraries, func(path string) bool {
		return slices.ContainsFunc(without, func(part string) bool { return strings.Contains(filepath.Base(path), part) })
	})...)
	sources := classpath.Sources(paths...)
	sources[0].Own = true
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	return app{ClassPath: path, JavaHome: os.Getenv("GRAALVM_HOME"), GraalVM: "25", MainClass: mainClass, paths: paths}
}

func (a app) tryProcess(t *testing.T, step framework.Framework) (string, error) {
	out := filepath.Join(t.TempDir(), "out.jar")
	return out, framework.Process(t.Context(), step, a.Request, out)
}

func (a app) process(t *testing.T, step framework.Framework) string {
	t.Helper()
	out, err := a.tryProcess(t, step)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func (a app) merge(t *testing.T, generated ...string) (*aotv1.Manifest, *classpath.Path) {
	t.Helper()
	sources := classpath.Sources(slices.Concat(generated, a.paths)...)
	sources[len(generated)].Own = true
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	merged, err := manifest.Merge(t.Context(), manifest.Request{ClassPath: path, MainClass: a.MainClass, GraalVM: a.GraalVM})
	if err != nil {
		t.Fatal(err)
	}
	return merged.Manifest, path
}

// run returns the output of the application on a JVM where the libraries act as in a native image.
func (a app) run(t *testing.T, generated ...string) string {
	t.Helper()
	merged, _ := a.merge(t, generated...)
	var output bytes.Buffer
	err := hermetic.Command{
		Path: jdkTool("java"),
		Args: slices.Concat(jvm.Options(merged), []string{
			"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Duser.home=" + t.TempDir(),
			"-cp", strings.Join(slices.Concat(generated, a.paths), ":"), a.MainClass,
		}, a.args),
		Env: append(a.env, hermetic.UTF8Locale),
		Dir: t.TempDir(), Output: &output, Timeout: 2 * time.Minute,
	}.Run(t.Context())
	return fmt.Sprint(output.String(), "\nexit: ", err)
}

// assertSameBytes names the files that differ.
func assertSameBytes(t *testing.T, first, second string) {
	t.Helper()
	a, errA := os.ReadFile(first)
	b, errB := os.ReadFile(second)
	if err := errors.Join(errA, errB); err != nil {
		t.Fatal(err)
	}
	if bytes.Equal(a, b) {
		return
	}
	t.Error("two runs gave different jars")
	others := readJar(t, second)
	for name, content := range readJar(t, first) {
		if content != others[name] {
			t.Error("differs:", name)
		}
	}
}
