//go:build !linux && !darwin

package cache

import (
	"io/fs"
	"time"
)

// identity knows no change time here, so files are read every time.
func identity(fs.FileInfo) (inode uint64, changed time.Time) { return 0, time.Time{} }
