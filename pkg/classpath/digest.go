package classpath

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
)

// Digest reads the class path and returns a SHA-256 of what a program can see of it: the order,
// names, coordinates and contents of its entries. It does not depend on where they lie, nor on
// the times of the files in them.
func (p *Path) Digest(ctx context.Context) ([]byte, error) {
	digests, err := p.EntryDigests(ctx)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, digest := range digests {
		sum.Write(digest)
	}
	return sum.Sum(nil), nil
}

// EntryDigests returns each entry's part of [Path.Digest], in order.
func (p *Path) EntryDigests(ctx context.Context) ([][]byte, error) {
	return inParallel(ctx, p.entries, func(e *Entry) ([]byte, error) { return e.digest(ctx) })
}

func (e *Entry) digest(ctx context.Context) ([]byte, error) {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %#v %t %t\n", e.Name, e.Coordinates, e.Own, e.IsDirectory())
	if e.jar != nil {
		err := e.jar.read(func(r *io.SectionReader) error { return e.digestJar(ctx, r, sum) })
		if err != nil {
			return nil, cmp.Or(ctx.Err(), unreadable(e.Position(""), err))
		}
		return sum.Sum(nil), nil
	}
	for _, f := range e.files {
		content, err := e.readAtMost(f.name, maxStagedFileSize)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		fmt.Fprintf(sum, "%q %d\n", f.name, len(content))
		sum.Write(content)
	}
	return sum.Sum(nil), nil
}

// digestJar takes the files packed as they are, which is several times as fast as unpacking them.
func (e *Entry) digestJar(ctx context.Context, r *io.SectionReader, sum hash.Hash) (err error) {
	files := e.files
	if !e.IsDirectory() { // Class path scanning sees a jar's order, and whether it lists directories.
		if files, err = listRecords(r, true); err != nil {
			return err
		}
	}
	r = io.NewSectionReader(&window{source: r, buffer: make([]byte, 0, min(r.Size(), windowSize))}, 0, r.Size())
	buffer := make([]byte, 32<<10)
	for _, f := range files {
		start, err := f.dataStart(r)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		fmt.Fprintf(sum, "%d %s %d %d %d %d\n", len(f.name), f.name, f.method, f.crc, f.size, f.packedSize)
		if _, err := io.CopyBuffer(sum, io.NewSectionReader(r, start, f.packedSize), buffer); err != nil {
			return err
		}
	}
	return nil
}

const windowSize = 128 << 10

// window turns the many small reads of neighbouring files into a few large ones.
type window struct {
	source io.ReaderAt
	buffer []byte
	start  int64
}

func (w *window) ReadAt(into []byte, offset int64) (int, error) {
	if len(into) > cap(w.buffer) {
		return w.source.ReadAt(into, offset)
	}
	if offset < w.start || offset+int64(len(into)) > w.start+int64(len(w.buffer)) {
		n, err := w.source.ReadAt(w.buffer[:cap(w.buffer)], offset)
		w.buffer, w.start = w.buffer[:n], offset
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, err
		}
	}
	n := copy(into, w.buffer[offset-w.start:])
	if n < len(into) {
		return n, io.ErrUnexpectedEOF
	}
	return n, nil
}
