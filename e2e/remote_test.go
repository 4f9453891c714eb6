//go:build e2e && linux

package e2e

import (
	"debug/elf"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

// TestRemoteExecution shares one server, so that each image is compiled once. Every subtest also runs alone.
func TestRemoteExecution(t *testing.T) {
	server := startRemoteServer(t)
	hello := server.newClient(t, "hello")
	for _, test := range []struct {
		name string
		run  func(*testing.T, *client)
	}{
		{"bare_worker", testBareWorker},
		{"hello", testRemoteExample},
		{"glibc", testOldestGlibc},
		{"second_client", testSecondClient},
		{"changes", testChanges},
		{"killed_worker", testKilledWorker},
		{"cross", testRemoteCross},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, hello.in(t)) })
	}
	hello.succeed("shutdown")
	for _, name := range []string{"spring-boot", "dubbo"} {
		t.Run(name, func(t *testing.T) { testRemoteExample(t, server.newClient(t, name)) })
	}
}

// wantRunners checks that the build had actions, and that these runners ran them all.
func wantRunners(t *testing.T, run *invocation, allowed ...string) {
	t.Helper()
	runners := slices.Sorted(maps.Keys(run.runners(t)))
	if len(runners) == 0 || slices.ContainsFunc(runners, func(runner string) bool { return !slices.Contains(allowed, runner) }) {
		t.Errorf("the runners are %q, want only %q", runners, allowed)
	}
}

func wantRemote(t *testing.T, run *invocation) {
	t.Helper()
	wantRunners(t, run, "remote", "remote cache hit")
}

// testBareWorker sees that what the other tests build, they build from declared inputs.
func testBareWorker(t *testing.T, c *client) {
	wantRemote(t, c.succeed("build", "--noremote_accept_cached", "//:survey"))
	if got, want := c.read("bazel-bin/survey.txt"), "program sh\nfile MODULE.bazel\nnetwork lo\n"; got != want {
		t.Errorf("the worker has:\n%swant:\n%s", got, want)
	}

	// The survey does find such things where they are.
	if err := os.Remove(filepath.Join(c.dir, "bazel-bin/survey.txt")); err != nil {
		t.Fatal(err)
	}
	c.succeed("build", "--spawn_strategy=local", "--noremote_accept_cached",
		"--action_env=PATH=/bin:/usr/bin:"+os.Getenv("GRAALVM_HOME")+"/bin", "//:survey")
	wantContains(t, c.read("bazel-bin/survey.txt"), "program java\n", "program cc\n", "program ld\n", "file BUILD.bazel\n", "file stdio.h\n", "file crt1.o\n")
}

func testRemoteExample(t *testing.T, c *client) {
	wantRemote(t, c.succeed("test", "--test_output=errors", "//..."))
	// The tests again, on the downloaded files. This sandbox gives them loopback alone, as the worker does.
	wantRunners(t, c.succeed("test", "--test_output=errors", "--nocache_test_results", "--strategy=TestRunner=linux-sandbox", "//..."), "linux-sandbox")
}

