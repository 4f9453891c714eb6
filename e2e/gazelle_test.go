//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestGazelle follows docs/gazelle.md, and builds all of the generated image but its executable.
func TestGazelle(t *testing.T) {
	w := newWorkspace(t, `
bazel_dep(name = "gazelle", version = "0.55.0")
bazel_dep(name = "rules_java", version = "8.14.0")
`)
	w.write("BUILD.bazel", `load("@gazelle//:def.bzl", "gazelle", "gazelle_binary")

gazelle_binary(
    name = "gazelle_bin",
    languages = ["@rules_aot//gazelle"],
)

gazelle(
    name = "gazelle",
    gazelle = ":gazelle_bin",
)
`)
	w.write("shop/BUILD.bazel", `load("@rules_java//java:java_library.bzl", "java_library")

java_library(
    name = "shop",
    srcs = glob(["src/main/java/**/*.java"]),
    resources = glob(["src/main/resources/**"]),
)
`)
	w.write("shop/src/main/java/shop/App.java", `package shop;
public class App { public static void main(String[] args) { System.out.println("open"); } }`)
	// One folder is in the jar too. The other reaches the image only as hints.
	const inJar, loose = "shop/src/main/resources/META-INF/native-image/", "shop/META-INF/native-image/"
	w.write(inJar+"native-image.properties", "Args = -Dfrom.jar=${.}\n")
	w.write(inJar+"reflect-config.json", `[{"name": "java.util.BitSet"}]`)
	w.write(loose+"native-image.properties", "Args = -Dfrom.hints=true -H:ReflectionConfigurationResources=${.}/named.json\n")
	w.write(loose+"named.json", `[{"name": "java.util.Stack"}]`)

	w.run("run", "//:gazelle")
	w.run("run", "//:gazelle", "--", "-mode=diff")

	w.run("build", "--output_groups=manifest,check", "//shop:App_native")
	manifest, err := os.ReadFile(filepath.Join(w.dir, "bazel-bin/shop/App_native.manifest.pb"))
	if err != nil {
		t.Fatal(err)
	}
	wantContains(t, string(manifest), "shop.App", "java.util.BitSet", "java.util.Stack", "-Dfrom.jar=", "-Dfrom.hints=true")
	if got := strings.TrimSpace(w.run("run", "//shop:App_native.jvm")); got != "open" {
		t.Errorf("the program printed %q", got)
	}
}
