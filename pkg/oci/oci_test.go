package oci_test

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/oci"
)

const (
	loader    = "/lib64/ld-linux-x86-64.so.2"
	armLoader = "/lib/ld-linux-aarch64.so.1"
)

var (
	server    = object{loader: loader, needs: []string{"libc.so.6"}, wants: "GLIBC_2.34"}
	armServer = object{arm: true, loader: armLoader, needs: []string{"libc.so.6"}}
	libc      = object{needs: []string{"ld-linux-x86-64.so.2"}, defines: "GLIBC_2.34"}
)

// program writes an executable and a sysroot for both architectures, with more files over them.
func program(t *testing.T, o object, more files) oci.Executable {
	t.Helper()
	content := files{
		"server":                                       o.String(),
		"root/lib64/ld-linux-x86-64.so.2":              object{}.String(),
		"root/lib64/libc.so.6":                         libc.String(),
		"root/lib/ld-linux-aarch64.so.1":               object{arm: true}.String(),
		"root/usr/aarch64-linux-gnu/lib/libc.so.6":     object{arm: true}.String(),
		"root/usr/lib/x86_64-linux-gnu/libunused.so.1": object{}.String(),
	}
	maps.Copy(content, more)
	dir := writeFiles(t, content)
	check(t, os.MkdirAll(filepath.Join(dir, "server.libs"), 0o755))
	return oci.Executable{Path: filepath.Join(dir, "server"), SideLibraries: filepath.Join(dir, "server.libs"), Sysroot: filepath.Join(dir, "root")}
}

func request(executables ...oci.Executable) oci.Request { return oci.Request{Executables: executables} }

func build(t *testing.T, r oci.Request) (dir, digest string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "image")
	digest, err := oci.Build(t.Context(), r, dir)
	check(t, err)
	return dir, digest
}

// buildImage reads the result back with go-containerregistry.
func buildImage(t *testing.T, r oci.Request) v1.Image {
	t.Helper()
	dir, digest := build(t, r)
	index, err := layout.ImageIndexFromPath(dir)
	check(t, err)
	check(t, validate.Index(index))
	hash, err := v1.NewHash(digest)
	check(t, err)
	image, err := index.Image(hash)
	check(t, err)
	return image
}

func configOf(t *testing.T, image v1.Image) v1.Config {
	t.Helper()
	config, err := image.ConfigFile()
	check(t, err)
	return config.Config
}

// contents gives a file's content, a link's target, and a directory's mode and owner.
func contents(t *testing.T, image v1.Image) files {
	t.Helper()
	found := files{}
	flattened := mutate.Extract(image)
	defer flattened.Close()
	for archive := tar.NewReader(flattened); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return found
		}
		check(t, err)
		content, err := io.ReadAll(archive)
		check(t, err)
		found[header.Name] = string(content) + header.Linkname
		if header.Typeflag == tar.TypeDir {
			found[header.Name] = fmt.Sprintf("%o %d", header.Mode, header.Uid)
		}
	}
}

func under(found files, prefix string) []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			names = append(names, rest)
		}
	}
	return names
}

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func wantFault(t *testing.T, err error, id, text string) {
	t.Helper()
	if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.ID != id || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want %s with %q", err, id, text)
	}
}

func wantFailure(t *testing.T, r oci.Request, id, text string) {
	t.Helper()
	parent := t.TempDir()
	_, err := oci.Build(t.Context(), r, filepath.Join(parent, "image"))
	wantFault(t, err, id, text)
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("the failure left %v", left)
	}
}

