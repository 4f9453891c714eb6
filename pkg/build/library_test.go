package build_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestLibraryLeavesTheProcessAlone holds every package to the promises of docs/library.md.
func TestLibraryLeavesTheProcessAlone(t *testing.T) {
	banned := regexp.MustCompile(`\b(fmt\.Print\w*|log\.(Print|Fatal|Panic)\w*|os\.(Stdout|Stderr|Exit|Chdir|Setenv)|signal\.Notify\w*|context\.(Background|TODO))\b|(?m)^func init\(`)
	checkout, read := os.DirFS("../.."), 0
	for _, root := range []string{"pkg", "internal"} {
		err := fs.WalkDir(checkout, root, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(checkout, name)
			if read++; banned.Match(source) {
				t.Errorf("%s uses %s", name, banned.Find(source))
			}
			return err
		})
		if err != nil || read == 0 {
			t.Fatalf("read %d files: %v", read, err)
		}
	}
}
