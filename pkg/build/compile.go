package build

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/internal/claim"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	"github.com/rules-aot/rules_aot/pkg/report"
)

// The directory that is cached holds these.
const (
	imageDir     = "image"
	librariesDir = "libraries"
	headersDir   = "headers"
	debugInfoDir = "debug-info"
	reportDir    = "report"
)

// compile builds in a directory beside the image, or fills that from the cache, and then moves the
// results to their places.
func (j *job) compile(ctx context.Context) (result nativeimage.Result, hit bool, err error) {
	scratch, err := claim.NewScratch(filepath.Dir(j.Compile.Outputs.Image))
	if err != nil {
		return result, false, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	stage := filepath.Join(scratch.Dir, "results")
	inputs := func() (cache.Key, error) { return j.compileKey(ctx, j.staged(""), scratch.Dir) }
	if hit, err = j.cached(ctx, "compile", stage, inputs, func() error { return j.compileInto(ctx, stage, scratch.Dir) }); err != nil {
		return result, false, err
	}
	err = readResult(stage, &result)
	if log := j.Compile.Outputs.Log; err == nil && hit && log != "" {
		err = atomicfile.WriteBytes(log, []byte("The image came from the cache, so native-image did not run.\n"))
	}
	if err != nil {
		return result, false, err
	}
	return result, hit, j.deliver(stage)
}

// staged returns the compile's request with its outputs in stage. It keeps the names that get into
// the image, and leaves out the size limit, so that a new limit needs no compile.
func (j *job) staged(stage string) nativeimage.Request {
	r, wanted := j.Compile, j.Compile.Outputs
	in := func(given string, names ...string) string {
		if given == "" {
			return ""
		}
		return filepath.Join(stage, filepath.Join(names...))
	}
	r.Outputs.Image = in(wanted.Image, imageDir, filepath.Base(wanted.Image))
	r.Outputs.Libraries = in(wanted.Libraries, librariesDir)
	if filepath.Clean(wanted.Libraries) == filepath.Dir(wanted.Image) {
		r.Outputs.Libraries = ""
	} else if filepath.Dir(filepath.Clean(wanted.Libraries)) == filepath.Dir(wanted.Image) {
		r.Outputs.Libraries = in(wanted.Libraries, imageDir, filepath.Base(wanted.Libraries))
	}
	r.Outputs.Headers, r.Outputs.DebugInfo = filepath.Join(stage, headersDir), filepath.Join(stage, debugInfoDir)
	if r.MaxSize > 0 || wanted.Report != "" {
		r.Outputs.Report = filepath.Join(stage, reportDir)
	}
	r.MaxSize, r.Outputs.Log = 0, ""
	return r
}

func (j *job) compileInto(ctx context.Context, stage, scratch string) error {
	r := j.staged(stage)
	if j.needsProbes() {
		programs := filepath.Join(scratch, "probes")
		r.Target.Probes = filepath.Join(scratch, "probe-results")
		if err := nativeimage.BuildProbes(ctx, r.GraalVM, r.C, r.Target, programs); err != nil {
			return err
		}
		if err := nativeimage.RunProbes(ctx, programs, j.Emulator, r.Target.Probes); err != nil {
			return err
		}
	}
	r.Outputs.Log = j.Compile.Outputs.Log // It is wanted most after a failure.
	result, err := nativeimage.Compile(ctx, r)
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		j.report(Event{Step: "compile", State: Warned, Warning: warning})
	}
	return writeResult(stage, result)
}

// deliver moves the image last: with it, all is there. One over the size limit leaves only its report.
func (j *job) deliver(stage string) error {
	from, to := j.staged(stage).Outputs, j.Compile.Outputs
	tooLarge := report.CheckSize(from.Image, from.Report, j.Compile.MaxSize)
	if to.Report != "" { // If this image got no report, that of an earlier one must not pass for it.
		if err := os.RemoveAll(filepath.Join(to.Report, report.FileName)); err != nil {
			return err
		}
	}
	if err := cmp.Or(moveAll(from.Report, to.Report), tooLarge); err != nil {
		return err
	}
	err := errors.Join(moveAll(from.Headers, to.Headers), moveAll(from.DebugInfo, to.DebugInfo))
	if from.Libraries == "" {
		err = errors.Join(err, moveAll(filepath.Dir(from.Image), filepath.Dir(to.Image), filepath.Base(from.Image)))
	} else {
		err = errors.Join(err, moveAll(from.Libraries, to.Libraries))
	}
	if err != nil {
		return err
	}
	return os.Rename(from.Image, to.Image)
}

// moveAll moves what is in one directory into another, in place of what has the same names there.
func moveAll(from, to string, except ...string) error {
	children, err := os.ReadDir(from)
	if to == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, child := range children {
		if !slices.Contains(except, child.Name()) {
			err = errors.Join(err, os.MkdirAll(to, 0o755), move(filepath.Join(from, child.Name()), filepath.Join(to, child.Name()), child.IsDir()))
		}
	}
	return err
}

// move copies where it cannot rename, which is between file systems.
func move(from, to string, isDir bool) error {
	if isDir {
		if err := os.RemoveAll(to); err != nil {
			return err
		}
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	if isDir {
		return os.CopyFS(to, os.DirFS(from))
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(to, content)
}