func TestDefaultBase(t *testing.T) {
	p := program(t, server, files{
		"server.libs/libfontmanager.so":       object{needs: []string{"libawt.so", "libjvm.so", "libfreetype.so.6"}}.String(),
		"server.libs/libawt.so":               object{}.String(),
		"server.libs/libawt_xawt.so":          object{needs: []string{"libX11.so.6"}}.String(),
		"root/usr/lib/libfreetype.so.6":       object{needs: []string{"libpng.so.16"}}.String(),
		"root/usr/lib/libpng.so.16":           object{needs: []string{"libfreetype.so.6"}}.String(),
		"root/lib64/libpng.so.16":             object{arm: true}.String(),
		"root/lib64/libnss_dns.so.2":          object{}.String(),
		"root/usr/lib/locale/C.utf8/LC_CTYPE": "letters",
		"gcc/libstdc++.so.6":                  object{}.String(),
		"ca.pem":                              "authorities",
		"bom.json":                            "bill",
	})
	dir := filepath.Dir(p.Path)
	p.SBOM, p.ToolchainLibraries = filepath.Join(dir, "bom.json"), []string{filepath.Join(dir, "gcc", "libstdc++.so.6")}
	image := buildImage(t, oci.Request{Executables: []oci.Executable{p}, Certificates: filepath.Join(dir, "ca.pem"), SystemLibraries: []string{"libstdc++.so.6"}})

	found := contents(t, image)
	same(t, []string{"server", "server.cdx.json", "server.libs", "server.libs/libawt.so", "server.libs/libawt_xawt.so", "server.libs/libfontmanager.so"}, under(found, "app/"))
	same(t, []string{"ld-linux-x86-64.so.2", "libc.so.6", "libfreetype.so.6", "libnss_dns.so.2", "libpng.so.16", "libstdc++.so.6", "locale", "locale/C.utf8", "locale/C.utf8/LC_CTYPE"}, under(found, "usr/lib/"))
	for name, want := range (files{
		"app/server":                        server.String(),
		"app/server.cdx.json":               "bill",
		"etc/passwd":                        "root:x:0:0:root:/root:/sbin/nologin\nnonroot:x:65532:65532:nonroot:/home/nonroot:/sbin/nologin\n",
		"etc/ssl/certs/ca-certificates.crt": "authorities",
		"home/nonroot":                      "700 65532",
		"lib64":                             "usr/lib",
		"tmp":                               "1777 0",
		"usr/lib/libpng.so.16":              object{needs: []string{"libfreetype.so.6"}}.String(),
	}) {
		same(t, want, found[name])
	}
	same(t, v1.Config{
		Entrypoint: []string{"/app/server"},
		Env:        []string{"SSL_CERT_FILE=/etc/ssl/certs/ca-certificates.crt", "LANG=C.UTF-8"},
		User:       "65532:65532",
		WorkingDir: "/app",
	}, configOf(t, image))
}

func TestStaticExecutableGetsNoLibraries(t *testing.T) {
	same(t, []string(nil), under(contents(t, buildImage(t, request(program(t, object{}, nil)))), "usr"))
}

func TestLoaderElsewhere(t *testing.T) {
	p := program(t, object{loader: "/opt/musl/ld.so"}, files{"root/opt/musl/ld.so": object{}.String()})
	same(t, object{}.String(), contents(t, buildImage(t, request(p)))["opt/musl/ld.so"])
}

func TestSettings(t *testing.T) {
	p := program(t, server, nil)
	data := writeFiles(t, files{"a=b c.txt": "file", "tree/deep/é.txt": "leaf"})
	p.Runfiles = files{"_main/a=b c.txt": filepath.Join(data, "a=b c.txt"), "other/tree": filepath.Join(data, "tree")}
	image := buildImage(t, oci.Request{
		Executables: []oci.Executable{p},
		Args:        []string{"--name=$HOME 'x'", ""},
		Env:         files{"B": "x=y", "A": ""},
		Labels:      files{"team": "shop"},
		Ports:       []string{"8080", "53/UDP"},
		User:        "1000",
		Workspace:   "_main",
	})
	same(t, v1.Config{
		Cmd:          []string{"--name=$HOME 'x'", ""},
		Entrypoint:   []string{"/app/server"},
		Env:          []string{"RUNFILES_DIR=/app/server.runfiles", "A=", "B=x=y"},
		ExposedPorts: map[string]struct{}{"8080/tcp": {}, "53/udp": {}},
		Labels:       files{"team": "shop"},
		User:         "1000",
		WorkingDir:   "/app/server.runfiles/_main",
	}, configOf(t, image))
	found := contents(t, image)
	same(t, "file", found["app/server.runfiles/_main/a=b c.txt"])
	same(t, "leaf", found["app/server.runfiles/other/tree/deep/é.txt"])
}

