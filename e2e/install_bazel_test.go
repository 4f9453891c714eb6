//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

// runWithBazel builds and runs the guide's module.
func (n newcomer) runWithBazel(module string) {
	n.t.Helper()
	n.write("MODULE.bazel", module)
	n.write("BUILD.bazel", codeBlock(n.t, n.guide, "# BUILD.bazel"))
	n.t.Cleanup(func() { n.run("clean", "--expunge") })
	wantContains(n.t, n.run("run", "//:hello"), greeting)
}

// fetchedGoModules lists the repositories of Go modules in Bazel's output base.
func (n newcomer) fetchedGoModules() string {
	n.t.Helper()
	fetched, _ := filepath.Glob(strings.TrimSpace(n.run("info", "output_base")) + "/external/*go_deps*")
	return strings.Join(fetched, "\n")
}

func TestInstallBazelFromArchive(t *testing.T) {
	n := newNewcomer(t)
	dist := n.release()
	server := httptest.NewServer(http.StripPrefix("/releases/download/v0.1.0", http.FileServer(http.Dir(dist.dir))))
	t.Cleanup(server.Close)
	own, _, _ := strings.Cut(codeBlock(t, n.guide, "# MODULE.bazel"), `bazel_dep(name = "rules_aot")`)
	n.runWithBazel(own + strings.ReplaceAll(codeBlock(t, dist.read("notes.md"), "bazel_dep"), projectURL, server.URL) + `bazel_dep(name = "platforms", version = "1.0.0")`)

	// Both commands also serve as the programs of targets.
	wantContains(t, n.run("run", "//:hello.jvm"), "Hello from a native null")
	n.write("BUILD.bazel", `load("@rules_aot//rules:defs.bzl", "native_oci_image")`+"\n"+n.read("BUILD.bazel")+`native_oci_image(name = "container", image = ":hello")`)
	wantContains(t, n.fail("run", "//:container.push"), "--repository is required")

	if modules := n.fetchedGoModules(); modules != "" {
		t.Errorf("a release fetched Go modules:\n%s", modules)
	}
	n.wantBinariesByPlatform()
}

func (n newcomer) wantBinariesByPlatform() {
	n.t.Helper()
	for _, c := range []struct{ os, cpu, want string }{
		{"linux", "x86_64", "tools:%s-linux-amd64"},
		{"linux", "aarch64", "tools:%s-linux-arm64"},
		{"macos", "x86_64", "tools:%s-darwin-amd64"},
		{"macos", "aarch64", "tools:%s-darwin-arm64"},
		{"windows", "x86_64", "tools:%s-windows-amd64.exe"},
		{"linux", "s390x", "//tools/%[1]s:%[1]s"},
	} {
		n.write("worker/BUILD.bazel", fmt.Sprintf(`platform(name = "worker", constraint_values = ["@platforms//os:%s", "@platforms//cpu:%s"])`, c.os, c.cpu))
		for _, command := range []string{"aot", "aot-oci"} {
			chosen := n.run("cquery", "--platforms=//worker", "deps(@rules_aot//rules/private/tools:"+command+", 1)")
			wantContains(n.t, chosen, fmt.Sprintf(c.want, command)+" ")
		}
	}
}

func TestInstallBazelFromGit(t *testing.T) {
	n := newNewcomer(t)
	n.runWithBazel(strings.NewReplacer("COMMIT", n.git("rev-parse", "HEAD"), projectURL, "file://"+n.rules).Replace(codeBlock(t, n.guide, "# MODULE.bazel")))
	wantOnlyUsersDependencies(t, n.fetchedGoModules())
	if labels := n.run("cquery", `filter("protoc($|_)", deps(//:hello))`); labels != "" {
		t.Errorf("the image depends on protoc:\n%s", labels)
	}
}
