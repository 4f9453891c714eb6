package oci

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Destination names an image in a registry.
type Destination struct {
	// Repository is such as "registry.example.com/shop/server".
	Repository string
	// Tags may be empty: a push then leaves only the digest, and a tarball is tagged "latest".
	Tags []string
	// Insecure allows plain HTTP to a registry that is not on this machine.
	Insecure bool
}

func (d Destination) parse() (name.Repository, []name.Tag, error) {
	var options []name.Option
	if d.Insecure {
		options = append(options, name.Insecure)
	}
	repository, err := name.NewRepository(d.Repository, options...)
	if err != nil || strings.Contains(d.Repository, "://") {
		// The text is left out, since it may be a URL with a password.
		return name.Repository{}, nil, &diag.Error{ID: "bad-repository", Message: "the repository is not valid", Fix: "write it as registry.example.com/shop/server: in lower case, and without a scheme, user or tag"}
	}
	var tags []name.Tag
	for _, text := range d.Tags {
		tag, err := name.NewTag(d.Repository+":"+text, options...)
		if err != nil || tag.TagStr() != text {
			return name.Repository{}, nil, &diag.Error{ID: "bad-tag", Message: fmt.Sprintf("%q is no tag", text), Fix: "use up to 128 letters, digits and the signs _ . -"}
		}
		tags = append(tags, tag)
	}
	return repository, tags, nil
}

// built returns the one image or index in a layout from [Build], and its images for architecture.
func built(dir, architecture string) (v1.Descriptor, []*storedImage, error) {
	tops, err := layout(dir).tops()
	if err != nil {
		return v1.Descriptor{}, nil, err
	}
	if len(tops) != 1 {
		return v1.Descriptor{}, nil, layout(dir).fault("%s lists %d manifests, not one", indexFile, len(tops))
	}
	images, err := layout(dir).images(tops, architecture)
	return tops[0], images, err
}

// Push uploads a layout from [Build], and returns REPOSITORY@DIGEST. It moves the tags only once
// all is there. Credentials come from Docker's configuration and credential helpers, or Podman's.
func Push(ctx context.Context, dir string, to Destination) (string, error) {
	repository, tags, err := to.parse()
	if err != nil {
		return "", err
	}
	top, images, err := built(dir, "")
	if err != nil {
		return "", err
	}
	manifest := &remote.Descriptor{Descriptor: top}
	if manifest.Manifest, err = layout(dir).read(top.Digest, &struct{}{}); err != nil {
		return "", err
	}
	pusher, err := remote.NewPusher(remote.WithAuthFromKeychain(authn.DefaultKeychain), remote.WithTransport(to.transport(remote.DefaultTransport)), remote.WithUserAgent("rules_aot"))
	if err != nil {
		return "", err
	}
	failed := func(err error) error {
		return &diag.Error{ID: "push-failed", Position: diag.Position{Source: to.Repository}, Message: err.Error(), Cause: err}
	}
	for _, image := range images {
		if err := pusher.Push(ctx, repository.Digest(image.descriptor.Digest.String()), image.whole); err != nil {
			return "", failed(err)
		}
	}
	pinned := repository.Digest(top.Digest.String())
	var references []name.Reference
	if top.MediaType.IsIndex() {
		references = append(references, pinned)
	}
	for _, tag := range tags {
		references = append(references, tag)
	}
	for _, reference := range references {
		if err := pusher.Put(ctx, reference, manifest); err != nil {
			return "", failed(err)
		}
	}
	return pinned.Name(), nil
}

func (d Destination) transport(next http.RoundTripper) http.RoundTripper {
	if d.Insecure {
		return next
	}
	return encryptedOnly{next}
}

// encryptedOnly keeps credentials off the wire: go-containerregistry falls back to plain HTTP for
// any private address.
type encryptedOnly struct{ next http.RoundTripper }

func (t encryptedOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	if request.URL.Scheme == "https" || host == "localhost" || net.ParseIP(host).IsLoopback() {
		return t.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return nil, fmt.Errorf("plain HTTP to %s needs --insecure", host)
}

// WriteTarball writes one architecture's image in a layout from [Build] for `docker load`.
func WriteTarball(ctx context.Context, dir, architecture string, as Destination, out string) error {
	if len(as.Tags) == 0 {
		as.Tags = []string{"latest"}
	}
	_, tags, err := as.parse()
	if err != nil {
		return err
	}
	_, images, err := built(dir, architecture)
	if err != nil {
		return err
	}
	if len(images) != 1 {
		return layout(dir).fault("the layout has %d images for linux/%s, not one", len(images), architecture)
	}
	// go-containerregistry's writer lists the tags in a random order.
	var entry tarball.Descriptor
	for _, tag := range tags {
		entry.RepoTags = append(entry.RepoTags, tag.String())
	}
	files := tree{}
	add := func(blob v1.Descriptor) string {
		name := path.Join("blobs", blob.Digest.Algorithm, blob.Digest.Hex)
		err = errors.Join(err, files.copy("/"+name, layout(dir).path(blob.Digest)))
		return name
	}
	entry.Config = add(images[0].manifest.Config)
	for _, layer := range images[0].manifest.Layers {
		entry.Layers = append(entry.Layers, add(layer))
	}
	if err != nil {
		return err
	}
	manifest, err := json.Marshal(tarball.Manifest{entry})
	if err != nil {
		return err
	}
	files["/manifest.json"] = textFile(string(manifest))
	return atomicfile.Write(out, 0o644, func(w io.Writer) error { return files.writeTar(ctx, w) })
}
