package classpath

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(content)) > limit {
		return nil, sizeError(limit)
	}
	return content, err
}

// sizeError is the limit in bytes that a file exceeds.
type sizeError int64

func (e sizeError) Error() string { return fmt.Sprintf("it is larger than the limit of %d MiB", e>>20) }

// damageError says what is wrong with the structure of a jar.
type damageError string

func (e damageError) Error() string { return string(e) }

// unreadable turns any failure to read into a fault at a position.
func unreadable(at diag.Position, cause error) error {
	fault := diag.Unreadable(at, cause)
	switch {
	case errors.Is(cause, fs.ErrNotExist):
		fault.ID, fault.Fix = "missing-file", "correct the path, or build or download the file first"
	case errors.As(cause, new(sizeError)):
		fault.ID = "file-too-large"
	case errors.As(cause, new(damageError)):
		fault.ID, fault.Message, fault.Fix = "damaged-jar", cause.Error(), "delete the file, then download or build it again"
	}
	return fault
}
