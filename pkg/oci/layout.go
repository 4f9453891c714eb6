package oci

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/jsonfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// layout is an OCI layout directory. go-containerregistry's own package for it refuses blobs that
// are symbolic links, as all inputs are in Bazel's sandbox.
type layout string

const indexFile = "index.json"

func newLayout(dir string) (layout, error) {
	return layout(dir), os.MkdirAll(filepath.Join(dir, "blobs", "sha256"), 0o755)
}

func newIndex(manifests ...v1.Descriptor) v1.IndexManifest {
	return v1.IndexManifest{SchemaVersion: 2, MediaType: types.OCIImageIndex, Manifests: manifests}
}

func digest(sum hash.Hash) v1.Hash {
	return v1.Hash{Algorithm: "sha256", Hex: hex.EncodeToString(sum.Sum(nil))}
}

func (l layout) path(blob v1.Hash) string {
	return filepath.Join(string(l), "blobs", blob.Algorithm, blob.Hex)
}

func (l layout) put(kind types.MediaType, fill func(io.Writer) error) (v1.Descriptor, error) {
	draft, err := os.CreateTemp(string(l), "blob")
	if err != nil {
		return v1.Descriptor{}, err
	}
	sum := sha256.New()
	buffer := bufio.NewWriterSize(io.MultiWriter(draft, sum), 1<<16)
	err = errors.Join(fill(buffer), buffer.Flush())
	size, unknown := draft.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, unknown, draft.Chmod(0o644), draft.Close()); err != nil {
		return v1.Descriptor{}, err
	}
	return v1.Descriptor{MediaType: kind, Size: size, Digest: digest(sum)}, os.Rename(draft.Name(), l.path(digest(sum)))
}

func (l layout) putJSON(kind types.MediaType, value any) (v1.Descriptor, error) {
	return l.put(kind, func(w io.Writer) error { return json.NewEncoder(w).Encode(value) })
}

func (l layout) finish(top v1.Descriptor) error {
	index, err := json.Marshal(newIndex(top))
	return errors.Join(err,
		atomicfile.WriteBytes(filepath.Join(string(l), indexFile), index),
		atomicfile.WriteBytes(filepath.Join(string(l), "oci-layout"), []byte(`{"imageLayoutVersion":"1.0.0"}`)))
}

func (l layout) fault(format string, args ...any) error {
	return &diag.Error{ID: "bad-layout", Position: diag.Position{Source: string(l)}, Message: fmt.Sprintf(format, args...)}
}

// read returns a manifest or configuration, and decodes it into value. Since it checks the digest,
// no index can lead back to itself.
func (l layout) read(blob v1.Hash, value any) ([]byte, error) {
	content, err := os.ReadFile(l.path(blob))
	if err != nil {
		return nil, l.fault("the layout lacks a blob: %v", err)
	}
	if fmt.Sprintf("sha256:%x", sha256.Sum256(content)) != blob.String() {
		return nil, l.fault("the blob %s does not have that digest", blob)
	}
	return content, jsonfile.Decode(content, value, "bad-layout", diag.Position{Source: l.path(blob)})
}

// tops returns what index.json lists.
func (l layout) tops() ([]v1.Descriptor, error) {
	file := filepath.Join(string(l), indexFile)
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, l.fault("this is no OCI layout directory: %v", err)
	}
	var index v1.IndexManifest
	err = jsonfile.Decode(content, &index, "bad-layout", diag.Position{Source: file})
	return index.Manifests, err
}

// images returns the Linux images under the descriptors, only those for architecture unless that
// is empty. A pull may have fetched no others, so they stay unread.
func (l layout) images(descriptors []v1.Descriptor, architecture string) ([]*storedImage, error) {
	wanted := func(p *v1.Platform) bool {
		return p != nil && p.OS == "linux" && (architecture == "" || p.Architecture == architecture)
	}
	var found []*storedImage
	for _, descriptor := range descriptors {
		switch {
		case descriptor.MediaType.IsIndex():
			var index v1.IndexManifest
			if _, err := l.read(descriptor.Digest, &index); err != nil {
				return nil, err
			}
			nested, err := l.images(index.Manifests, architecture)
			if err != nil {
				return nil, err
			}
			found = append(found, nested...)
		case descriptor.MediaType.IsImage() && (descriptor.Platform == nil || wanted(descriptor.Platform)):
			image, err := l.image(descriptor)
			if err != nil {
				return nil, err
			}
			if wanted(image.config.Platform()) {
				found = append(found, image)
			}
		}
	}
	return found, nil
}

func (l layout) image(descriptor v1.Descriptor) (*storedImage, error) {
	image := &storedImage{layout: l, descriptor: descriptor}
	var err error
	if image.rawManifest, err = l.read(descriptor.Digest, &image.manifest); err != nil {
		return nil, err
	}
	if image.rawConfig, err = l.read(image.manifest.Config.Digest, &image.config); err != nil {
		return nil, err
	}
	image.whole, err = partial.CompressedToImage(image)
	return image, err
}

// storedImage is a [partial.CompressedImageCore].
type storedImage struct {
	layout                 layout
	descriptor             v1.Descriptor
	manifest               v1.Manifest
	config                 v1.ConfigFile
	rawManifest, rawConfig []byte
	whole                  v1.Image
}

func (i *storedImage) MediaType() (types.MediaType, error) { return i.descriptor.MediaType, nil }
func (i *storedImage) RawManifest() ([]byte, error)        { return i.rawManifest, nil }
func (i *storedImage) RawConfigFile() ([]byte, error)      { return i.rawConfig, nil }

func (i *storedImage) LayerByDigest(wanted v1.Hash) (partial.CompressedLayer, error) {
	for _, descriptor := range append([]v1.Descriptor{i.manifest.Config}, i.manifest.Layers...) {
		if descriptor.Digest == wanted {
			return storedBlob{i.layout, descriptor}, nil
		}
	}
	return nil, i.layout.fault("the image has no layer %s", wanted)
}

type storedBlob struct {
	layout     layout
	descriptor v1.Descriptor
}

func (b storedBlob) Digest() (v1.Hash, error)            { return b.descriptor.Digest, nil }
func (b storedBlob) Size() (int64, error)                { return b.descriptor.Size, nil }
func (b storedBlob) MediaType() (types.MediaType, error) { return b.descriptor.MediaType, nil }
func (b storedBlob) Compressed() (io.ReadCloser, error) {
	return os.Open(b.layout.path(b.descriptor.Digest))
}
