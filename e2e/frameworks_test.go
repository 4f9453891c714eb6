//go:build e2e

package e2e

import (
	"crypto/sha256"
	"path/filepath"
	"strings"
	"testing"
)

// generated builds an image's jars from nothing, with no Java and no AOT step from a cache or a
// running worker, and returns their digests by name.
func (w *workspace) generated(image string) map[string][sha256.Size]byte {
	w.t.Helper()
	w.run("clean")
	w.run("build", "--output_groups=framework_jars", "--norun_validations", "--worker_quit_after_build",
		"--modify_execution_info=NativeImage.*=+no-cache,Javac=+no-cache", "//:"+image)
	jars, err := filepath.Glob(filepath.Join(w.dir, "bazel-bin", image+".aot", "*.jar"))
	succeed(w.t, err)
	digests := map[string][sha256.Size]byte{}
	for _, jar := range append(jars, filepath.Join(w.dir, "bazel-bin", "libapp.jar")) {
		digests[filepath.Base(jar)] = sha256.Sum256([]byte(w.read(strings.TrimPrefix(jar, w.dir))))
	}
	return digests
}

// wantSameBytes compares two clean builds. The named jar must have content, as Spring's has none here.
func (w *workspace) wantSameBytes(image, jar string) {
	w.t.Helper()
	first, second := w.generated(image), w.generated(image)
	if digest, found := first[jar]; !found || digest == first["spring-aot.jar"] {
		w.t.Errorf("%s is absent or empty", jar)
	}
	for name, digest := range first {
		if digest != second[name] {
			w.t.Errorf("two clean builds of %s differ", name)
		}
	}
}

func TestFrameworksGenerateTheSameBytes(t *testing.T) {
	for _, name := range []string{"micronaut", "quarkus"} {
		t.Run(name, func(t *testing.T) {
			w := example(t, checkout(t), name)
			t.Cleanup(func() { w.run("shutdown") })
			w.wantSameBytes("server", name+"-aot.jar")
		})
	}
}

func TestFrameworksFromOutside(t *testing.T) {
	w := example(t, copyCheckout(t), "outside-framework")
	t.Cleanup(func() { w.run("clean", "--expunge") })
	w.wantSameBytes("tool", "commands-aot.jar")
	wantContains(t, w.run("run", "//:tool.jvm", "--", "goodbye"), "Goodbye from a generated main class")

	w.write("BUILD.bazel", strings.Replace(w.read("BUILD.bazel"), `deps = [":app"]`, `deps = [":commands_library"]`, 1))
	wantContains(t, w.fail("build", "--output_groups=manifest", "//:tool"), "[no-commands]", "add one to deps")
}
