package oci_test

import (
	"archive/tar"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/rules-aot/rules_aot/pkg/oci"
)

// debian has the links through which Debian reaches its loader. "-> x" is a symbolic link, and "=> x" a hard one.
var debian = files{
	"./lib":                            "-> usr/lib",
	"./lib64":                          "-> usr/lib64",
	"./usr/lib64/ld-linux-x86-64.so.2": "-> /lib/x86_64-linux-gnu/ld-linux-x86-64.so.2",
	"./usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2": object{}.String(),
	"./usr/lib/x86_64-linux-gnu/libc.so.6":            "=> usr/lib/x86_64-linux-gnu/libc-2.36.so",
	"./usr/lib/x86_64-linux-gnu/libc-2.36.so":         libc.String(),
	"./etc/passwd": "daemon:x:1:1::/:/bin/false",
}

var armRoot = files{"lib/ld-linux-aarch64.so.1": object{arm: true}.String(), "lib/libc.so.6": object{arm: true}.String()}

// dockerImage has Docker's media types, as most bases do.
func dockerImage(t *testing.T, architecture string, config v1.Config, layers ...files) v1.Image {
	t.Helper()
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture, Config: config, RootFS: v1.RootFS{Type: "layers"}})
	check(t, err)
	for _, content := range layers {
		var buffer bytes.Buffer
		archive := tar.NewWriter(&buffer)
		for name, text := range content {
			header := &tar.Header{Name: name, Size: int64(len(text))}
			if kind, isLink := map[string]byte{"-> ": tar.TypeSymlink, "=> ": tar.TypeLink}[text[:min(3, len(text))]]; isLink {
				header, text = &tar.Header{Name: name, Typeflag: kind, Linkname: text[3:]}, ""
			}
			check(t, archive.WriteHeader(header))
			_, err := io.WriteString(archive, text)
			check(t, err)
		}
		check(t, archive.Close())
		layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(buffer.Bytes())), nil })
		check(t, err)
		image, err = mutate.AppendLayers(image, layer)
		check(t, err)
	}
	return image
}

func writeBase(t *testing.T, images ...v1.Image) string {
	t.Helper()
	dir, err := layout.Write(t.TempDir(), empty.Index)
	check(t, err)
	for _, image := range images {
		check(t, dir.AppendImage(image))
	}
	return string(dir)
}

func onBase(t *testing.T, bases ...string) oci.Request {
	t.Helper()
	return oci.Request{Executables: []oci.Executable{program(t, server, nil)}, Bases: bases}
}

func TestGivenBase(t *testing.T) {
	config := v1.Config{Cmd: []string{"bash"}, Env: []string{"PATH=/bin", "TZ=UTC"}, Labels: files{"vendor": "them", "team": "them"}, User: "0:0"}
	r := onBase(t, asLinks(t, writeBase(t, dockerImage(t, "arm64", v1.Config{}, armRoot), dockerImage(t, "amd64", config, debian))))
	r.Env, r.Labels = files{"TZ": "Asia/Tokyo"}, files{"team": "shop"}
	image := buildImage(t, r)

	same(t, v1.Config{
		Entrypoint: []string{"/app/server"},
		Env:        []string{"PATH=/bin", "TZ=Asia/Tokyo"},
		Labels:     files{"vendor": "them", "team": "shop"},
		User:       "65532:65532",
		WorkingDir: "/app",
	}, configOf(t, image))
	found := contents(t, image)
	same(t, "daemon:x:1:1::/:/bin/false\nnonroot:x:65532:65532:nonroot:/home/nonroot:/sbin/nologin\n", found["etc/passwd"])
	same(t, "1777 0", found["tmp"])
	same(t, []string{"ld-linux-x86-64.so.2", "libc-2.36.so", "libc.so.6"}, under(found, "usr/lib/x86_64-linux-gnu/"))
	same(t, "", found["usr/lib/libc.so.6"])
	manifest, err := image.Manifest()
	check(t, err)
	for _, layer := range manifest.Layers {
		same(t, types.OCILayer, layer.MediaType)
	}
}

