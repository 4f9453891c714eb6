// Package oci puts Linux executables into container images, and pushes them. It needs no daemon.
//
// An image's digest depends only on the content of its inputs: no time, owner, file mode or path
// of the machine reaches it.
package oci

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/executable"
)

// Executable is one architecture's program, and what goes with it.
type Executable struct {
	// Path is the ELF file, which becomes /app/ and its base name.
	Path string
	// SideLibraries is the directory NAME.libs, if there is one.
	SideLibraries string
	// SBOM, if set, becomes /app/NAME.cdx.json.
	SBOM string
	// Runfiles maps slash-separated paths in /app/NAME.runfiles to files and directories.
	Runfiles map[string]string
	// Sysroot is where the default base takes its loader and libraries from: "/" for this
	// machine's, and empty for none.
	Sysroot string
	// ToolchainLibraries are files to fall back on for a library that Sysroot lacks.
	ToolchainLibraries []string
}

// Request describes an image.
type Request struct {
	// Executables are one for each architecture. Several make an index.
	Executables []Executable
	// Bases are OCI layout directories, which together hold one image for each architecture.
	// With none, the base holds only what the executable needs.
	Bases []string
	// Certificates is a PEM file for the default base. See [ExportCertificates].
	Certificates string
	// SystemLibraries are loaded while the program runs, such as "libstdc++.so.6". The default
	// base gains them, and a given one must have them.
	SystemLibraries []string

	Args   []string
	Env    map[string]string
	Labels map[string]string
	// Ports are such as "8080" and "53/udp".
	Ports []string
	// User defaults to the base's unless that is root, and otherwise to 65532:65532.
	User string
	// Workspace is the directory in the runfiles, if there are any, where the program starts.
	Workspace string
}

// Build writes the image as an OCI layout to dir, which must be absent or empty, and returns its digest.
func Build(ctx context.Context, r Request, dir string) (string, error) {
	byArchitecture, err := architectures(r.Executables)
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(filepath.Clean(dir)), ".oci.*")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	out, err := newLayout(filepath.Join(scratch, "layout"))
	if err != nil {
		return "", err
	}

	images := make([]v1.Descriptor, len(byArchitecture))
	faults := make([]error, len(images))
	var group sync.WaitGroup
	for i, architecture := range slices.Sorted(maps.Keys(byArchitecture)) {
		group.Go(func() {
			b := builder{Request: r, program: byArchitecture[architecture], architecture: architecture, out: out, scratch: scratch}
			images[i], faults[i] = b.build(ctx)
		})
	}
	group.Wait()
	if err := errors.Join(faults...); err != nil {
		return "", err
	}
	top := images[0]
	if len(images) > 1 {
		if top, err = out.putJSON(types.OCIImageIndex, newIndex(images...)); err != nil {
			return "", err
		}
	}
	if err := out.finish(top); err != nil {
		return "", err
	}
	if err := removeEmptyDirectory(dir); err != nil {
		return "", err
	}
	return top.Digest.String(), os.Rename(string(out), dir)
}

func removeEmptyDirectory(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err != nil || len(entries) > 0 {
		return &diag.Error{ID: "output-exists", Position: diag.Position{Source: dir}, Message: "the output exists, and is no empty directory", Cause: err}
	}
	return os.Remove(dir)
}

func architectures(executables []Executable) (map[string]Executable, error) {
	if len(executables) == 0 {
		return nil, &diag.Error{ID: "no-executable", Message: "an image needs an executable"}
	}
	found := map[string]Executable{}
	for _, program := range executables {
		info, err := executable.Inspect(program.Path)
		if err != nil {
			return nil, err
		}
		fault := &diag.Error{ID: "bad-architecture", Position: diag.Position{Source: program.Path}}
		if other, taken := found[info.Architecture]; taken {
			fault.Message = fmt.Sprintf("%s is for %s too, and an index holds one image for each architecture", other.Path, info.Architecture)
			return nil, fault
		}
		if triples[info.Architecture] == "" {
			fault.Message = fmt.Sprintf("the file is for %s, not for amd64 or arm64", info.Architecture)
			return nil, fault
		}
		found[info.Architecture] = program
	}
	return found, nil
}
