//go:build e2e

package e2e

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// probeRule describes the toolchain that it is given. Nothing here runs a made-up GraalVM.
const probeRule = `
GRAALVM = "@rules_aot//rules:toolchain_type"

def _probe_impl(ctx):
    graalvm = ctx.toolchains[GRAALVM].graalvm
    names = lambda files: " ".join(sorted([f.path.removeprefix(graalvm.release.dirname + "/") for f in files]))
    description = ctx.actions.declare_file("description.txt")
    ctx.actions.write(description, "\n".join([
        " ".join([graalvm.distribution, graalvm.version, graalvm.os, graalvm.cpu]),
        names([graalvm.native_image]),
        names(graalvm.jdk_files.to_list()),
        names([f for f in graalvm.files.to_list() if f not in graalvm.jdk_files.to_list()]),
    ]))
    builder = ctx.actions.declare_file("builder.txt")
    ctx.actions.run_shell(
        command = 'cat "$1/bin/native-image" "$1/lib/svm/builder/svm.jar" >"$2"',
        arguments = [graalvm.release.dirname, builder.path],
        inputs = graalvm.files,
        outputs = [builder],
    )
    return [DefaultInfo(files = depset([description])), OutputGroupInfo(builder = [builder])]

probe = rule(_probe_impl, toolchains = [GRAALVM])
`

const probeTargets = `
load(":probe.bzl", "probe")

probe(name = "probe")

genrule(name = "fetch_modules", outs = ["unused"], cmd = "touch $@")

[
    platform(name = os + "_" + cpu, constraint_values = ["@platforms//os:" + os, "@platforms//cpu:" + constraint])
    for os in ["linux", "macos", "windows"]
    for cpu, constraint in {"amd64": "x86_64", "arm64": "aarch64"}.items()
]
`

// madeUpGraalVM has the layout of an official archive, with its home at dir.
func madeUpGraalVM(dir, release string) fstest.MapFS {
	tree := fstest.MapFS{path.Join(dir, "release"): {Data: []byte(release), Mode: 0o644}}
	for name := range strings.FieldsSeq(`bin/java bin/javac bin/jshell conf/net.properties include/jni.h
		jmods/java.base.jmod legal/LICENSE lib/modules lib/src.zip lib/static/libjava.a lib/svm/bin/native-image
		lib/svm/builder/svm.jar lib/svm/builder/svm.src.zip man/java.1`) {
		tree[path.Join(dir, name)] = &fstest.MapFile{Data: []byte(path.Base(name) + "\n"), Mode: 0o755}
	}
	tree[path.Join(dir, "bin/native-image")] = &fstest.MapFile{Data: []byte("../lib/svm/bin/native-image"), Mode: os.ModeSymlink | 0o777}
	return tree
}

// describeUnix is what the probe says of madeUpGraalVM.
func describeUnix(identity string) string {
	return identity + `
lib/svm/bin/native-image
bin/java bin/javac conf/net.properties lib/modules release
bin/native-image include/jni.h lib/static/libjava.a lib/svm/bin/native-image lib/svm/builder/svm.jar`
}

func releaseFile(implementor, version, system, cpu string) string {
	return fmt.Sprintf("IMPLEMENTOR=%q\nJAVA_VERSION=%q\nOS_NAME=%q\nOS_ARCH=%q\n", implementor, version, system, cpu)
}

// archiveServer serves archives on loopback. Paths under /private/ need a password.
type archiveServer struct {
	*httptest.Server

	mu       sync.Mutex
	archives map[string][]byte
	requests []string
}

const archivePassword = "canary-7f3a"

func (s *archiveServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r.URL.Path)
	_, password, _ := r.BasicAuth()
	switch content, ok := s.archives[r.URL.Path]; {
	case strings.HasPrefix(r.URL.Path, "/private/") && password != archivePassword:
		w.WriteHeader(http.StatusUnauthorized)
	case !ok:
		http.NotFound(w, r)
	default:
		_, _ = w.Write(content)
	}
}