func TestBaseKeepsItsAccounts(t *testing.T) {
	const passwd = "app:x:65532:65532::/:/bin/false\n"
	for user, want := range (files{"app": "app", "root": "65532:65532"}) {
		image := buildImage(t, onBase(t, writeBase(t, dockerImage(t, "amd64", v1.Config{User: user}, debian, files{"etc/passwd": passwd}))))
		same(t, want, configOf(t, image).User)
		same(t, passwd, contents(t, image)["etc/passwd"])
	}
}

func TestBaseForEachArchitecture(t *testing.T) {
	index, _ := build(t, request(program(t, server, nil), program(t, armServer, nil)))
	separate := []string{writeBase(t, dockerImage(t, "amd64", v1.Config{}, debian)), writeBase(t, dockerImage(t, "arm64", v1.Config{}, armRoot))}
	for _, bases := range [][]string{{index}, separate} {
		same(t, armServer.String(), contents(t, buildImage(t, oci.Request{Executables: []oci.Executable{program(t, armServer, nil)}, Bases: bases}))["app/server"])
		same(t, server.String(), contents(t, buildImage(t, onBase(t, bases...)))["app/server"])
	}
}

func TestBaseLibraryPath(t *testing.T) {
	extra := files{"opt/lib/libextra.so": object{}.String()}
	r := onBase(t, writeBase(t, dockerImage(t, "amd64", v1.Config{Env: []string{"LD_LIBRARY_PATH=/opt/lib"}}, debian, extra)))
	r.SystemLibraries = []string{"libextra.so"}
	build(t, r)
	r.Env = files{"LD_LIBRARY_PATH": "/elsewhere"}
	wantFailure(t, r, "missing-library", "libextra.so")
}

func TestUnfitBases(t *testing.T) {
	amd64 := func(layers ...files) v1.Image { return dockerImage(t, "amd64", v1.Config{}, layers...) }
	const libcPath = "usr/lib/x86_64-linux-gnu/libc.so.6"
	for _, c := range []struct{ base, id, text string }{
		{t.TempDir(), "bad-layout", "no OCI layout"},
		{writeFiles(t, files{"index.json": "{\n,"}), "bad-layout", "index.json:2:1"},
		{writeBase(t, dockerImage(t, "arm64", v1.Config{}, armRoot)), "base-platform", "no image for linux/amd64"},
		{writeBase(t, amd64(debian), amd64(debian, armRoot)), "base-platform", "two images"},
		{writeBase(t, amd64(files{"lib/ld-musl-x86_64.so.1": object{}.String()})), "missing-library", "server needs " + loader},
		{writeBase(t, amd64(debian, files{"usr/lib/x86_64-linux-gnu/.wh.libc.so.6": ""})), "missing-library", "server needs libc.so.6"},
		{writeBase(t, amd64(debian, files{libcPath: "-> libc.so.6"})), "missing-library", "server needs libc.so.6"},
		{writeBase(t, amd64(debian, files{libcPath: object{defines: "GLIBC_2.31"}.String()})), "old-library", "server needs GLIBC_2.34, and the libc.so.6 in the base is older"},
	} {
		wantFailure(t, onBase(t, c.base), c.id, c.text)
	}
}

func TestDamagedBase(t *testing.T) {
	base := writeBase(t, dockerImage(t, "amd64", v1.Config{}, debian))
	blobs, err := filepath.Glob(filepath.Join(base, "blobs", "sha256", "*"))
	check(t, err)
	same(t, 3, len(blobs))
	for _, blob := range blobs {
		damaged := asLinks(t, base)
		link := strings.Replace(blob, base, damaged, 1)
		check(t, os.Remove(link))
		wantFailure(t, onBase(t, damaged), "bad-layout", "lacks")
		check(t, os.WriteFile(link, []byte("{}"), 0o644))
		wantFailure(t, onBase(t, damaged), "bad-layout", "does not have that digest")
	}
}
