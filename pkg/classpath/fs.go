package classpath

import (
	"io/fs"
	"path"
)

// maxFSDepth ends the listing of a file system whose links run in a circle.
const maxFSDepth = 200

// listFS lists the jar or directory at e.Location in fsys.
func (e *Entry) listFS(fsys fs.FS) (*Entry, error) {
	e.Path = ""
	info, err := fs.Stat(fsys, e.Location)
	if err != nil {
		return nil, unreadable(e.Position(""), err)
	}
	if !info.IsDir() {
		content, err := readFSFile(fsys, e.Location, maxStagedFileSize)
		if err != nil {
			return nil, unreadable(e.Position(""), err)
		}
		return e.listJar(span{memory: content, size: int64(len(content))})
	}
	if e.dir, err = fs.Sub(fsys, e.Location); err == nil {
		err = e.listFSDirectory(".", 0)
	}
	if err != nil {
		return nil, unreadable(e.Position(""), err)
	}
	e.sortFiles()
	return e, nil
}

// listFSDirectory follows links, which [fs.WalkDir] does not.
func (e *Entry) listFSDirectory(dir string, depth int) error {
	if depth > maxFSDepth {
		return &fs.PathError{Op: "list", Path: dir, Err: fs.ErrInvalid}
	}
	children, err := fs.ReadDir(e.dir, dir)
	if err != nil {
		return err
	}
	for _, child := range children {
		name := path.Join(dir, child.Name())
		info, err := fs.Stat(e.dir, name)
		switch {
		case err != nil:
		case info.IsDir():
			err = e.listFSDirectory(name, depth+1)
		case info.Mode().IsRegular():
			e.files = append(e.files, file{name: name})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readFSFile(fsys fs.FS, name string, limit int64) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAtMost(file, limit)
}
