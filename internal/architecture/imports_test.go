// Package architecture tests the tree against docs/architecture.md.
package architecture

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	root   = "../.."
	module = "github.com/rules-aot/rules_aot/"
)

// libraryImports returns what each package of the library imports, apart from its tests. Our own
// packages go by their directories.
func libraryImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	for _, top := range []string{"internal", "pkg"} {
		err := fs.WalkDir(os.DirFS(root), top, func(dir string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if entry.Name() == "testdata" {
				return fs.SkipDir
			}
			pkg, _ := build.ImportDir(filepath.Join(root, dir), 0) // A directory without Go imports nothing.
			for _, imported := range pkg.Imports {
				imports[dir] = append(imports[dir], strings.TrimPrefix(imported, module))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return imports
}

// reached returns all that a package imports, however indirectly.
func reached(imports map[string][]string, pkg string) []string {
	all := slices.Clone(imports[pkg])
	for i := 0; i < len(all); i++ {
		for _, next := range imports[all[i]] {
			if !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all
}

func TestImportsRunOneWay(t *testing.T) {
	manual, err := os.ReadFile(filepath.Join(root, "docs/architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	for _, cell := range regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(string(manual), -1) {
		order = append(order, regexp.MustCompile(`(?:pkg|internal)/[\w/]+`).FindAllString(cell, -1)...)
	}
	// A package that is not listed stands where its parent does. Without one, its place is -1.
	place := func(pkg string) int {
		for pkg != "." && !slices.Contains(order, pkg) {
			pkg = path.Dir(pkg)
		}
		return slices.Index(order, pkg)
	}
	imports := libraryImports(t)
	for pkg := range imports {
		if place(pkg) < 0 {
			if strings.HasPrefix(pkg, "pkg/") {
				t.Errorf("%s has no row in docs/architecture.md", pkg)
			}
			continue
		}
		for _, other := range reached(imports, pkg) {
			if place(other) > place(pkg) {
				t.Errorf("%s depends on %s, which docs/architecture.md lists after it", pkg, other)
			}
		}
	}
}

// Users fetch a module only if they build a package that needs it.
func TestHeavyModulesStayWithTheirPackages(t *testing.T) {
	imports := libraryImports(t)
	for heavy, users := range map[string][]string{
		"github.com/google/go-containerregistry/": {"pkg/oci"},
		"github.com/spf13/cobra":                  {"internal/cli", "pkg/framework/action"},
	} {
		for pkg := range imports {
			needs := slices.ContainsFunc(reached(imports, pkg), func(other string) bool { return strings.HasPrefix(other, heavy) })
			if needs != slices.Contains(users, pkg) {
				t.Errorf("exactly %v should depend on %s, but for %s that is %t", users, heavy, pkg, needs)
			}
		}
	}
}
