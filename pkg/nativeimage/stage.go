package nativeimage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// inScratch calls work in a new directory that holds the toolchains, and removes it.
// It lies in the output directory parent: results are renamed into place from there, and a build
// system that clears its outputs also clears what a killed run left.
func (r Request) inScratch(parent string, work func(scratch string) error) error {
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, ".aot-compile-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", parent, errors.Unwrap(err))
	}
	absolute, err := filepath.Abs(scratch)
	err = errors.Join(err,
		os.MkdirAll(filepath.Join(scratch, homeDir), 0o755),
		os.MkdirAll(filepath.Join(scratch, tempDir), 0o755),
		r.stageToolchain(scratch))
	if r.isCross() {
		err = errors.Join(err, link(r.Target.Home, filepath.Join(scratch, targetHome)))
	}
	if err == nil {
		err = work(absolute)
	}
	return errors.Join(err, os.RemoveAll(scratch))
}

// stageInputs adds what is particular to the image.
func (r Request) stageInputs(ctx context.Context, scratch string, major int) ([]metadata.Note, error) {
	var notes []metadata.Note
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() (err error) {
		notes, err = manifest.Export(r.Manifest, major, filepath.Join(scratch, metadataDir))
		return err
	})
	if r.isCross() {
		group.Go(func() error { return link(r.Target.Probes, filepath.Join(scratch, probesDir)) })
	}
	if r.ownFeatures() != nil {
		group.Go(func() error { return r.stageFeatures(ctx, scratch) })
	}
	// Entries are copied: the driver resolves links before it matches an exclusion.
	for index, entry := range r.ClassPath.Entries() {
		if r.Manifest.GetClassPath()[index].GetRemoved() {
			continue
		}
		group.Go(func() error {
			staged := filepath.Join(scratch, entryPath(index, entry.Name))
			if err := os.MkdirAll(filepath.Dir(staged), 0o755); err != nil {
				return err
			}
			return entry.Stage(ctx, staged, removedFiles(r.Manifest.GetClassPath()[index])...)
		})
	}
	for index, profile := range r.Options.Profiles {
		group.Go(func() error { return link(profile, filepath.Join(scratch, profilePath(index))) })
	}
	for _, file := range r.Files {
		group.Go(func() error { return link(file, filepath.Join(scratch, file)) })
	}
	err := group.Wait()
	return notes, err
}

// removedFiles are left out of the builder's copy of an entry.
func removedFiles(entry *aotv1.ClassPathEntry) (files []string) {
	for _, hidden := range entry.GetHiddenFiles() {
		if isRemoved(hidden) {
			files = append(files, hidden.GetPath())
		}
	}
	return files
}

func isRemoved(hidden *aotv1.HiddenFile) bool {
	return hidden.GetReason() == aotv1.HiddenFile_REASON_FRAMEWORK
}

// environment is all that the builder sees. Its locale becomes the image's file name encoding.
func (r Request) environment(scratch string) []string {
	// After the compiler's own directory come those that Bazel gives to C actions, on which
	// toolchains rely for the assembler, the linker or their wrapper scripts.
	path := []string{filepath.Join(scratch, toolsDir), filepath.Join(scratch, compilerDir)}
	if r.GraalVM.OS != "windows" {
		path = append(path, "/bin", "/usr/bin", "/usr/local/bin")
	}
	locale := hermetic.UTF8Locale
	if r.GraalVM.OS == "macos" {
		locale = "LC_ALL=en_US.UTF-8"
	}
	return append([]string{
		"PATH=" + strings.Join(path, r.GraalVM.listSeparator()),
		"HOME=" + filepath.Join(scratch, homeDir),
		r.GraalVM.onWindows("TMP=", "TMPDIR=") + filepath.Join(scratch, tempDir),
		locale,
	}, r.C.Environment...)
}

func link(target, name string) error {
	absolute, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	if _, err := os.Stat(target); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.Symlink(absolute, name)
}
