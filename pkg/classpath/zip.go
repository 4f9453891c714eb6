package classpath

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"sync"
)

// This file reads zip files itself because archive/zip keeps about 300 bytes for each file and
// needs the jar held open. A large class path has millions of files in thousands of jars.

const (
	localSignature     = "PK\x03\x04"
	centralSignature   = "PK\x01\x02"
	endSignature       = "PK\x05\x06"
	end64Signature     = "PK\x06\x06"
	locator64Signature = "PK\x06\x07"

	localSize     = 30
	centralSize   = 46
	endSize       = 22
	end64Size     = 56
	locator64Size = 20

	maxCommentSize   = 1<<16 - 1
	maxDirectorySize = 1 << 30
	// maxInflation is the best ratio that deflate can reach.
	maxInflation = 1032
	// inZip64Field replaces a size or offset that does not fit in 32 bits.
	inZip64Field = 1<<32 - 1
)

// span is a range of bytes in a file on disk or, if memory is set, in memory.
type span struct {
	path        string
	memory      []byte
	start, size int64
}

// read gives use the bytes of s. The file is open only meanwhile, so descriptors cannot run out.
func (s span) read(use func(*io.SectionReader) error) error {
	if s.memory != nil {
		return use(io.NewSectionReader(bytes.NewReader(s.memory), s.start, s.size))
	}
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	return use(io.NewSectionReader(file, s.start, s.size))
}

func u16(b []byte, at int) int64 { return int64(binary.LittleEndian.Uint16(b[at:])) }
func u32(b []byte, at int) int64 { return int64(binary.LittleEndian.Uint32(b[at:])) }
func u64(b []byte, at int) int64 { return int64(binary.LittleEndian.Uint64(b[at:])) }

func readRange(r *io.SectionReader, start, size int64) ([]byte, error) {
	if start < 0 || size < 0 || size > r.Size()-start {
		return nil, damageError("the zip file points outside itself")
	}
	content := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(r, start, size), content)
	return content, err
}

// listZip returns the files of a zip in the order of its central directory.
func listZip(r *io.SectionReader) ([]file, error) { return listRecords(r, false) }

func listRecords(r *io.SectionReader, withDirectories bool) ([]file, error) {
	directory, shift, err := readDirectory(r)
	if err != nil {
		return nil, err
	}
	// The count in the end record is not used: some tools let it wrap at 65,536.
	count, nameBytes := 0, 0
	for rest := directory; len(rest) > 0; rest = rest[recordSize(rest):] {
		if len(rest) < centralSize || string(rest[:4]) != centralSignature || recordSize(rest) > int64(len(rest)) {
			return nil, damageError("the zip file's table of contents is damaged")
		}
		count, nameBytes = count+1, nameBytes+int(u16(rest, 28))
	}
	var names strings.Builder // One allocation holds all the names.
	names.Grow(nameBytes)
	files := make([]file, 0, count)
	for rest := directory; len(rest) > 0; rest = rest[recordSize(rest):] {
		nameEnd := centralSize + u16(rest, 28)
		if nameEnd == centralSize || rest[nameEnd-1] == '/' && !withDirectories {
			continue
		}
		nameStart := names.Len()
		names.Write(rest[centralSize:nameEnd])
		f := file{
			name:       names.String()[nameStart:],
			encrypted:  u16(rest, 8)&1 != 0,
			method:     uint16(u16(rest, 10)),
			crc:        uint32(u32(rest, 16)),
			packedSize: u32(rest, 20),
			size:       u32(rest, 24),
			offset:     u32(rest, 42),
		}
		f.readZip64(rest[nameEnd : nameEnd+u16(rest, 30)])
		f.offset += shift
		files = append(files, f)
	}
	return files, nil
}

func recordSize(record []byte) int64 {
	return centralSize + u16(record, 28) + u16(record, 30) + u16(record, 32)
}

func (f *file) readZip64(extra []byte) {
	for len(extra) >= 4 {
		end := min(4+int(u16(extra, 2)), len(extra))
		if values := extra[4:end]; u16(extra, 0) == 1 {
			for _, field := range []*int64{&f.size, &f.packedSize, &f.offset} {
				if *field == inZip64Field && len(values) >= 8 {
					*field, values = u64(values, 0), values[8:]
				}
			}
		}
		extra = extra[end:]
	}
}

