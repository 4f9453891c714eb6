//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

var forArm64 = []string{"--config=cross", "--config=emulator", "--output_groups=+report", "--platforms=@rules_aot//platforms:linux_arm64"}

// usePinnedTools gives the workspace the configurations of devenv/cross, and returns its settings.
func (w *workspace) usePinnedTools() map[string]string {
	w.t.Helper()
	tools := pinnedTools(w.t)
	w.write(".bazelrc", w.read(".bazelrc")+"import "+tools["CROSS_BAZELRC"]+"\n")
	return tools
}

func crossExample(t *testing.T, name string) (*workspace, map[string]string) {
	w := example(t, copyCheckout(t), name)
	t.Cleanup(func() { w.run("clean", "--expunge") })
	return w, w.usePinnedTools()
}

// isolated runs a script in a network with loopback alone. It ends with all that it started.
func isolated(w *workspace, tools map[string]string, script string) string {
	const prelude = `ip link set lo up
await() { until grep -qs "$1" "$2"; do sleep 0.2; done; }
`
	env := []string{"PATH=" + os.Getenv("PATH"), "ARM=" + tools["QEMU_AARCH64"] + " -L " + tools["ARM64_SYSROOT"], "SCRATCH=" + w.t.TempDir()}
	return execute(w.t, w.dir, env, "timeout", "-sKILL", "120", "unshare", "-rnpf", "--kill-child", "sh", "-ec", prelude+script)
}

func TestCrossSpringBoot(t *testing.T) {
	w, tools := crossExample(t, "spring-boot")
	w.run(append([]string{"build", "//:server"}, forArm64...)...)
	t.Log(w.read("bazel-bin/server.report/build-output.json"))
	wantContains(t, w.read("bazel-bin/server.report/executable.json"), `"architecture": "arm64"`)
	wantContains(t, isolated(w, tools, `$ARM bazel-bin/server --server.address=127.0.0.1 >$SCRATCH/log 2>&1 &
await 'Started App' $SCRATCH/log
curl -fsS -H 'Content-Type: application/json' -d '{"lines":[{"product":"tea","quantity":10,"cents":300}]}' 127.0.0.1:8080/quotes`),
		`{"products":["tea"],"cents":2400}`)
}

func TestCrossDubbo(t *testing.T) {
	w, tools := crossExample(t, "dubbo")
	w.run("build", "//:provider")
	execute(t, w.dir, nil, "/bin/cp", "bazel-bin/provider", "provider.amd64")
	w.run(append([]string{"build", "//:consumer"}, forArm64...)...)
	wantContains(t, w.read("bazel-bin/consumer.report/executable.json"), `"architecture": "arm64"`)
	wantContains(t, isolated(w, tools, `./provider.amd64 -Duser.home=$SCRATCH >$SCRATCH/log 2>&1 &
await 'Started Provider' $SCRATCH/log
$ARM bazel-bin/consumer -Duser.home=$SCRATCH`),
		"> Order[customer=a, items=[2 tea, 1 cup], total=11.45, status=PLACED]",
		"> example.api.OutOfStockException: no coffee left")
}

func TestCrossLinking(t *testing.T) {
	w := imageWorkspace(t, "linking")
	w.usePinnedTools()

	t.Run("static", func(t *testing.T) {
		wantContains(t, w.fail("build", "--config=pinned", "//:static"), "[wrong-libc]", "musl")
		w.run("build", "--config=musl", "//:static")
		root := t.TempDir()
		execute(t, w.dir, nil, "/bin/cp", "bazel-bin/static", root)
		wantContains(t, execute(t, root, nil, "unshare", "-r", "--root=.", "/static"), "crc 3904355907")
	})
	t.Run("mostly_static", func(t *testing.T) {
		w.run("build", "--config=pinned", "--output_groups=+report", "//:mostly_static")
		wantContains(t, execute(t, w.dir, nil, "bazel-bin/mostly_static"), "crc 3904355907")
		wantContains(t, w.read("bazel-bin/mostly_static.log"), "-Wl,-Bstatic -lz")
	})
}