// publish serves tree at urlPath, as a zip file or else a tarball, and returns its checksum.
func (s *archiveServer) publish(t *testing.T, urlPath string, tree fstest.MapFS) string {
	t.Helper()
	var content bytes.Buffer
	if strings.HasSuffix(urlPath, ".zip") {
		archive := zip.NewWriter(&content)
		succeed(t, archive.AddFS(tree), archive.Close())
	} else {
		compressed := gzip.NewWriter(&content)
		archive := tar.NewWriter(compressed)
		succeed(t, archive.AddFS(tree), archive.Close(), compressed.Close())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.archives[urlPath] = content.Bytes()
	return fmt.Sprintf("%x", sha256.Sum256(content.Bytes()))
}

// wantRequests checks the paths requested since its last call.
func (s *archiveServer) wantRequests(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if diff := cmp.Diff(want, s.requests); diff != "" {
		t.Errorf("requests (-want +got):\n%s", diff)
	}
	s.requests = nil
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// extensionFixture is a case's view of the workspace, whose Bazel server all cases share.
type extensionFixture struct {
	*workspace

	server *archiveServer
}

// use replaces the root module's tags.
func (f extensionFixture) use(format string, args ...any) {
	f.writeModule(`bazel_dep(name = "platforms", version = "0.0.10")
graalvm = use_extension("@rules_aot//rules:extensions.bzl", "graalvm")
` + strings.ReplaceAll(fmt.Sprintf(format, args...), "SERVER", f.server.URL) + "\n")
}

// build returns the command that builds the probe on and for a platform, with downloads from loopback only.
func (f extensionFixture) build(platform string, flags []string) []string {
	return append([]string{
		"build", "//:probe", "--platforms=//:" + platform, "--extra_execution_platforms=//:" + platform,
		"--repository_cache=", "--experimental_downloader_config=" + filepath.Join(f.dir, "downloader.cfg"),
	}, flags...)
}

// wantOutput builds the probe for a platform and checks one of its outputs.
func (f extensionFixture) wantOutput(t *testing.T, file, platform, want string, flags ...string) {
	t.Helper()
	_, log, err := f.bazel(f.build(platform, flags)...)
	if err != nil || strings.Contains(log, archivePassword) {
		t.Fatalf("building for %s: %v\n%s", platform, err, log)
	}
	got, err := os.ReadFile(filepath.Join(f.dir, "bazel-bin", file))
	succeed(t, err)
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s for %s (-want +got):\n%s", file, platform, diff)
	}
}

func (f extensionFixture) wantToolchain(t *testing.T, platform, want string, flags ...string) {
	t.Helper()
	f.wantOutput(t, "description.txt", platform, want, flags...)
}

func (f extensionFixture) wantFailure(t *testing.T, platform, want string, flags ...string) {
	t.Helper()
	wantContains(t, f.fail(f.build(platform, flags)...), want)
}

func TestExtension(t *testing.T) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the expectations are those of a Linux amd64 host")
	}
	shared := newWorkspace(t, `bazel_dep(name = "platforms", version = "0.0.10")`)
	shared.write("probe.bzl", probeRule)
	shared.write("BUILD.bazel", probeTargets)
	shared.write("downloader.cfg", "allow 127.0.0.1\nblock *\n")
	shared.run("build", "--nobuild", "//:fetch_modules")

	for _, c := range []struct {
		name string
		test func(extensionFixture, *testing.T)
	}{
		{"download", extensionFixture.testDownload},
		{"archive", extensionFixture.testArchive},
		{"bad archives", extensionFixture.testBadArchives},
		{"other modules", extensionFixture.testOtherModules},
		{"local", extensionFixture.testLocal},
		{"host facts", extensionFixture.testHostFacts},
	} {
		t.Run(c.name, func(t *testing.T) {
			server := &archiveServer{archives: map[string][]byte{}}
			server.Server = httptest.NewServer(server)
			defer server.Close()
			c.test(extensionFixture{&workspace{t: t, dir: shared.dir, rules: shared.rules}, server}, t)
		})
	}
}

