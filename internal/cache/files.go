package cache

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// A GraalVM has about a thousand files and under a gigabyte. Far more is a path such as /usr.
	maxFiles = 50_000
	maxBytes = 8 << 30
	// clockStep is how long after a change a file can change again and keep its times.
	clockStep = 2 * time.Second
)

// file is a file or directory below one of the paths. info is nil if there is none that can be seen.
type file struct {
	path, name string
	info       fs.FileInfo
}

// DigestFiles digests the contents of files and directories, following links, and leaves out where
// they lie. It remembers the result by the files' inodes and change times, which no program can set.
func (s Store) DigestFiles(ctx context.Context, paths ...string) (digest Key, err error) {
	settled := time.Now().Add(-clockStep)
	var all listing
	for i, path := range paths {
		if err := all.add(path, fmt.Sprint(i), nil); err != nil {
			return digest, fmt.Errorf("%s: %w", path, err)
		}
	}
	states, memorable := sha256.New(), len(paths) > 0
	for _, f := range all.files {
		fmt.Fprintf(states, "%q %q\n", f.path, f.name)
		if f.info != nil {
			inode, changed := identity(f.info)
			memorable = memorable && !changed.IsZero() && changed.Before(settled)
			fmt.Fprintln(states, inode, changed.UnixNano(), f.info.ModTime().UnixNano(), f.info.Size(), f.info.Mode())
		}
	}
	memo := NewKey("files", states.Sum(nil))
	if s.read(memo, func(r io.Reader) error { _, err := io.ReadFull(r, digest[:]); return err }) == nil {
		return digest, nil
	}
	if digest, err = all.digest(ctx); err == nil && memorable {
		_ = s.write(memo, func(w io.Writer) error { _, err := w.Write(digest[:]); return err }) // It only saves time.
	}
	return digest, err
}

type listing struct {
	files []file
	size  int64
}

func (l *listing) add(path, name string, ancestors []fs.FileInfo) error {
	info, _ := os.Stat(path)
	if l.files = append(l.files, file{path, name, info}); info == nil {
		return nil
	}
	if l.size += info.Size(); len(l.files) > maxFiles || l.size > maxBytes {
		return fmt.Errorf("more than %d files or %d GiB to read", maxFiles, maxBytes>>30)
	}
	if !info.IsDir() || slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }) {
		return nil
	}
	children, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := l.add(filepath.Join(path, child.Name()), name+"/"+child.Name(), append(ancestors, info)); err != nil {
			return err
		}
	}
	return nil
}

func (l *listing) digest(ctx context.Context) (Key, error) {
	lines := make([]string, len(l.files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, f := range l.files {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				lines[i], err = f.describe()
			}
			return err
		})
	}
	err := group.Wait()
	return NewKey(lines), err
}

func (f file) describe() (string, error) {
	if f.info == nil {
		return f.name + " missing", nil
	}
	if !f.info.Mode().IsRegular() {
		return f.name + " " + f.info.Mode().Type().String(), nil
	}
	content, err := os.Open(f.path)
	if errors.Is(err, fs.ErrPermission) { // No step can read it either.
		return f.name + " unreadable", nil
	}
	if err != nil {
		return "", err
	}
	defer content.Close()
	sum := sha256.New()
	_, err = io.CopyN(sum, content, f.info.Size())
	return fmt.Sprintf("%s %t %x", f.name, f.info.Mode()&0o100 != 0, sum.Sum(nil)), err
}
