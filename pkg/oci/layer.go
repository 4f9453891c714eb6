package oci

import (
	"archive/tar"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"github.com/klauspost/compress/gzip"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

func epoch() time.Time { return time.Unix(0, 0).UTC() }

// tree is the content of a layer by absolute path. Parent directories are implied.
type tree map[string]node

// node has its content in the file source, or else in text.
type node struct {
	tar.Header
	source, text string
}

func directory(mode int64) node { return node{Typeflag: tar.TypeDir, Mode: mode} }

func symlink(target string) node {
	return node{Typeflag: tar.TypeSymlink, Mode: 0o777, Linkname: target}
}

func textFile(text string) node {
	return node{Typeflag: tar.TypeReg, Mode: 0o644, Size: int64(len(text)), text: text}
}

// copy adds a file or a whole directory. It follows links, of which Bazel's sandbox is made, and
// marks every file executable: remote execution does, and the digest must not depend on it.
func (t tree) copy(name, source string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		t[name] = node{Typeflag: tar.TypeReg, Mode: 0o755, Size: info.Size(), source: source}
		return nil
	}
	if !info.IsDir() {
		return &diag.Error{ID: "bad-file", Position: diag.Position{Source: source}, Message: "this is neither a file nor a directory"}
	}
	entries, err := os.ReadDir(source)
	for _, entry := range entries {
		if err := t.copy(path.Join(name, entry.Name()), filepath.Join(source, entry.Name())); err != nil {
			return err
		}
	}
	return err
}

func (t tree) writeTar(ctx context.Context, w io.Writer) error {
	all := maps.Clone(t)
	for name, n := range t {
		if strings.Contains(name, "/.wh.") {
			return &diag.Error{ID: "bad-file", Position: diag.Position{Source: n.source}, Message: name + ` cannot be in an image, where a name that starts with ".wh." deletes a file`}
		}
		for parent := path.Dir(name); parent != "/"; parent = path.Dir(parent) {
			if above, present := all[parent]; !present {
				all[parent] = directory(0o755)
			} else if above.Typeflag != tar.TypeDir {
				return &diag.Error{ID: "bad-file", Position: diag.Position{Source: n.source}, Message: fmt.Sprintf("%s cannot be in the image, since %s is no directory", name, parent)}
			}
		}
	}
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := errors.Join(ctx.Err(), all[name].write(archive, name[1:])); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (n node) write(archive *tar.Writer, name string) error {
	n.Name, n.ModTime = name, epoch()
	if n.Typeflag == tar.TypeDir {
		n.Name += "/"
	}
	if err := archive.WriteHeader(&n.Header); err != nil {
		return err
	}
	if n.source == "" {
		_, err := io.WriteString(archive, n.text)
		return err
	}
	file, err := os.Open(n.source)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(archive, file)
	return err
}

// putLayer returns the compressed layer and the digest of its tar.
func (l layout) putLayer(ctx context.Context, files tree) (v1.Descriptor, v1.Hash, error) {
	uncompressed := sha256.New()
	layer, err := l.put(types.OCILayer, func(w io.Writer) error {
		compressor := gzip.NewWriter(w)
		return errors.Join(files.writeTar(ctx, io.MultiWriter(compressor, uncompressed)), compressor.Close())
	})
	return layer, digest(uncompressed), err
}
