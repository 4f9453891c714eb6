package oci

import (
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

var ociLayerTypes = map[types.MediaType]types.MediaType{
	types.DockerLayer:             types.OCILayer,
	types.DockerUncompressedLayer: types.OCIUncompressedLayer,
}

// startFromBase takes over the layers and settings of the given base, if the program can run on it.
func (b *builder) startFromBase(ctx context.Context) error {
	base, err := b.chooseBase()
	if err != nil {
		return err
	}
	b.config = base.config
	for _, layer := range base.manifest.Layers {
		if err := b.copyLayer(base.layout, layer); err != nil {
			return err
		}
	}
	// A history must account for every layer, or for none.
	if len(b.config.History) == 0 {
		b.config.History = slices.Repeat([]v1.History{{Created: v1.Time{Time: epoch()}}}, len(b.layers))
	}
	root, err := readRoot(ctx, base.whole, b.scratch)
	if err != nil {
		return base.layout.fault("cannot read the image's files: %v", err)
	}
	if err := b.checkLibraries(root); err != nil {
		return err
	}
	files, err := b.missingFromBase(root)
	if err != nil {
		return err
	}
	return b.addLayer(ctx, "user", files)
}

func (b *builder) chooseBase() (*storedImage, error) {
	var chosen *storedImage
	fault := &diag.Error{ID: "base-platform", Position: diag.Position{Source: strings.Join(b.Bases, ", ")}}
	for _, dir := range b.Bases {
		tops, err := layout(dir).tops()
		if err != nil {
			return nil, err
		}
		images, err := layout(dir).images(tops, b.architecture)
		if err != nil {
			return nil, err
		}
		for _, image := range images {
			if chosen != nil && chosen.descriptor.Digest != image.descriptor.Digest {
				fault.Message = fmt.Sprintf("the base has two images for linux/%s: %s and %s", b.architecture, chosen.descriptor.Digest, image.descriptor.Digest)
				fault.Fix = "pull only one of them"
				return nil, fault
			}
			chosen = image
		}
	}
	if chosen == nil {
		fault.Message = "the base has no image for linux/" + b.architecture
		fault.Fix = "pull that platform too"
		fault.BazelFix = "pull that platform too, and set base to a filegroup of each platform's layout"
		return nil, fault
	}
	return chosen, nil
}

func (b *builder) copyLayer(from layout, layer v1.Descriptor) error {
	file, err := os.Open(from.path(layer.Digest))
	if err != nil {
		return from.fault("the layout lacks a layer: %v", err)
	}
	defer file.Close()
	if kind, isDocker := ociLayerTypes[layer.MediaType]; isDocker {
		layer.MediaType = kind
	}
	copied, err := b.out.put(layer.MediaType, func(w io.Writer) error {
		_, err := io.Copy(w, file)
		return err
	})
	if err == nil && copied.Digest != layer.Digest {
		return from.fault("the layer %s does not have that digest", layer.Digest)
	}
	b.layers = append(b.layers, layer)
	return err
}

func (b *builder) checkLibraries(root rootFS) error {
	searchPath, overridden := b.Env["LD_LIBRARY_PATH"]
	for _, entry := range b.config.Config.Env {
		if value, found := strings.CutPrefix(entry, "LD_LIBRARY_PATH="); found && !overridden {
			searchPath = value
		}
	}
	directories := slices.Concat(strings.FieldsFunc(searchPath, func(r rune) bool { return r == ':' }), []string{"/usr/local/lib"}, libraryDirectories(b.architecture))
	l := linker{
		architecture: b.architecture,
		candidates: func(name string) (files []string) {
			if path.IsAbs(name) {
				return []string{root.resolve(name).source}
			}
			for _, dir := range directories {
				files = append(files, root.resolve(path.Join(dir, name)).source)
			}
			return files
		},
		place: "the base",
		fix:   "choose a base that has it, or none; or link against a sysroot that matches the base",
	}
	return l.link(b.program, b.SystemLibraries)
}

// missingFromBase switches a base that would run as root to the non-root user, and returns what it lacks for that.
func (b *builder) missingFromBase(root rootFS) (tree, error) {
	files := tree{}
	if root.resolve("/tmp").Typeflag == 0 {
		files["/tmp"] = directory(0o1777)
	}
	user, _, _ := strings.Cut(b.config.Config.User, ":")
	if b.User != "" || !slices.Contains([]string{"", "0", "root"}, user) {
		return files, nil
	}
	b.config.Config.User = nonRootUser
	passwd := []byte(rootAccount)
	if source := root.resolve("/etc/passwd").source; source != "" {
		var err error
		if passwd, err = os.ReadFile(source); err != nil {
			return nil, err
		}
	}
	for line := range strings.Lines(string(passwd)) {
		if fields := strings.Split(line, ":"); len(fields) > 2 && fields[2] == fmt.Sprint(nonRootID) {
			return files, nil
		}
	}
	files.addAccount(string(passwd))
	return files, nil
}