// TestCrossAnalysis sees which toolchains each request gets. It compiles no image.
func TestCrossAnalysis(t *testing.T) {
	w := imageWorkspace(t, "platforms")
	w.usePinnedTools()
	w.write("lib.jar", jartest.Zip(jartest.Files{}))
	const (
		arm64     = "--platforms=@rules_aot//platforms:linux_arm64"
		amd64     = "--platforms=@rules_aot//platforms:linux_amd64"
		armWorker = "--extra_execution_platforms=@rules_aot//platforms:linux_amd64,@rules_aot//platforms:linux_arm64"
		armCC     = "--extra_toolchains=//:arm64_on_arm64,//:amd64_on_arm64"
	)
	actions := func(mnemonic, target string, flags ...string) string {
		return w.run(append([]string{"aquery", "--config=cross", "--include_param_files", `mnemonic("` + mnemonic + `", deps(` + target + "))"}, flags...)...)
	}
	wantWithout := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if strings.Contains(text, part) {
				t.Errorf("unwanted %q", part)
			}
		}
	}

	several := actions("NativeImage.*", "//:both + //:again", "--config=emulator")
	for mnemonic, want := range map[string]int{"Spring": 2, "Dubbo": 2, "Merge": 2, "Compile": 3, "ProbeBuild": 1, "ProbeRun": 1} {
		if got := strings.Count(several, "Mnemonic: NativeImage"+mnemonic+"\n"); got != want {
			t.Errorf("%d %s actions for two applications on three platforms in all, want %d", got, mnemonic, want)
		}
	}
	wantContains(t, several, "both_linux_amd64/both", "both_linux_arm64/both", "--target=linux-arm64", "--march=armv8-a", "--march=x86-64-v2")
	wantWithout(several, "graalvm_linux_arm64/home/bin/java", "graalvm_linux_arm64/home/lib/modules")

	// Probes that cannot run, or are for another GraalVM.
	wantContains(t, w.fail("build", "--config=cross", arm64, "//:app"), "must run the builder's C probes", "an emulator")
	// The check would race the compile to report the empty jar.
	stale := w.fail("build", "--config=cross", arm64, "--extra_toolchains=//:stale_probes", "--norun_validations", "//:app")
	wantContains(t, stale, "[unusable-probes]", "for GraalVM 21.0.2")
	wantContains(t, w.fail("build", "--platforms=//:mac", "//:app"), "no GraalVM can build for", "--extra_execution_platforms")
	wantContains(t, w.fail("build", "--config=cross", arm64, "--@rules_aot//rules:cross=false", "//:app"), "no GraalVM can build for")

	// With a worker of the target's CPU, it runs the probes; with the flag, the builder too.
	wantContains(t, actions("NativeImageProbeRun", "//:app", arm64, armWorker, armCC), "Execution platform: @@rules_aot~//platforms:linux_arm64")
	forced := actions("NativeImageCompile", "//:app", arm64, armWorker, armCC, "--@rules_aot//rules:cross=false")
	wantContains(t, forced, "Execution platform: @@rules_aot~//platforms:linux_arm64", "graalvm_linux_arm64/home/bin/native-image")
	wantWithout(forced, "graalvm_linux_amd64", "--target=")

	// The Go SDK of an arm64 builder is only analysed, so the one for amd64 stands in.
	reverse := actions("NativeImageCompile", "//:app", amd64, armCC, "--extra_execution_platforms=@rules_aot//platforms:linux_arm64",
		"--override_repository=rules_go~~go_sdk~rules_aot__download_0_linux_arm64="+filepath.Join(os.Getenv("GRAALVM_HOME"), "../../bazel/go_sdk"))
	wantContains(t, reverse, "graalvm_linux_arm64/home/bin/native-image", "--target=linux-amd64", "graalvm_linux_amd64/home/lib/static/linux-amd64/glibc/libjava.a")

	// The tools are those of the worker, not of the host.
	fromMac := actions("NativeImage(Compile|Spring)", "//:app", "--host_platform=//:mac", arm64, armWorker, armCC, "--@rules_aot//rules:cross=false")
	wantContains(t, fromMac, "graalvm_linux_arm64/home/bin/native-image", "graalvm_linux_arm64/home/bin/java")
	wantWithout(fromMac, "graalvm_macos")

	// Results that were stored take the emulator's place.
	w.run("build", "--config=cross", "--config=emulator", arm64, "@rules_aot//rules:c_probes")
	if err := os.CopyFS(filepath.Join(w.dir, "stored"), os.DirFS(filepath.Join(w.dir, "bazel-bin/external/rules_aot~/rules/c_probes"))); err != nil {
		t.Fatal(err)
	}
	stored := actions("NativeImage.*", "//:app", arm64, "--extra_toolchains=//:stored_probes")
	wantContains(t, stored, "--probes=stored", "stored/PosixDirectives.cap")
	wantWithout(stored, "NativeImageProbe")
}
