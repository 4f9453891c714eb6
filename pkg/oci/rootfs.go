package oci

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
)

// maxLinks is Linux's limit on the links in one path.
const maxLinks = 40

// rootFS lists an image's files. Libraries and /etc/passwd have a source: a copy under a name of our own.
type rootFS tree

func readRoot(ctx context.Context, image v1.Image, scratch string) (rootFS, error) {
	flattened := mutate.Extract(image)
	defer flattened.Close()
	root := rootFS{}
	archive := tar.NewReader(flattened)
	for ctx.Err() == nil {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// An error in a layer arrives after the end of the archive.
			_, err := io.Copy(io.Discard, flattened)
			return root, err
		}
		if err != nil {
			return nil, err
		}
		name, file := path.Join("/", header.Name), node{Header: *header}
		if header.Typeflag == tar.TypeReg && (strings.Contains(path.Base(name), ".so") || name == "/etc/passwd") {
			copied, err := os.CreateTemp(scratch, "base")
			if err != nil {
				return nil, err
			}
			_, err = io.Copy(copied, archive)
			if err := errors.Join(err, copied.Close()); err != nil {
				return nil, err
			}
			file.source = copied.Name()
		}
		root[name] = file
	}
	return nil, ctx.Err()
}

// resolve follows links as the kernel would in the container. It returns the zero node for a path that leads nowhere.
func (r rootFS) resolve(name string) node {
	at, rest := "/", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(at, rest[0])
		rest = rest[1:]
		file := r[next]
		if file.Typeflag != tar.TypeSymlink && file.Typeflag != tar.TypeLink {
			at = next
			continue
		}
		if links++; links > maxLinks {
			return node{}
		}
		if file.Typeflag == tar.TypeLink || path.IsAbs(file.Linkname) {
			at = "/"
		}
		rest = append(strings.Split(file.Linkname, "/"), rest...)
	}
	return r[at]
}