func openExecutable(t *testing.T, path string) *elf.File {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

// wantGlibc checks the symbols of hello against a sysroot's version, and against hello's report.
func wantGlibc(t *testing.T, c *client, sysroot string) {
	t.Helper()
	symbols, err := openExecutable(t, filepath.Join(c.dir, "bazel-bin/hello")).ImportedSymbols()
	if err != nil {
		t.Fatal(err)
	}
	var versions []string
	for _, symbol := range symbols {
		if version, ok := strings.CutPrefix(symbol.Version, "GLIBC_"); ok {
			versions = append(versions, version)
			if maven.CompareVersions(version, sysroot) > 0 {
				t.Errorf("%s needs glibc %s, and the sysroot has %s", symbol.Name, version, sysroot)
			}
		}
	}
	if len(versions) == 0 {
		t.Fatal("hello has no symbol of glibc")
	}
	wantContains(t, c.read("bazel-bin/hello.report/executable.json"), `"minimumGlibc": "`+slices.MaxFunc(versions, maven.CompareVersions)+`"`)
}

func testOldestGlibc(t *testing.T, c *client) {
	c.succeed("build", "--output_groups=+report", "//:hello")
	wantGlibc(t, c, pinnedTools(t)["AMD64_GLIBC"])
}

func testRemoteCross(t *testing.T, c *client) {
	tools := pinnedTools(t)
	wantRemote(t, c.succeed("build", append([]string{"--output_groups=+report", "//:hello"}, forArm64...)...))
	if machine := openExecutable(t, filepath.Join(c.dir, "bazel-bin/hello")).Machine; machine != elf.EM_AARCH64 {
		t.Fatalf("hello is for %v", machine)
	}
	wantGlibc(t, c, tools["ARM64_GLIBC"])
	output := execute(t, c.dir, []string{"GREETER=English"}, tools["QEMU_AARCH64"], "-L", tools["ARM64_SYSROOT"], "bazel-bin/hello", "world")
	wantContains(t, output, "reflection: Hello, world!")
}

func testSecondClient(t *testing.T, first *client) {
	first.succeed("build", "//...")

	second := first.server.newClient(t, "hello")
	// In this namespace the client is another user, who can still read the tools.
	second.startup = append([]string{"unshare", "--map-user=65534", "--map-group=65534"}, second.startup...)
	second.env = []string{
		"USER=nobody", "LOGNAME=nobody", "LANG=tr_TR.ISO-8859-9", "LC_ALL=POSIX", "TZ=Pacific/Chatham",
		"MAVEN_OPTS=-Duser.home=" + os.Getenv("HOME") + " " + os.Getenv("MAVEN_OPTS"),
	}
	wantRunners(t, second.succeed("build", "--experimental_remote_require_cached", "//..."), "remote cache hit")
	if first.read("bazel-bin/hello") != second.read("bazel-bin/hello") {
		t.Error("the clients have different executables")
	}
}

// patchedGraalVM is the pinned GraalVM's repository with the same name, version and JDK, and one other file.
func patchedGraalVM(t *testing.T) string {
	t.Helper()
	patched := workspace{t: t, dir: t.TempDir()}
	execute(t, patched.dir, nil, "/bin/cp", "-Rs", filepath.Dir(pinnedTools(t)["AMD64_GRAALVM_HOME"])+"/.", ".")
	const name = "home/lib/svm/builder.json"
	content := patched.read(name)
	if err := os.Remove(filepath.Join(patched.dir, name)); err != nil { // It is a link to the original.
		t.Fatal(err)
	}
	patched.write(name, content+"\n")
	return "--override_repository=rules_aot~~graalvm~graalvm_linux_amd64=" + patched.dir
}

func testChanges(t *testing.T, hello *client) {
	const target = "//:hello"
	manifest := func(c *client) string {
		c.succeed("build", "--output_groups=manifest", target)
		return c.read("bazel-bin/hello.manifest.pb")
	}
	change := func(name string, recompiles bool, apply func(*client) (args []string)) {
		t.Run(name, func(t *testing.T) {
			c := hello.in(t)
			c.succeed("build", target)
			if got := c.compiles(append(apply(c), target)...); got != recompiles {
				t.Errorf("recompiled: %t, want %t", got, recompiles)
			}
		})
	}
	change("test", false, func(c *client) []string {
		c.edit("src/test/java/example/HelloTest.java", "everyHintTakesEffect", "renamed")
		return []string{"//:hello_test"}
	})
	change("march", true, func(c *client) []string {
		c.edit("BUILD.bazel", `name = "hello",`, `name = "hello", march = "x86-64-v2",`)
		return nil
	})
	change("hint", true, func(c *client) []string {
		before := manifest(c)
		c.edit("BUILD.bazel", `reflection = [`, `reflection = ["example.Hello", `)
		if manifest(c) == before {
			c.t.Fatal("the hint did not change the manifest")
		}
		return nil
	})
	change("graalvm", true, func(c *client) []string { return []string{patchedGraalVM(c.t)} })
	change("sysroot", true, func(*client) []string { return []string{"--config=other_sysroot"} })
}

func testKilledWorker(t *testing.T, c *client) {
	c.succeed("build", "//:app")
	run, b := c.untilBuilder("--remote_retries=0", "//:victim")
	if b == nil {
		t.Fatal("no builder ran")
	}
	c.server.kill()
	b.wantGone(t)
	<-run.done
	c.server.start()
	if run.err == nil {
		t.Error("the build succeeded without its worker")
	}
	c.wantNoOutput("victim")

	// The cache has survived, and holds what was finished and no more.
	c.succeed("clean")
	wantRunners(t, c.succeed("build", "--experimental_remote_require_cached", "--output_groups=manifest", "//:victim"), "remote cache hit")
	if !c.compiles("//:victim") {
		t.Error("the cache has a result for the killed compile")
	}
}
