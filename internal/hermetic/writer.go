package hermetic

import (
	"io"
	"sync"
)

// SharedWriter lets processes that run at once write to w, each under the lock. It is nil if w is.
func SharedWriter(w io.Writer, lock sync.Locker) io.Writer {
	if w == nil {
		return nil
	}
	return sharedWriter{w, lock}
}

type sharedWriter struct {
	io.Writer
	lock sync.Locker
}

func (w sharedWriter) Write(text []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.Writer.Write(text)
}
