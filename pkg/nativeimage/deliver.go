package nativeimage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/executable"
	"github.com/rules-aot/rules_aot/pkg/report"
)

const artifactsFile = "build-artifacts.json"

// deliver moves what the builder wrote to its places, the image last: with it, all is there.
func (r Request) deliver(scratch string) error {
	out := filepath.Join(scratch, outputDir)
	listing, err := os.ReadFile(filepath.Join(out, artifactsFile))
	if err != nil {
		return &diag.Error{ID: "builder-failed", Message: "native-image ended without an image; an extra argument may have stopped it early", Cause: err}
	}
	var artifacts map[string][]string
	if err := json.Unmarshal(listing, &artifacts); err != nil {
		return fmt.Errorf("native-image's %s: %w", artifactsFile, err)
	}
	if r.isCross() {
		if err := r.useTargetLibraries(out, artifacts["jdk_libraries"]); err != nil {
			return err
		}
	}
	libraries := cmp.Or(r.Outputs.Libraries, filepath.Dir(r.Outputs.Image))
	destinations := map[string]string{}
	for kind, dir := range map[string]string{
		"jdk_libraries":      libraries,
		"language_home":      libraries,
		"language_resources": libraries,
		"c_headers":          r.Outputs.Headers,
		"import_libraries":   r.Outputs.Headers,
		"debug_info":         r.Outputs.DebugInfo,
	} {
		for _, name := range artifacts[kind] {
			destinations[name] = dir
		}
	}

	image := r.imageFile()
	if err := r.describe(out, image); err != nil {
		return err
	}
	tooLarge := report.CheckSize(filepath.Join(out, image), out, r.MaxSize)
	if r.Outputs.Report != "" { // If this image got no report, that of an earlier one must not pass for it.
		err = os.RemoveAll(filepath.Join(r.Outputs.Report, report.FileName))
	}
	err = errors.Join(err, moveInto(r.Outputs.Report, filepath.Join(scratch, argsFile)))
	files, unreadable := os.ReadDir(out)
	for _, file := range files {
		dir, listed := destinations[file.Name()]
		if !listed {
			dir = r.Outputs.Report
		}
		// An earlier image must keep its own libraries.
		if file.Name() != image && (tooLarge == nil || !listed) {
			err = errors.Join(err, moveInto(dir, filepath.Join(out, file.Name())))
		}
	}
	if err := errors.Join(err, unreadable, tooLarge); err != nil {
		return err
	}
	return os.Rename(filepath.Join(out, image), r.Outputs.Image)
}

// describe adds to the report what a Linux image needs where it runs.
func (r Request) describe(out, image string) error {
	if r.GraalVM.OS != "linux" || r.Outputs.Report == "" {
		return nil
	}
	info, err := executable.Inspect(filepath.Join(out, image))
	if err != nil {
		return err
	}
	content, err := json.MarshalIndent(info, "", "  ")
	return errors.Join(err, os.WriteFile(filepath.Join(out, "executable.json"), append(content, '\n'), 0o644))
}

// moveInto moves a file or directory into dir, in place of an earlier one. An empty dir drops it.
func moveInto(dir, path string) error {
	if dir == "" {
		return nil
	}
	target := filepath.Join(dir, filepath.Base(path))
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.RemoveAll(target)); err != nil {
		return err
	}
	return os.Rename(path, target)
}
