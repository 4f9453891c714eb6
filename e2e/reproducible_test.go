//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/executable"
)

// loggedSpawn is an action as Bazel's execution log has it.
type loggedSpawn struct {
	Mnemonic, TargetLabel string
	CacheHit              bool
	CommandArgs           []string
	EnvironmentVariables  []struct{ Name, Value string }
	Inputs                []struct {
		Path   string
		Digest struct{ Hash string }
	}
}

// cleanBuild builds a fresh copy of an example, with more attributes on its images, and takes
// neither its Java nor any of our actions from a cache. It returns the compiles by label.
func cleanBuild(t *testing.T, name, place, attributes string, env ...string) (*workspace, map[string]loggedSpawn) {
	t.Helper()
	root := filepath.Join(t.TempDir(), place)
	succeed(t, os.MkdirAll(filepath.Dir(root), 0o755), os.Rename(copyCheckout(t), root))
	w := example(t, root, name)
	w.env = env
	t.Cleanup(func() { w.run("clean", "--expunge") })
	w.write("BUILD.bazel", strings.ReplaceAll(w.read("BUILD.bazel"), "\nnative_image(\n", "\nnative_image(\n    "+attributes+",\n"))
	images := strings.Fields(w.run("query", `kind("^native_image rule", //:all)`))
	_, messages, _ := w.bazel(append([]string{
		"build", "--keep_going", "--execution_log_json_file=spawns.json", "--modify_execution_info=NativeImage.*=+no-cache,Javac=+no-cache",
	}, images...)...)
	w.run("shutdown")
	t.Log(messages)

	compiles := map[string]loggedSpawn{}
	for log := json.NewDecoder(strings.NewReader(w.read("spawns.json"))); log.More(); {
		var spawn loggedSpawn
		succeed(t, log.Decode(&spawn))
		if strings.HasPrefix(spawn.Mnemonic, "NativeImage") && spawn.CacheHit {
			t.Errorf("%s of %s came from a cache", spawn.Mnemonic, spawn.TargetLabel)
		}
		if spawn.Mnemonic == "NativeImageCompile" {
			compiles[spawn.TargetLabel] = spawn
		}
	}
	return w, compiles
}

// twoCleanBuilds checks that the compiles have the same arguments, environment and input digests in
// two directories. The arguments are in a param file, which is one of the inputs.
func twoCleanBuilds(t *testing.T, name, attributes string, images int) (first, second *workspace) {
	t.Helper()
	first, a := cleanBuild(t, name, "a", attributes, "TZ=UTC", "LC_ALL=C")
	second, b := cleanBuild(t, name, "a/much/longer/directory", attributes, "TZ=Pacific/Chatham", "LC_ALL=C.UTF-8")
	if len(a) != images {
		t.Fatalf("the log has %d compiles, want %d", len(a), images)
	}
	for _, spawn := range a {
		var hashed strings.Builder
		for _, input := range spawn.Inputs {
			if input.Digest.Hash != "" {
				hashed.WriteString(filepath.Base(input.Path) + "\n")
			}
		}
		wantContains(t, hashed.String(), "-0.params\n", ".manifest.pb\n", "spring-aot.jar\n", "native-image\n")
	}
	if diff := cmp.Diff(a, b); diff != "" {
		t.Errorf("the compiles differ:\n%s", diff)
	}
	return first, second
}

// TestReproducibleInputs needs no builder: --dry-run ends each compile once Bazel has started it.
func TestReproducibleInputs(t *testing.T) {
	for name, images := range map[string]int{"hello": 1, "spring-boot": 1, "dubbo": 2} {
		t.Run(name, func(t *testing.T) { twoCleanBuilds(t, name, `extra_args = ["--dry-run"]`, images) })
	}
}

// TestReproducibleExecutable sees that the executables are equal, or the report says where they differ.
func TestReproducibleExecutable(t *testing.T) {
	first, second := twoCleanBuilds(t, "hello", `optimization_mode = "b"`, 1)
	const hello = "bazel-bin/hello"
	result, err := executable.Compare(t.Context(), filepath.Join(first.dir, hello), filepath.Join(second.dir, hello))
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v", result)
	if equal := first.read(hello) == second.read(hello); result.Equal != equal || equal != (len(result.Sections) == 0) {
		t.Errorf("the files are equal: %t, and the report is %+v", equal, result)
	}
	for _, w := range []*workspace{first, second} {
		wantContains(t, execute(t, w.dir, []string{"GREETER=English"}, hello, "world"), "reflection: Hello, world!")
	}
}