func (f extensionFixture) testDownload(t *testing.T) {
	const release = "/graalvm/graalvm-ce-builds/releases/download/jdk-25.0.9/graalvm-community-jdk-25.0.9_"
	tree := func(home, system, cpu string) fstest.MapFS {
		return madeUpGraalVM("graalvm-community-openjdk-25.0.9+7.1/"+home, releaseFile("GraalVM Community", "25.0.9", system, cpu))
	}
	windows := fstest.MapFS{"jdk/release": {Data: []byte("JAVA_VERSION=\"25.0.9\"\r\nOS_NAME=\"Windows\"\r\nOS_ARCH=\"x86_64\"\r\n")}}
	for _, name := range []string{"bin/java.exe", "bin/native-image.cmd", "bin/server/jvm.dll", "lib/svm/bin/native-image.exe"} {
		windows["jdk/"+name] = &fstest.MapFile{}
	}
	f.use(`graalvm.download(version = "25.0.9", mirrors = ["SERVER/{path}"],
		sha256 = {"linux_amd64": %q, "linux_arm64": %q, "macos_arm64": %q, "windows_amd64": %q})`,
		f.server.publish(t, release+"linux-x64_bin.tar.gz", tree("", "Linux", "x86_64")),
		f.server.publish(t, release+"linux-aarch64_bin.tar.gz", tree("", "Linux", "aarch64")),
		f.server.publish(t, release+"macos-aarch64_bin.tar.gz", tree("Contents/Home", "Darwin", "aarch64")),
		f.server.publish(t, release+"windows-x64_bin.zip", windows))

	// Each build fetches its own platform's archive, and the client's last of all.
	f.wantToolchain(t, "linux_arm64", describeUnix("community 25.0.9 linux arm64"))
	f.server.wantRequests(t, release+"linux-aarch64_bin.tar.gz")
	f.wantToolchain(t, "macos_arm64", describeUnix("community 25.0.9 macos arm64"))
	f.server.wantRequests(t, release+"macos-aarch64_bin.tar.gz")
	f.wantToolchain(t, "windows_amd64", "community 25.0.9 windows amd64\nbin/native-image.cmd\n"+
		"bin/java.exe bin/native-image.cmd bin/server/jvm.dll release\nlib/svm/bin/native-image.exe")
	f.server.wantRequests(t, release+"windows-x64_bin.zip")
	f.wantFailure(t, "macos_amd64", "GraalVM 25.0.9 is not built for macos_amd64")
	f.server.wantRequests(t)
	f.wantOutput(t, "builder.txt", "linux_amd64", "native-image\nsvm.jar\n", "--output_groups=builder", "--spawn_strategy=sandboxed")
	f.server.wantRequests(t, release+"linux-x64_bin.tar.gz")

	// A mirror is held to the official checksum.
	const official = "/graalvm-community-jdk-21.0.2_linux-aarch64_bin.tar.gz"
	f.server.publish(t, official, tree("", "Linux", "aarch64"))
	f.use(`graalvm.download(version = "21.0.2", mirrors = ["SERVER/{file}"])`)
	f.wantFailure(t, "linux_arm64", "but wanted a34be691ce68")
	f.server.wantRequests(t, official)

	f.use(`graalvm.download(version = "25")`)
	f.wantFailure(t, "linux_amd64", `graalvm.download: version "25" is not a full JDK version`)
}

func (f extensionFixture) testArchive(t *testing.T) {
	oracle := madeUpGraalVM("", releaseFile("Oracle Corporation", "25", "Linux", "x86_64"))
	mandrel := madeUpGraalVM(`opt/my "jdk"/Contents/Home`, releaseFile("Eclipse Adoptium", "21.0.5", "Darwin", "x86_64"))
	mandrel[`opt/my "jdk"/mandrel.release`] = &fstest.MapFile{Mode: 0o644}
	mandrel["opt/BUILD"] = &fstest.MapFile{Mode: 0o644}
	f.use(`graalvm.archive(platform = "linux_amd64", urls = ["SERVER/private/content"], type = "tar.gz", sha256 = %q)
graalvm.archive(platform = "macos_amd64", urls = ["SERVER/gone.tar.gz", "SERVER/mandrel.tar.gz"], version = "21.0.5", sha256 = %q)`,
		f.server.publish(t, "/private/content", oracle), f.server.publish(t, "/mandrel.tar.gz", mandrel))
	f.write("netrc", "machine 127.0.0.1 login builder password "+archivePassword+"\n")

	f.wantToolchain(t, "linux_amd64", describeUnix("oracle 25.0.0 linux amd64"), "--repo_env=NETRC="+filepath.Join(f.dir, "netrc"))
	f.wantToolchain(t, "macos_amd64", describeUnix("mandrel 21.0.5 macos amd64"))
	f.server.wantRequests(t, "/private/content", "/gone.tar.gz", "/mandrel.tar.gz")
}

