//go:build e2e && linux

package e2e

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func orFail[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// TestContainerServer has one native compile: the Spring Boot server under -c opt.
func TestContainerServer(t *testing.T) {
	w := example(t, checkout(t), "spring-boot")
	t.Cleanup(func() { w.run("shutdown") })
	w.run("clean") // An earlier run's image would leave the last build nothing to do.
	w.run("build", "-c", "opt", "//:server")
	optimized := w.read("bazel-bin/server")

	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository := server.Listener.Addr().String() + "/shop/server"
	w.env = []string{"DOCKER_CONFIG=" + t.TempDir()}
	pinned := strings.TrimSpace(w.run("run", "//:container.push", "--", "--repository", repository))
	image := orFail(remote.Image(orFail(name.ParseReference(repository + ":latest"))(t)))(t)
	digest := orFail(image.Digest())(t).String()
	if pinned != repository+"@"+digest {
		t.Errorf("the push printed %s, and the registry has %s", pinned, digest)
	}

	root, size := unpackImage(t, image)
	t.Logf("%s: %.1f MB unpacked, of which the executable has %.1f", digest, float64(size)/1e6, float64(len(optimized))/1e6)
	if size > 100e6 {
		t.Error("the image is larger than 100 MB")
	}
	if string(orFail(os.ReadFile(filepath.Join(root, "app/server")))(t)) != optimized {
		t.Error("the image's executable is not that of -c opt")
	}
	wantContains(t, string(orFail(os.ReadFile(filepath.Join(root, "app/server.cdx.json")))(t)), "pkg:maven/org.springframework.boot/spring-boot@")
	serveFrom(t, root, orFail(image.ConfigFile())(t).Config)

	w.run("build", "//:container.tarball")
	loaded := orFail(tarball.ImageFromPath(filepath.Join(w.dir, "bazel-bin/container.tar"), nil))(t)
	if orFail(loaded.ConfigName())(t) != orFail(image.ConfigName())(t) {
		t.Error("the tarball holds another image")
	}

	// Another mode has other paths. No cache holds an image with the host's libraries, so it is written again.
	ran := w.executed("-c", "opt", "--output_groups=digest", "//:container")
	if again := strings.TrimSpace(w.read("bazel-bin/container.digest")); again != digest || len(ran) == 0 {
		t.Errorf("a second build ran %v and gave %s, not %s", ran, again, digest)
	}
}

func unpackImage(t *testing.T, image v1.Image) (dir string, size int64) {
	t.Helper()
	dir = t.TempDir()
	root := orFail(os.OpenRoot(dir))(t)
	defer root.Close()
	flattened := mutate.Extract(image)
	defer flattened.Close()
	for archive := tar.NewReader(flattened); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return dir, size
		}
		size += orFail(header, err)(t).Size
		switch mode := header.FileInfo().Mode(); header.Typeflag {
		case tar.TypeDir:
			err = errors.Join(root.Mkdir(header.Name, 0o700), root.Chmod(header.Name, mode))
		case tar.TypeSymlink:
			err = root.Symlink(header.Linkname, header.Name)
		default:
			err = root.WriteFile(header.Name, orFail(io.ReadAll(archive))(t), mode)
		}
		orFail(0, err)(t)
	}
}

var tomcatPort = regexp.MustCompile(`Tomcat started on port (\d+)`)

// serveFrom runs the server as a container runtime would: with root as its file system,
// a /proc of its own and a few devices.
func serveFrom(t *testing.T, root string, config v1.Config) {
	t.Helper()
	if config.User != "65532:65532" {
		t.Fatalf("the user is %q", config.User)
	}
	const mountDevices = `chmod 755 . && mkdir dev proc && for d in /dev/null /dev/random /dev/urandom; do touch .$d && mount --bind $d .$d; done && exec "$@"`
	// Only root can become a user who does not own the files.
	outer, user := []string{"--mount", "--map-root-user"}, []string{"--map-user=65532", "--map-group=65532"}
	if os.Getuid() == 0 {
		outer, user = []string{"--mount"}, []string{"--setuid=65532", "--setgid=65532"}
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "unshare", slices.Concat(
		outer, []string{"sh", "-c", mountDevices, "sh", "unshare"},
		user, []string{"--pid", "--fork", "--mount-proc", "--root=" + root, "--wd=" + config.WorkingDir},
		// Binding to a name takes a host lookup.
		config.Entrypoint, config.Cmd, []string{"--server.address=localhost", "--server.port=0"})...)
	cmd.Dir = root
	cmd.Env = config.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	output := orFail(cmd.StdoutPipe())(t)
	cmd.Stderr = cmd.Stdout
	orFail(0, cmd.Start())(t)
	defer func() {
		cancel()
		_ = cmd.Wait()
	}()

	var messages string
	for lines := bufio.NewScanner(output); !tomcatPort.MatchString(messages); messages += lines.Text() + "\n" {
		if !lines.Scan() {
			t.Fatalf("the server did not start:\n%s", messages)
		}
	}
	wantContains(t, messages, "started by nonroot in /app")
	order := strings.NewReader(`{"lines":[{"product":"thé","quantity":1,"cents":300}]}`)
	reply := orFail(http.Post("http://127.0.0.1:"+tomcatPort.FindStringSubmatch(messages)[1]+"/quotes", "application/json", order))(t)
	defer reply.Body.Close()
	wantContains(t, string(orFail(io.ReadAll(reply.Body))(t)), `{"products":["thé"],"cents":300}`)
}

// TestContainerFunction has one native compile.
func TestContainerFunction(t *testing.T) {
	w := example(t, checkout(t), "function")
	t.Cleanup(func() { w.run("shutdown") })
	t.Log(w.run("test", "--test_output=errors", "--nocache_test_results", "//..."))
}

// TestContainerRules only analyzes.
func TestContainerRules(t *testing.T) {
	w := newWorkspace(t, `bazel_dep(name = "rules_java")`)
	w.write("Main.java", "")
	w.write("BUILD.bazel", `
load("@rules_aot//rules:defs.bzl", "native_image", "native_oci_image")
load("@rules_java//java:java_library.bzl", "java_library")

java_library(name = "app", srcs = ["Main.java"])
native_image(name = "server", main_class = "Main", deps = [":app"])
native_oci_image(name = "container", image = ":server")
`)
	fetched := func() []string {
		external := filepath.Join(strings.TrimSpace(w.run("info", "output_base")), "external")
		return slices.DeleteFunc(orFail(filepath.Glob(filepath.Join(external, "*")))(t), func(path string) bool {
			return !regexp.MustCompile(`containerregistry|klauspost|docker|opencontainers|logrus`).MatchString(filepath.Base(path))
		})
	}
	compile := func(mode, target string) string {
		actions := w.run("aquery", "-c", mode, `mnemonic("NativeImageCompile", deps(`+target+`))`)
		return strings.Join(regexp.MustCompile(`(?m)^ *(ActionKey|Inputs|Outputs): .*\n`).FindAllString(actions, -1), "")
	}

	want := compile("opt", "//:server")
	wantContains(t, want, "ActionKey", "-opt/bin/server")
	if repositories := fetched(); len(repositories) > 0 {
		t.Errorf("native_image alone fetched %v", repositories)
	}
	for _, mode := range []string{"fastbuild", "dbg", "opt"} {
		if got := compile(mode, "//:container"); got != want {
			t.Errorf("under -c %s the container's compile is\n%s\nand not\n%s", mode, got, want)
		}
	}
	if len(fetched()) == 0 {
		t.Error("the container fetched nothing, so this test looks for the wrong names")
	}
}
