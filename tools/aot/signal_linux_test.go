package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

// slowDriver tells the process ID of a child that ignores signals, and waits. With $QUICK it builds.
const slowDriver = `#!/bin/sh
if [ -z "$QUICK" ]; then
  trap '' INT TERM HUP
  (while kill -0 $$; do sleep 0.1; done) & echo "builder $!"; wait
fi
echo new >.aot/out/image
echo '{}' >.aot/out/build-artifacts.json
`

func TestSignalStopsTheBuilderAndLeavesNothing(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		dir := jartest.Dir(t, jartest.Files{
			"jdk/release": `JAVA_VERSION="25"`, "jdk/bin/native-image": slowDriver, "bin/cc": "#!/bin/sh\necho '#define __GLIBC__ 2'",
			"app.jar":   jartest.Zip(jartest.Files{"META-INF/MANIFEST.MF": "Main-Class: a.Main\n"}.With(mainOf("a.Main"))),
			"out/image": "old", "tmp/.keep": "",
		})
		_, _ = os.Chmod(dir+"/jdk/bin/native-image", 0o755), os.Chmod(dir+"/bin/cc", 0o755)
		command := func(env ...string) *exec.Cmd {
			cmd := exec.Command("aot", "build", "app.jar", "--out=out/image", "--graalvm=jdk", "--cc=bin/cc", "--cc-env=QUICK", "--cache-dir=cache", "--verbose")
			cmd.Dir, cmd.Env = dir, append(env, "TMPDIR="+dir+"/tmp")
			return cmd
		}
		cmd := command()
		pipe, _ := cmd.StderrPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var builder, last string
		for lines := bufio.NewScanner(pipe); lines.Scan(); last = lines.Text() {
			if id, found := strings.CutPrefix(lines.Text(), "builder "); found {
				builder = id
				_ = cmd.Process.Signal(signal)
			}
		}
		_ = cmd.Wait()
		if builder == "" || !ends(builder) {
			t.Fatalf("%v: the builder %q still runs, or never did: %s", signal, builder, last)
		}
		if image, _ := os.ReadFile(dir + "/out/image"); string(image) != "old" {
			t.Errorf("%v: the image is %q", signal, image)
		}
		if signal == syscall.SIGKILL { // The next build clears up.
			if output, err := command("QUICK=1").CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		} else if locks, _ := filepath.Glob(dir + "/cache/results/*.*"); last != "error: interrupted" || locks != nil {
			t.Errorf("%v: ended with %q and left %v", signal, last, locks)
		}
		if left, _ := filepath.Glob(dir + "/[ot]*/*"); !slices.Equal(left, []string{dir + "/out/image", dir + "/tmp/.keep"}) {
			t.Errorf("%v: left %v", signal, left)
		}
	}
}

func mainOf(name string) jartest.Class {
	return jartest.Class{Name: name, Methods: []jartest.Member{{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: jartest.Public | jartest.Static}}}
}

// ends waits for a process to be gone, or to be a zombie that nobody collects.
func ends(pid string) bool {
	for range 500 {
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(stat), ") Z ") {
			return true
		}
		time.Sleep(20 * time.Millisecond)
	}
	return false
}