func (f extensionFixture) testBadArchives(t *testing.T) {
	release := releaseFile("GraalVM Community", "25.0.2", "Linux", "x86_64")
	plainJDK := madeUpGraalVM("jdk", release)
	delete(plainJDK, "jdk/bin/native-image")
	two := madeUpGraalVM("a", release)
	maps.Copy(two, madeUpGraalVM("b", release))

	for _, c := range []struct {
		tree                 fstest.MapFS
		platform, more, want string
	}{
		{madeUpGraalVM("jdk", release), "linux_amd64", `version = "25.0.1"`, "bad.tar.gz: its version is 25.0.2, but the build needs 25.0.1"},
		{madeUpGraalVM("jdk", release), "linux_amd64", `distribution = "oracle"`, "its distribution is community, but the build needs oracle"},
		{madeUpGraalVM("jdk", release), "linux_arm64", "", "its platform is linux_amd64, but the build needs linux_arm64"},
		{plainJDK, "linux_amd64", "", "it has no bin/native-image"},
		{two, "linux_amd64", "", "it holds several JDKs: a, b"},
		{madeUpGraalVM("1/2/3/4/5", release), "linux_amd64", "", "it holds no JDK"},
	} {
		f.use(`graalvm.archive(platform = %q, urls = ["SERVER/bad.tar.gz"], sha256 = %q, %s)`, c.platform, f.server.publish(t, "/bad.tar.gz", c.tree), c.more)
		f.wantFailure(t, c.platform, c.want)
		f.server.wantRequests(t, "/bad.tar.gz")
	}

	wrong := strings.Repeat("0", 64)
	f.use(`graalvm.archive(platform = "linux_amd64", urls = ["SERVER/bad.tar.gz"], sha256 = %q)`, wrong)
	f.wantFailure(t, "linux_amd64", "but wanted "+wrong)
	f.server.wantRequests(t, "/bad.tar.gz")
}

func (f extensionFixture) testOtherModules(t *testing.T) {
	tag := func(version string) string {
		file := "/" + version + ".tar.gz"
		sum := f.server.publish(t, file, madeUpGraalVM("jdk", releaseFile("GraalVM Community", version, "Linux", "aarch64")))
		return fmt.Sprintf("graalvm.archive(platform = \"linux_arm64\", urls = [%q], sha256 = %q)\n", f.server.URL+file, sum)
	}
	f.write("library/MODULE.bazel", `module(name = "library")
bazel_dep(name = "rules_aot")
graalvm = use_extension("@rules_aot//rules:extensions.bzl", "graalvm")
`+tag("21.0.1"))
	const library = "bazel_dep(name = \"library\")\nlocal_path_override(module_name = \"library\", path = \"library\")\n"

	f.use("%s", library+tag("21.0.3"))
	f.wantToolchain(t, "linux_arm64", describeUnix("community 21.0.3 linux arm64"))
	f.server.wantRequests(t, "/21.0.3.tar.gz")

	// The default stays in force, and the downloader's configuration refuses its URL.
	f.use("%s", library)
	f.wantFailure(t, "linux_arm64", "graalvm-community-jdk-25.0.2_linux-aarch64_bin.tar.gz")
	f.server.wantRequests(t)
}