// asLinks copies a directory as Bazel's sandbox does.
func asLinks(t *testing.T, dir string) string {
	t.Helper()
	links := t.TempDir()
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(filepath.Join(links, name), 0o700))
		}
		return os.Symlink(filepath.Join(dir, name), filepath.Join(links, name))
	}))
	return links
}

func TestDigestDependsOnlyOnContent(t *testing.T) {
	side := files{"server.libs/libawt.so": object{}.String()}
	_, first := build(t, request(program(t, server, side), program(t, armServer, nil)))

	p := program(t, server, side)
	check(t, errors.Join(os.Chmod(p.Path, 0o500), os.Chtimes(p.Path, time.Time{}, time.Unix(1e9, 0))))
	p.Sysroot, p.SideLibraries = asLinks(t, p.Sysroot), asLinks(t, p.SideLibraries)
	_, second := build(t, request(program(t, armServer, nil), p))
	same(t, first, second)

	if _, changed := build(t, request(program(t, server, nil), program(t, armServer, nil))); changed == first {
		t.Error("a side library is not in the digest")
	}
}

func TestBadRequests(t *testing.T) {
	p := program(t, server, nil)
	with := func(edit func(*oci.Request)) oci.Request {
		r := request(p)
		edit(&r)
		return r
	}
	runfiles := func(named files) oci.Request {
		return with(func(r *oci.Request) { r.Executables[0].Runfiles = named })
	}
	for _, c := range []struct {
		r        oci.Request
		id, text string
	}{
		{request(), "no-executable", ""},
		{request(p, p), "bad-architecture", "is for amd64 too"},
		{request(program(t, server, files{"server": "#!/bin/sh"})), "not-elf", "server"},
		{request(oci.Executable{Path: p.Path}), "missing-library", "server needs " + loader},
		{request(program(t, object{loader: loader, needs: []string{"libz.so.1"}}, nil)), "missing-library", "server needs libz.so.1"},
		{request(program(t, server, files{"server.libs/libf.so": object{needs: []string{"libfreetype.so.6"}}.String()})), "missing-library", "libf.so needs libfreetype.so.6"},
		{request(program(t, server, files{"root/lib64/libc.so.6": object{defines: "GLIBC_2.17"}.String()})), "old-library", "GLIBC_2.34"},
		{with(func(r *oci.Request) { r.SystemLibraries = []string{"libtypo.so"} }), "missing-library", "libtypo.so"},
		{oci.Request{Executables: []oci.Executable{program(t, object{}, nil)}, SystemLibraries: []string{"libm.so.6"}}, "missing-library", "static"},
		{with(func(r *oci.Request) { r.Ports = []string{"80:8080"} }), "bad-port", "80:8080"},
		{with(func(r *oci.Request) { r.Ports = []string{"80/http"} }), "bad-port", "80/http"},
		{with(func(r *oci.Request) { r.Env = files{"": "x"} }), "bad-env", ""},
		{runfiles(files{"../../etc/passwd": p.Path}), "bad-runfile", "../../etc/passwd"},
		{runfiles(files{"_main/.wh.x": p.Path}), "bad-file", ".wh."},
		{runfiles(files{"a": p.Path, "a/b": p.Path}), "bad-file", "is no directory"},
	} {
		wantFailure(t, c.r, c.id, c.text)
	}
}

func TestOutputIsNeverOverwritten(t *testing.T) {
	r := request(program(t, server, nil))
	_, err := oci.Build(t.Context(), r, t.TempDir())
	check(t, err)

	dir := writeFiles(t, files{"mine": "kept"})
	for _, out := range []string{dir, filepath.Join(dir, "mine")} {
		_, err = oci.Build(t.Context(), r, out)
		wantFault(t, err, "output-exists", out)
	}
	_, err = os.Stat(filepath.Join(dir, "mine"))
	check(t, err)
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := oci.Build(ctx, request(program(t, server, nil)), t.TempDir()); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
