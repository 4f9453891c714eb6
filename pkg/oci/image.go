package oci

import (
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

const appDirectory = "/app"

// builder makes the image of one architecture.
type builder struct {
	Request
	program      Executable
	architecture string
	out          layout
	scratch      string

	config v1.ConfigFile
	layers []v1.Descriptor
}

func (b *builder) build(ctx context.Context) (v1.Descriptor, error) {
	start := b.startFromNothing
	if len(b.Bases) > 0 {
		start = b.startFromBase
	}
	for _, step := range []func(context.Context) error{start, b.configure, b.addRunfiles, b.addProgram} {
		if err := step(ctx); err != nil {
			return v1.Descriptor{}, err
		}
	}
	config, err := b.out.putJSON(types.OCIConfigJSON, b.config)
	if err != nil {
		return v1.Descriptor{}, err
	}
	image, err := b.out.putJSON(types.OCIManifestSchema1, v1.Manifest{SchemaVersion: 2, MediaType: types.OCIManifestSchema1, Config: config, Layers: b.layers})
	image.Platform = b.config.Platform()
	return image, err
}

func (b *builder) entrypoint() string { return path.Join(appDirectory, filepath.Base(b.program.Path)) }

func (b *builder) addLayer(ctx context.Context, purpose string, files tree) error {
	if len(files) == 0 {
		return nil
	}
	layer, diffID, err := b.out.putLayer(ctx, files)
	b.layers = append(b.layers, layer)
	b.config.RootFS.DiffIDs = append(b.config.RootFS.DiffIDs, diffID)
	b.config.History = append(b.config.History, v1.History{Created: v1.Time{Time: epoch()}, CreatedBy: "rules_aot: " + purpose})
	return err
}

// addRunfiles gives data a layer of its own, so that a change in the code does not upload it again.
func (b *builder) addRunfiles(ctx context.Context) error {
	files := tree{}
	for name, source := range b.program.Runfiles {
		if !filepath.IsLocal(name) {
			return &diag.Error{ID: "bad-runfile", Position: diag.Position{Source: source}, Message: fmt.Sprintf("%q is no path inside the runfiles", name)}
		}
		if err := files.copy(path.Join(b.entrypoint()+".runfiles", name), source); err != nil {
			return err
		}
	}
	if len(b.program.Runfiles) > 0 {
		files[b.config.Config.WorkingDir] = directory(0o755)
	}
	return b.addLayer(ctx, "runfiles", files)
}

func (b *builder) addProgram(ctx context.Context) error {
	files := tree{}
	for suffix, source := range map[string]string{"": b.program.Path, ".libs": b.program.SideLibraries, ".cdx.json": b.program.SBOM} {
		if source == "" {
			continue
		}
		if err := files.copy(b.entrypoint()+suffix, source); err != nil {
			return err
		}
	}
	return b.addLayer(ctx, "executable", files)
}

// configure puts the request's settings over the base's.
func (b *builder) configure(context.Context) error {
	b.config.Created = v1.Time{Time: epoch()}
	c := &b.config.Config
	c.Entrypoint, c.Cmd, c.WorkingDir = []string{b.entrypoint()}, b.Args, appDirectory
	// It would check the program that the base was made for.
	c.Healthcheck = nil
	if len(b.program.Runfiles) > 0 {
		runfiles := b.entrypoint() + ".runfiles"
		c.WorkingDir = path.Join(runfiles, b.Workspace)
		c.Env = setEnv(c.Env, "RUNFILES_DIR", runfiles)
	}
	if b.User != "" {
		c.User = b.User
	}
	for _, name := range slices.Sorted(maps.Keys(b.Env)) {
		if name == "" || strings.Contains(name, "=") {
			return &diag.Error{ID: "bad-env", Message: fmt.Sprintf("%q cannot name an environment variable", name)}
		}
		c.Env = setEnv(c.Env, name, b.Env[name])
	}
	if c.Labels == nil {
		c.Labels = map[string]string{}
	}
	maps.Copy(c.Labels, b.Labels)
	if c.ExposedPorts == nil {
		c.ExposedPorts = map[string]struct{}{}
	}
	for _, text := range b.Ports {
		port, err := parsePort(text)
		if err != nil {
			return err
		}
		c.ExposedPorts[port] = struct{}{}
	}
	return nil
}

func setEnv(env []string, name, value string) []string {
	others := slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	return append(others, name+"="+value)
}

func parsePort(text string) (string, error) {
	digits, protocol, hasProtocol := strings.Cut(strings.ToLower(text), "/")
	if !hasProtocol {
		protocol = "tcp"
	}
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || number == 0 || !slices.Contains([]string{"tcp", "udp", "sctp"}, protocol) {
		return "", &diag.Error{ID: "bad-port", Message: fmt.Sprintf("%q is no port", text), Fix: `write it as "8080" or "53/udp"`}
	}
	return fmt.Sprintf("%d/%s", number, protocol), nil
}
