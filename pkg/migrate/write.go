package migrate

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Write writes all the files or none. A file that exists with other content is the error
// "file-exists", unless overwrite is set.
func (r *Result) Write(overwrite bool) error {
	var changed []File
	var faults []error
	for _, file := range r.Files {
		path := filepath.Join(r.Dir, filepath.FromSlash(file.Path))
		refuse := func(path, message, fix string) {
			faults = append(faults, &diag.Error{ID: "file-exists", Position: diag.Position{Source: path}, Message: message, Fix: fix})
		}
		if content, err := os.ReadFile(path); err == nil && string(content) == file.Content {
			continue
		}
		const force = "pass --force to overwrite it, or --dry-run to see what would be written"
		switch info, err := os.Lstat(path); {
		case err == nil && info.IsDir():
			refuse(path, "it is a directory", "move it away")
		case overwrite:
		case !errors.Is(err, fs.ErrNotExist):
			refuse(path, "the file exists, so nothing was written", force)
		case filepath.Base(path) == "BUILD.bazel" && isFile(filepath.Join(filepath.Dir(path), "BUILD")):
			refuse(filepath.Join(filepath.Dir(path), "BUILD"), "a BUILD.bazel would hide this file, so nothing was written", "remove it, or pass --force")
		}
		changed = append(changed, File{Path: path, Content: file.Content})
	}
	if len(faults) > 0 {
		return errors.Join(faults...)
	}
	return writeAll(changed)
}

// writeAll nests the writes, so that every draft is complete before the first takes its place.
func writeAll(files []File) error {
	if len(files) == 0 {
		return nil
	}
	return atomicfile.Write(files[0].Path, 0o644, func(w io.Writer) error {
		if _, err := io.WriteString(w, files[0].Content); err != nil {
			return err
		}
		return writeAll(files[1:])
	})
}
