//go:build e2e

package e2e

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rules-aot/rules_aot/pkg/executable"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

const tinyProgram = `
public class Tiny {
  public static void main(String[] args) throws Exception {
    try (var in = Tiny.class.getResourceAsStream("/" + args[0])) {
      System.out.println(new String(in.readAllBytes()) + " on " + System.getProperty("os.arch"));
    }
  }
}
`

// tinyProject is a directory with aot and tiny.jar, which has a main class and a resource.
type tinyProject struct {
	*workspace
	home string
}

func newTinyProject(t *testing.T, home string) tinyProject {
	t.Helper()
	p := tinyProject{&workspace{t: t, dir: t.TempDir()}, home}
	p.env = []string{"GRAALVM_HOME=" + home, "PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "TMPDIR=" + p.dir, "TOKEN=canary-4711"}
	execute(t, checkout(t), os.Environ(), "go", "build", "-o", filepath.Join(p.dir, "aot"), "./tools/aot")
	p.write("Tiny.java", tinyProgram)
	p.write("classes/greeting.txt", "hello")
	p.write("classes/META-INF/MANIFEST.MF", "Main-Class: Tiny\n")
	execute(t, p.dir, nil, filepath.Join(home, "bin/javac"), "-d", "classes", "Tiny.java")
	p.pack(2020)
	return p
}

func (p tinyProject) pack(year int) {
	date := fmt.Sprintf("--date=%d-01-01T00:00:00Z", year)
	execute(p.t, p.dir, nil, filepath.Join(p.home, "bin/java"), "-m", "jdk.jartool/sun.tools.jar.Main", "--create", "--no-manifest", date, "--file=tiny.jar", "-C", "classes", ".")
}

func (p tinyProject) aot(args ...string) *exec.Cmd {
	cmd := exec.Command("./aot", args...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// build compiles the jar, and then takes the image from the cache for a jar with other timestamps.
func (p tinyProject) build(flags ...string) {
	p.t.Helper()
	command := append([]string{"./aot", "build", "tiny.jar"}, flags...)
	output := execute(p.t, p.dir, p.env, append(command, "--log=log")...)
	wantContains(p.t, output, "compile: [2/8] Performing analysis", "compile: [8/8] Creating image", "compile: done")
	image := p.read("tiny")
	if strings.Contains(output+image+p.read("log"), "canary-4711") {
		p.t.Error("the environment reached the output, the image or the log")
	}
	p.pack(2021)
	if err := os.Remove(filepath.Join(p.dir, "tiny")); err != nil {
		p.t.Fatal(err)
	}
	wantContains(p.t, execute(p.t, p.dir, p.env, command...), "compile: cached")
	if p.read("tiny") != image {
		p.t.Error("the cache gave another image")
	}
}

// interrupt presses Ctrl-C once the builder is at work.
func (p tinyProject) interrupt() {
	p.t.Helper()
	cmd := p.aot("build", "tiny.jar")
	pipe, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	var last string
	for lines := bufio.NewScanner(pipe); lines.Scan(); last = lines.Text() {
		if strings.Contains(lines.Text(), "[1/8]") {
			if len(p.builders()) == 0 {
				p.t.Error("found no builder to stop")
			}
			_ = cmd.Process.Signal(os.Interrupt)
		}
	}
	_ = cmd.Wait()
	for i := 0; i < 100 && p.builders() != nil; i++ { // A killed JVM takes a moment to let go of its memory.
		time.Sleep(50 * time.Millisecond)
	}
	if left, _ := filepath.Glob(p.dir + "/.aot*"); last != "error: interrupted" || left != nil || p.builders() != nil {
		p.t.Fatalf("ended with %q, and left the files %v and the processes %v", last, left, p.builders())
	}
}

// builders returns the processes that work in a scratch directory of the project.
func (p tinyProject) builders() (processes []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if dir, _ := os.Readlink(link); strings.HasPrefix(dir, p.dir+"/.aot") {
			processes = append(processes, link)
		}
	}
	return processes
}

func TestBuildNatively(t *testing.T) {
	p := newTinyProject(t, os.Getenv("GRAALVM_HOME"))
	p.interrupt()
	p.build()
	wantContains(t, execute(t, p.dir, nil, "./tiny", "greeting.txt"), "hello on ")
}

func TestBuildDownloadsThePinFromAMirror(t *testing.T) {
	pinned, err := repository.Locator{MavenRepository: repository.LocalMavenRepository()}.Open(t.Context())
	if err != nil {
		t.Skip(err)
	}
	p := newTinyProject(t, os.Getenv("GRAALVM_HOME"))
	// The doctor uses no network, so it can show that this aot has nowhere to download from.
	before, _ := p.aot("doctor").Output()
	wantContains(t, string(before), "error    Metadata repository")

	mirror := http.NewServeMux()
	mirror.HandleFunc("/"+repository.DefaultRelease().Path(), func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, pinned.Contents().Path) })
	server := httptest.NewServer(mirror)
	defer server.Close()
	p.env = append(p.env, "AOT_REPOSITORY_MIRROR="+server.URL)
	// The wrong main class ends the build before its compile.
	output, _ := p.aot("build", "tiny.jar", "--coordinates=tiny.jar=g:tiny:1", "--main-class=Absent").CombinedOutput()
	wantContains(t, string(output), "download: done", "main-class-missing")
	wantContains(t, execute(t, p.dir, p.env, "./aot", "doctor", "--offline"), "ok       Metadata repository", "ok       C toolchain", "ok       GraalVM")
}

func TestBuildForArm64(t *testing.T) {
	tools := pinnedTools(t)
	p := newTinyProject(t, tools["AMD64_GRAALVM_HOME"])
	p.build("--target=linux-arm64", "--target-graalvm="+tools["ARM64_GRAALVM_HOME"],
		"--cc="+tools["ARM64_CC"], "--objcopy="+tools["ARM64_OBJCOPY"], "--zlib="+tools["ARM64_LIBZ"], "--emulator="+tools["QEMU_AARCH64"])
	if info, err := executable.Inspect(filepath.Join(p.dir, "tiny")); err != nil || info.Architecture != "arm64" {
		t.Fatalf("got %+v, %v", info, err)
	}
	wantContains(t, execute(t, p.dir, nil, tools["QEMU_AARCH64"], "-L", tools["ARM64_SYSROOT"], "tiny", "greeting.txt"), "hello on aarch64")
}
