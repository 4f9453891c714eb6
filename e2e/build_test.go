//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/executable"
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

// buildTiny runs aot build on a jar with a main class and a resource, and returns its directory.
func buildTiny(t *testing.T, home string, flags ...string) string {
	t.Helper()
	w := &workspace{t: t, dir: t.TempDir()}
	aot := filepath.Join(w.dir, "aot")
	execute(t, checkout(t), os.Environ(), "go", "build", "-o", aot, "./tools/aot")
	w.write("Tiny.java", tinyProgram)
	w.write("classes/greeting.txt", "hello")
	w.write("classes/META-INF/MANIFEST.MF", "Main-Class: Tiny\n")
	execute(t, w.dir, nil, filepath.Join(home, "bin/javac"), "-d", "classes", "Tiny.java")
	execute(t, w.dir, nil, filepath.Join(home, "bin/java"), "-m", "jdk.jartool/sun.tools.jar.Main", "-cMf", "tiny.jar", "-C", "classes", ".")
	env := []string{"GRAALVM_HOME=" + home, "PATH=" + os.Getenv("PATH")}
	execute(t, w.dir, env, append([]string{aot, "build", "tiny.jar", "--out", "tiny"}, flags...)...)
	return w.dir
}

func TestBuildNatively(t *testing.T) {
	dir := buildTiny(t, os.Getenv("GRAALVM_HOME"))
	wantContains(t, execute(t, dir, nil, "./tiny", "greeting.txt"), "hello on ")
}

func TestBuildForArm64(t *testing.T) {
	tools := pinnedTools(t)
	dir := buildTiny(t, tools["AMD64_GRAALVM_HOME"], "--target=linux-arm64", "--target-graalvm="+tools["ARM64_GRAALVM_HOME"],
		"--cc="+tools["ARM64_CC"], "--objcopy="+tools["ARM64_OBJCOPY"], "--zlib="+tools["ARM64_LIBZ"], "--emulator="+tools["QEMU_AARCH64"])
	if info, err := executable.Inspect(filepath.Join(dir, "tiny")); err != nil || info.Architecture != "arm64" {
		t.Fatalf("got %+v, %v", info, err)
	}
	wantContains(t, execute(t, dir, nil, tools["QEMU_AARCH64"], "-L", tools["ARM64_SYSROOT"], "tiny", "greeting.txt"), "hello on aarch64")
}
