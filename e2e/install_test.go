//go:build e2e

package e2e

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

// These tests follow docs/getting-started.md in an empty directory, with the files that it shows.

const (
	modulePath = "github.com/rules-aot/rules_aot"
	projectURL = "https://" + modulePath
	greeting   = "Hello from a native executable"
)

// notForUsers are parts of the names of dependencies that building an image must not need, as Bazel spells them.
var notForUsers = []string{"go_cmp", "go_internal", "containerregistry"}

// codeBlock returns the Markdown's code block that starts with the given text.
func codeBlock(t *testing.T, markdown, start string) string {
	t.Helper()
	block := regexp.MustCompile("(?s)```\\w+\n(" + regexp.QuoteMeta(start) + ".*?)```").FindStringSubmatch(markdown)
	if block == nil {
		t.Fatalf("no code block starts with %q", start)
	}
	return block[1]
}

// newcomer is an empty directory, and a git repository of this checkout with the tag v0.1.0.
type newcomer struct {
	*workspace
	guide string
}

func newNewcomer(t *testing.T) newcomer {
	t.Helper()
	n := newcomer{
		workspace: &workspace{t: t, dir: t.TempDir(), rules: copyCheckout(t)},
		guide:     (&workspace{t: t, dir: checkout(t)}).read("docs/getting-started.md"),
	}
	n.git("init", "-q")
	n.git("add", ".")
	n.git("-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Release")
	n.git("tag", "v0.1.0")
	n.write("Hello.java", codeBlock(t, n.guide, "// Hello.java"))
	return n
}

func (n newcomer) git(args ...string) string {
	n.t.Helper()
	return strings.TrimSpace(execute(n.t, n.rules, nil, append([]string{"git"}, args...)...))
}

func wantOnlyUsersDependencies(t *testing.T, listing string) {
	t.Helper()
	wantContains(t, listing, "protobuf")
	for _, name := range notForUsers {
		if strings.Contains(strings.ReplaceAll(listing, "-", "_"), name) {
			t.Errorf("users inherit %s:\n%s", name, listing)
		}
	}
}

// useGo sets up a Go with an empty module cache, which takes rules_aot from the git repository and
// the other modules from this machine's cache. It returns the directory that go install writes to.
func (n newcomer) useGo() string {
	n.t.Helper()
	execute(n.t, n.rules, os.Environ(), "go", "mod", "download")
	downloads := strings.TrimSpace(execute(n.t, n.dir, os.Environ(), "go", "env", "GOMODCACHE")) + "/cache/download"
	bin := n.t.TempDir()
	n.env = append(os.Environ(),
		"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+n.rules+".insteadOf", "GIT_CONFIG_VALUE_0="+projectURL,
		"GOPRIVATE="+modulePath, "GOPROXY=file://"+downloads, "GOSUMDB=off", "GOMODCACHE="+n.t.TempDir(), "GOBIN="+bin,
		// As in the release, so that Go's build cache serves both.
		"CGO_ENABLED=0", "GOFLAGS="+os.Getenv("GOFLAGS")+" -trimpath -modcacherw",
		"AOT_CACHE_DIR="+n.t.TempDir(), "PATH="+bin+":"+os.Getenv("GRAALVM_HOME")+"/bin:"+os.Getenv("PATH"),
	)
	return bin
}

// follow runs the guide's commands that start with the given text.
func (n newcomer) follow(start string) string {
	n.t.Helper()
	return execute(n.t, n.dir, n.env, "sh", "-ec", codeBlock(n.t, n.guide, start))
}

func readBuildInfo(t *testing.T, file string) *debug.BuildInfo {
	t.Helper()
	info, err := buildinfo.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return info
}

// release runs make release, and returns the directory that it fills.
func (n newcomer) release() *workspace {
	n.t.Helper()
	execute(n.t, n.rules, os.Environ(), "make", "release")
	return &workspace{t: n.t, dir: filepath.Join(n.rules, "dist", "0.1.0")}
}

