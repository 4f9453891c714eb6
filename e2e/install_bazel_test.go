//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

// runWithBazel compiles nothing the second time, in whichever test that is: the disk cache has the image.
func (n newcomer) runWithBazel(module string) {
	n.t.Helper()
	n.write("MODULE.bazel", module)
	n.write("BUILD.bazel", codeBlock(n.t, n.guide, "# BUILD.bazel"))
	n.t.Cleanup(func() { n.run("clean", "--expunge") })
	wantContains(n.t, n.run("run", "//:hello"), greeting)

	fetched, _ := filepath.Glob(strings.TrimSpace(n.run("info", "output_base")) + "/external/*go_deps*")
	wantOnlyUsersDependencies(n.t, strings.Join(fetched, "\n"))
	if labels := n.run("cquery", `filter("protoc($|_)", deps(//:hello))`); labels != "" {
		n.t.Errorf("the image depends on protoc:\n%s", labels)
	}
}

func TestInstallBazelFromArchive(t *testing.T) {
	n := newNewcomer(t)
	dist := n.release()
	server := httptest.NewServer(http.StripPrefix("/releases/download/v0.1.0", http.FileServer(http.Dir(dist.dir))))
	t.Cleanup(server.Close)
	own, _, _ := strings.Cut(codeBlock(t, n.guide, "# MODULE.bazel"), `bazel_dep(name = "rules_aot")`)
	n.runWithBazel(own + strings.ReplaceAll(codeBlock(t, dist.read("notes.md"), "bazel_dep"), projectURL, server.URL))
}

func TestInstallBazelFromGit(t *testing.T) {
	n := newNewcomer(t)
	n.runWithBazel(strings.NewReplacer("COMMIT", n.git("rev-parse", "HEAD"), projectURL, "file://"+n.rules).Replace(codeBlock(t, n.guide, "# MODULE.bazel")))
}
