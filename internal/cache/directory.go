package cache

import (
	"archive/tar"
	"errors"
	"io"
	"os"
)

// Put stores all that is in dir.
func (s Store) Put(key Key, dir string) error {
	return s.write(key, func(w io.Writer) error {
		archive := tar.NewWriter(w)
		if err := archive.AddFS(os.DirFS(dir)); err != nil {
			return err
		}
		return archive.Close()
	})
}

// Get makes the directory dir as it was stored. If it cannot, it returns false and leaves no dir.
func (s Store) Get(key Key, dir string) bool {
	err := s.read(key, func(r io.Reader) error {
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		if err := extract(tar.NewReader(r), dir); err != nil {
			return errors.Join(err, os.RemoveAll(dir))
		}
		return nil
	})
	return err == nil
}

func extract(archive *tar.Reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case header.Typeflag == tar.TypeDir:
			err = root.MkdirAll(header.Name, 0o755)
		case header.Typeflag == tar.TypeSymlink:
			err = root.Symlink(header.Linkname, header.Name)
		default:
			var file *os.File
			if file, err = root.OpenFile(header.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, header.FileInfo().Mode().Perm()); err == nil {
				_, err = io.Copy(file, archive)
				err = errors.Join(err, file.Close())
			}
		}
		if err != nil {
			return err
		}
	}
}
