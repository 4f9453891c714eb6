package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestFailedWriteKeepsTheOldFileAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	broken := errors.New("broken")
	err := Write(path, 0o644, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return broken
	})
	content, _ := os.ReadFile(path)
	files, _ := os.ReadDir(dir)
	if !errors.Is(err, broken) || string(content) != "old" || len(files) != 1 {
		t.Errorf("error %v, content %q, files %v", err, content, files)
	}
}
