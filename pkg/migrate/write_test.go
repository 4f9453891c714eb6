package migrate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWriteIsAllOrNothing(t *testing.T) {
	files := []File{{"MODULE.bazel", "new"}, {"BUILD.bazel", "new"}}
	for name, test := range map[string]struct {
		existing  string
		files     []File
		overwrite bool
		want      string
	}{
		"a file exists":         {"BUILD.bazel", files, false, "the file exists"},
		"a BUILD would be lost": {"BUILD", files, false, "would hide this file"},
		"a directory":           {"BUILD.bazel/x", files, true, "it is a directory"},
		"the last write fails":  {"BUILD.bazel", append(files, File{"absent/BUILD.bazel", "new"}), true, "cannot write"},
	} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, test.existing), "old")
		err := (&Result{Dir: dir, Files: test.files}).Write(test.overwrite)
		entries, _ := os.ReadDir(dir)
		content, _ := os.ReadFile(filepath.Join(dir, test.existing))
		if err == nil || !strings.Contains(err.Error(), test.want) || len(entries) != 1 || string(content) != "old" {
			t.Errorf("%s: got %v, and left %v with %q", name, err, entries, content)
		}
	}
}

func TestWriteTwiceIsNoConflict(t *testing.T) {
	result := &Result{Dir: t.TempDir(), Files: []File{{"MODULE.bazel", "new"}}}
	for range 2 {
		err := result.Write(false)
		if content, _ := os.ReadFile(filepath.Join(result.Dir, "MODULE.bazel")); err != nil || string(content) != "new" {
			t.Fatalf("got %q, %v", content, err)
		}
	}
}
