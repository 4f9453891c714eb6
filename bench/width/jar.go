//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"hash/crc32"
)

// zipFile is packed once, however many jars get it.
type zipFile struct {
	name            string
	content, packed []byte
}

// deflater is shared, since a new one costs more than a class takes to pack.
var deflater, _ = flate.NewWriter(nil, flate.BestSpeed)

func deflated(name string, content []byte) zipFile {
	var packed bytes.Buffer
	deflater.Reset(&packed)
	_, _ = deflater.Write(content) // Writing to memory cannot fail.
	_ = deflater.Close()
	return zipFile{name, content, packed.Bytes()}
}

func writeJar(path string, files []zipFile) error {
	var content bytes.Buffer
	jar := zip.NewWriter(&content)
	for _, file := range files {
		w, err := jar.CreateRaw(&zip.FileHeader{
			Name: file.name, Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(file.content),
			CompressedSize64: uint64(len(file.packed)), UncompressedSize64: uint64(len(file.content)),
		})
		if err != nil {
			return err
		}
		_, _ = w.Write(file.packed)
	}
	if err := jar.Close(); err != nil {
		return err
	}
	return writeFile(path, content.String())
}