func (f extensionFixture) testLocal(t *testing.T) {
	release := func(version string) string { return releaseFile("GraalVM Community", version, "Linux", "x86_64") }
	var installed string
	// The sandbox hides the first of these directories.
	for _, parent := range []string{"/tmp", "/var/tmp"} {
		home, err := os.MkdirTemp(parent, "graalvm")
		succeed(t, err)
		defer os.RemoveAll(home)
		installed = home
		succeed(t, os.CopyFS(home, madeUpGraalVM("", release("21.0.4"))))
		f.use(`graalvm.local(path = %q)`, home)
		f.wantToolchain(t, "linux_amd64", describeUnix("community 21.0.4 linux amd64"))

		// An upgrade in place.
		succeed(t, os.WriteFile(filepath.Join(home, "lib/svm/builder/svm.jar"), []byte(home), 0o600))
		f.wantOutput(t, "builder.txt", "linux_amd64", "native-image\n"+home, "--output_groups=builder")
		succeed(t, os.WriteFile(filepath.Join(home, "release"), []byte(release("21.0.5")), 0o600))
		f.wantToolchain(t, "linux_amd64", describeUnix("community 21.0.5 linux amd64"))
	}

	succeed(t, os.CopyFS(filepath.Join(f.dir, "vendor"), madeUpGraalVM("Contents/Home", release("25.0.1"))))
	f.use(`graalvm.local(path = "vendor")`)
	f.wantToolchain(t, "linux_amd64", describeUnix("community 25.0.1 linux amd64"))

	f.use(`graalvm.local()`)
	f.wantToolchain(t, "linux_amd64", describeUnix("community 21.0.5 linux amd64"), "--repo_env=GRAALVM_HOME="+installed)
	f.wantFailure(t, "linux_amd64", "give it a path, or set GRAALVM_HOME", "--repo_env=GRAALVM_HOME=")
	f.wantFailure(t, "linux_amd64", "it has no release file", "--repo_env=GRAALVM_HOME="+f.dir)
	f.wantFailure(t, "linux_amd64", "missing: no such directory", "--repo_env=GRAALVM_HOME=missing")
}

func (f extensionFixture) testHostFacts(t *testing.T) {
	f.use(`use_repo(graalvm, "graalvm_host_cc")`)
	base := strings.TrimSpace(f.run("info", "output_base"))
	tools := t.TempDir()

	wantFacts := func(pattern string, flags ...string) {
		t.Helper()
		f.run(append([]string{"build", "@graalvm_host_cc//:facts.txt"}, flags...)...)
		files, _ := filepath.Glob(filepath.Join(base, "external/*graalvm_host_cc/facts.txt"))
		facts, err := os.ReadFile(strings.Join(files, ""))
		succeed(t, err)
		if ok, _ := path.Match(pattern, string(facts)); !ok {
			t.Errorf("facts with %q: got %q, want %q", flags, facts, pattern)
		}
	}
	install := func(name, compiler, linker string) string {
		t.Helper()
		script := fmt.Sprintf("#!/bin/sh\ncase $* in --version) echo \"$0 (built in $PWD) %s\";; -Wl,--version) echo GNU ld %s;; *) exit 1;; esac\n", compiler, linker)
		succeed(t, os.WriteFile(filepath.Join(tools, name), []byte(script), 0o700))
		return filepath.Join(tools, name)
	}

	// The host's own tools. In these patterns `*` does not match a slash.
	wantFacts("libc: glibc 2.*\ncompiler: *[0-9].[0-9]*\nlinker: *[0-9].[0-9]*\n")

	onlyTools := []string{"--repo_env=CC=", "--repo_env=PATH=" + tools}
	wantFacts("libc: glibc 2.*\ncompiler: unknown\nlinker: unknown\n", onlyTools...)
	install("gcc", "13.1.0", "2.41")
	wantFacts("libc: *\ncompiler: 13.1.0\nlinker: gnu ld 2.41\n", onlyTools...)
	install("gcc", "14.2.0", "2.43")
	wantFacts("libc: *\ncompiler: 14.2.0\nlinker: gnu ld 2.43\n", onlyTools...)
	wantFacts("libc: *\ncompiler: 19.1.7\nlinker: gnu ld 2.44\n", "--repo_env=PATH="+tools, "--repo_env=CC="+install("clang", "19.1.7", "2.44"))
}