func TestInstallRelease(t *testing.T) {
	n := newNewcomer(t)
	dist := n.release()
	wantContains(t, execute(t, dist.dir, nil, "sha256sum", "--check", "SHA256SUMS"), "rules_aot-v0.1.0.tar.gz: OK")
	wantContains(t, dist.read("LICENSES.txt"), "==== Go\n", "==== github.com/spf13/cobra\n")

	for _, platform := range []string{"linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64", "windows-amd64.exe"} {
		info := readBuildInfo(t, filepath.Join(dist.dir, "aot-v0.1.0-"+platform)).String()
		system, cpu, _ := strings.Cut(strings.TrimSuffix(platform, ".exe"), "-")
		wantContains(t, info, "GOOS="+system, "GOARCH="+cpu, "CGO_ENABLED=0")
		wantOnlyUsersDependencies(t, info)
	}
	wantContains(t, execute(t, dist.dir, nil, fmt.Sprintf("./aot-v0.1.0-%s-%s", runtime.GOOS, runtime.GOARCH), "--version"), "version v0.1.0")

	unpack := func(name string) string {
		return execute(t, dist.dir, os.Environ(), "tar", "-xzOf", "rules_aot-v0.1.0.tar.gz", "rules_aot-0.1.0/"+name)
	}
	wantContains(t, unpack("MODULE.bazel"), "name = \"rules_aot\",\n    version = \"0.1.0\",")
	wantContains(t, unpack("rules/private/tools/LICENSES.txt"), "==== Go\n", "==== github.com/google/go-containerregistry\n")
	wantContains(t, unpack(".bcr/metadata.template.json"), projectURL)
	testModule := regexp.MustCompile(`module_path: (.*)`).FindStringSubmatch(unpack(".bcr/presubmit.yml"))[1]
	wantContains(t, unpack(testModule+"/MODULE.bazel"), "local_path_override")
	// The registry's entry must name the archive and its folder as the notes do.
	source := strings.NewReplacer("{OWNER}", "rules-aot", "{REPO}", "rules_aot", "{TAG}", "v0.1.0", "{VERSION}", "0.1.0").Replace(unpack(".bcr/source.template.json"))
	for _, field := range []string{"strip_prefix", "url"} {
		wantContains(t, dist.read("notes.md"), regexp.MustCompile(`"` + field + `": (".*")`).FindStringSubmatch(source)[1])
	}

	sums := dist.read("SHA256SUMS")
	(&workspace{t: t, dir: n.rules}).write("tools/aot/main.go", "not committed")
	if again := n.release().read("SHA256SUMS"); again != sums {
		t.Errorf("the same commit gave\n%sand then\n%s", sums, again)
	}
}

func TestInstallReleaseRefusesABadVersion(t *testing.T) {
	for _, version := range []string{"1.2", "../1.2.3", "1.2.3-a b", `1.2.3-"`} {
		dir := t.TempDir()
		output, err := exec.Command("../tools/release.sh", dir, version).CombinedOutput()
		if left, _ := os.ReadDir(dir); err == nil || len(left) > 0 {
			t.Errorf("%s: got %v, and the files %v", version, err, left)
		}
		wantContains(t, string(output), "'"+version+"' is no version")
	}
}

func TestInstallCommand(t *testing.T) {
	n := newNewcomer(t)
	aot := filepath.Join(n.useGo(), "aot")
	n.follow("go install")
	wantContains(t, execute(t, n.dir, nil, aot, "--version"), "version v0.1.0")
	wantOnlyUsersDependencies(t, readBuildInfo(t, aot).String())
	n.follow("javac")
	wantContains(t, n.follow("aot build"), greeting)
}

func TestInstallLibrary(t *testing.T) {
	n := newNewcomer(t)
	n.useGo()
	n.follow("javac")
	n.write("main.go", codeBlock(t, n.guide, "// main.go"))
	wantContains(t, n.follow("go mod init"), "built hello", greeting)
	wantOnlyUsersDependencies(t, n.read("go.mod"))
}