// readDirectory returns the central directory, and the length of whatever precedes the zip without
// being counted in its offsets, such as a launch script.
func readDirectory(r *io.SectionReader) (directory []byte, shift int64, err error) {
	const trailers = end64Size + locator64Size + endSize
	for _, window := range []int64{trailers, trailers + maxCommentSize} {
		start := max(0, r.Size()-window)
		tail, err := readRange(r, start, r.Size()-start)
		if err != nil {
			return nil, 0, err
		}
		for at := len(tail) - endSize; at >= 0 && (start == 0 || at >= trailers-endSize); at-- {
			if string(tail[at:at+4]) != endSignature {
				continue
			}
			end, size, offset := at, u32(tail, at+12), u32(tail, at+16)
			if at64 := at - locator64Size - end64Size; at64 >= 0 &&
				string(tail[at64:at64+4]) == end64Signature && string(tail[at64+end64Size:][:4]) == locator64Signature {
				end, size, offset = at64, u64(tail, at64+40), u64(tail, at64+48)
			}
			first := start + int64(end) - size
			padding := tail[min(at+endSize+int(u16(tail, at+20)), len(tail)):]
			if size < 0 || offset < 0 || first < offset || len(bytes.Trim(padding, "\x00\r\n")) > 0 {
				continue
			}
			// A cut-off jar may end with a whole jar that was stored inside it.
			if first > offset && startsAsZip(r) {
				continue
			}
			if size > maxDirectorySize {
				return nil, 0, sizeError(maxDirectorySize)
			}
			directory, err = readRange(r, first, size)
			return directory, first - offset, err
		}
	}
	return nil, 0, damageError("it is not a zip file, or its end is cut off")
}

func startsAsZip(r *io.SectionReader) bool {
	start, err := readRange(r, 0, int64(len(localSignature)))
	return err == nil && string(start) == localSignature
}

// dataStart returns where the packed content of f begins.
func (f *file) dataStart(r *io.SectionReader) (int64, error) {
	header, err := readRange(r, f.offset, localSize)
	if err != nil {
		return 0, err
	}
	start := f.offset + localSize + u16(header, 26) + u16(header, 28)
	switch {
	case string(header[:4]) != localSignature || f.size < 0 || f.packedSize < 0 || f.packedSize > r.Size()-start:
		return 0, damageError("its header in the zip file is damaged")
	case f.encrypted:
		return 0, errors.New("it is encrypted")
	case f.method != zip.Store && f.method != zip.Deflate:
		return 0, fmt.Errorf("it is packed with method %d, which Java cannot read either", f.method)
	case f.size/maxInflation > f.packedSize, f.packedSize > 2*f.size+1024, f.method == zip.Store && f.size != f.packedSize:
		return 0, damageError("the zip file gives a wrong size for it")
	}
	return start, nil
}

// unpack returns the content of f, checked against its CRC.
func (f *file) unpack(r *io.SectionReader, inflaters *sync.Pool) ([]byte, error) {
	start, err := f.dataStart(r)
	if err != nil {
		return nil, err
	}
	content, err := readRange(r, start, f.packedSize)
	if err != nil {
		return nil, err
	}
	if f.method == zip.Deflate {
		if content, err = inflate(content, f.size, inflaters); err != nil {
			return nil, damageError("its packed content is damaged: " + err.Error())
		}
	}
	if crc32.ChecksumIEEE(content) != f.crc {
		return nil, damageError("its content does not match its checksum")
	}
	return content, nil
}

func inflate(packed []byte, size int64, inflaters *sync.Pool) ([]byte, error) {
	inflater, ok := inflaters.Get().(io.ReadCloser)
	if !ok {
		inflater = flate.NewReader(bytes.NewReader(nil))
	}
	defer inflaters.Put(inflater)
	if err := inflater.(flate.Resetter).Reset(bytes.NewReader(packed), nil); err != nil {
		return nil, err
	}
	content := make([]byte, size)
	_, err := io.ReadFull(inflater, content)
	return content, err
}
