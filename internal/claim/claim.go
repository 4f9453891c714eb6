// Package claim marks files as in use until they are released or the process ends, however it ends.
package claim

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const retryDelay = 100 * time.Millisecond

var errTaken = errors.New("in use by another process")

// Wait returns when no other process or goroutine holds path, an empty file that lasts until
// release. If it has to wait, it first calls waiting.
func Wait(ctx context.Context, path string, waiting func()) (release func(), err error) {
	for first := true; ; first = false {
		file, err := take(path, os.O_RDWR|os.O_CREATE)
		if err == nil {
			return func() { _, _ = os.Remove(path), file.Close() }, nil
		}
		if !errors.Is(err, errTaken) {
			return nil, err
		}
		if first {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retryDelay):
		}
	}
}

func take(path string, flags int) (*os.File, error) {
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if err = lock(file); err == nil {
		// The last holder may have removed the file between our opening and our locking it.
		held, _ := file.Stat()
		if named, _ := os.Lstat(path); os.SameFile(held, named) {
			return file, nil
		}
		err = errTaken
	}
	return nil, errors.Join(err, file.Close())
}

var scratchName = regexp.MustCompile(`^\.aot-scratch-\d+$`)

// Scratch is a temporary directory.
type Scratch struct {
	// Dir is an absolute path.
	Dir  string
	held *os.File
}

// NewScratch makes a directory in parent, and removes those that killed processes left there.
func NewScratch(parent string) (*Scratch, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return nil, err
	}
	siblings, _ := os.ReadDir(parent)
	for _, sibling := range siblings {
		if path := filepath.Join(parent, sibling.Name()); sibling.IsDir() && scratchName.MatchString(sibling.Name()) {
			if held, err := take(path, os.O_RDONLY); err == nil {
				_ = (&Scratch{path, held}).Remove() // What stays does no harm to this run.
			}
		}
	}
	for {
		dir, err := os.MkdirTemp(parent, ".aot-scratch-")
		if err != nil {
			return nil, &os.PathError{Op: "cannot write in", Path: parent, Err: errors.Unwrap(err)}
		}
		// Until it is held, another process may take it for a leftover. Where nothing can be held, none does.
		if held, err := take(dir, os.O_RDONLY); !errors.Is(err, errTaken) && !errors.Is(err, os.ErrNotExist) {
			return &Scratch{dir, held}, nil
		}
	}
}

// Remove deletes the directory. It does nothing on nil.
func (s *Scratch) Remove() error {
	if s == nil {
		return nil
	}
	defer s.held.Close()
	return os.RemoveAll(s.Dir)
}
