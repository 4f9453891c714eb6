// Package build turns a class path into a native image in one call: it runs the frameworks' AOT
// steps, merges the metadata and compiles.
package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Request describes one build. GraalVM, Sources, Compile.C.Compiler and Compile.Outputs.Image are required.
type Request struct {
	// GraalVM comes from [OpenGraalVM].
	GraalVM GraalVM
	// Sources are the class path. If none is marked as the user's own, the jar with the main
	// class is, and each directory that holds neither the working directory nor the image.
	Sources []classpath.Source

	// These hold the choices for each stage. [Run] fills in their class path, GraalVM and manifest,
	// and gives the AOT steps the MainClass and DisabledFixes of Merge. MainClass defaults to the
	// one that the first jar names.
	Process framework.Request
	Merge   manifest.Request
	Compile nativeimage.Request

	// Emulator is a program such as qemu-aarch64. A build for another CPU needs either it, to run
	// the C probes, or their results in Compile.Target.Probes.
	Emulator string
}

// Result describes a finished build.
type Result struct {
	Manifest *aotv1.Manifest
	Warnings []*diag.Error
	// Notes say what this GraalVM's metadata formats could not express exactly.
	Notes []metadata.Note
}

// Run builds the image. It checks the options before it starts a JVM, and after an error the image
// is as it was.
func Run(ctx context.Context, r Request) (_ *Result, err error) {
	path, err := r.resolve(ctx)
	if err != nil {
		return nil, err
	}
	r.Compile.GraalVM = r.GraalVM.GraalVM
	if err := r.check(path); err != nil {
		return nil, err
	}
	prepared, err := r.prepare(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, prepared.Close()) }()
	if r.needsProbes() {
		programs, results := filepath.Join(prepared.scratch, "probes"), filepath.Join(prepared.scratch, "probe-results")
		r.Compile.Target.Probes = results
		if err := nativeimage.BuildProbes(ctx, r.Compile.GraalVM, r.Compile.C, r.Compile.Target, programs); err != nil {
			return nil, err
		}
		if err := nativeimage.RunProbes(ctx, programs, r.Emulator, results); err != nil {
			return nil, err
		}
	}
	r.Compile.ClassPath, r.Compile.Manifest = prepared.ClassPath, prepared.Manifest
	compiled, err := nativeimage.Compile(ctx, r.Compile)
	if err != nil {
		return nil, err
	}
	return &Result{Manifest: prepared.Manifest, Warnings: prepared.Warnings, Notes: compiled.Notes}, nil
}

func (r *Request) needsProbes() bool {
	target := r.Compile.Target
	return target.CPU != "" && target.CPU != r.GraalVM.CPU && target.Probes == ""
}

// check finds at once what would otherwise fail after the AOT steps.
func (r *Request) check(path *classpath.Path) error {
	var faults []error
	mainClass := r.Merge.MainClass
	if _, found := path.FindClass(mainClass); !found && (mainClass != "" || !r.Compile.Options.SharedLibrary) {
		fault := &diag.Error{ID: "main-class-missing", Message: "the first entry of the class path names no main class", Fix: "pass --main-class"}
		if mainClass != "" {
			fault.Message, fault.Fix = "the main class "+mainClass+" is not on the class path", "correct --main-class, or add the class's jar to --classpath"
		}
		return fault
	}
	if image := r.Compile.Outputs.Image; isDirectory(image) || !isDirectory(filepath.Dir(image)) {
		faults = append(faults, &diag.Error{ID: "bad-option", Position: diag.Position{Source: image}, Message: "not the name of a file in a directory that exists", Fix: "change --out"})
	}
	trial := r.Compile
	trial.Manifest = &aotv1.Manifest{MainClass: mainClass}
	_, err := nativeimage.Arguments(trial)
	return errors.Join(append(faults, err, r.findEmulator())...)
}

func (r *Request) findEmulator() (err error) {
	if !r.needsProbes() {
		return nil
	}
	cpu := r.Compile.Target.CPU
	if r.Emulator == "" {
		return &diag.Error{
			ID:      "unusable-probes",
			Message: "a build for " + cpu + " needs the results of the C probes on that CPU",
			Fix:     "beside a --cc for " + cpu + ", pass an --emulator such as QEMU, or --probes with the output of aot probe-run",
		}
	}
	if r.Emulator, err = exec.LookPath(r.Emulator); err != nil {
		return fmt.Errorf("the emulator: %w", err)
	}
	r.Emulator, err = filepath.Abs(r.Emulator)
	return err
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// markOwn gives the user's resources the default that they have under Bazel.
func (r *Request) markOwn(path *classpath.Path) {
	if slices.ContainsFunc(path.Entries(), func(entry *classpath.Entry) bool { return entry.Own }) {
		return
	}
	main, _ := path.FindClass(r.Merge.MainClass)
	for _, entry := range path.Entries() {
		entry.Own = entry == main.Entry
		if entry.IsDirectory() {
			// A class path of "." would put sources, secrets and the last image into this one.
			entry.Own = !contains(entry.Path, ".") && !contains(entry.Path, filepath.Dir(r.Compile.Outputs.Image))
		}
	}
}

// contains reports whether dir is path or one of its parents.
func contains(dir, path string) bool {
	outer, err := os.Stat(dir)
	if err != nil {
		return false
	}
	for last := os.FileInfo(nil); ; path += string(filepath.Separator) + ".." {
		info, err := os.Stat(path)
		if err != nil || os.SameFile(info, last) {
			return false
		}
		if os.SameFile(info, outer) {
			return true
		}
		last = info
	}
}

func (r *Request) repositoryWarning(path *classpath.Path) []*diag.Error {
	isLibrary := func(entry *classpath.Entry) bool { return !entry.Own && !entry.Coordinates.IsZero() }
	if r.Merge.Repository != nil || !slices.ContainsFunc(path.Entries(), isLibrary) {
		return nil
	}
	return []*diag.Error{{
		ID:      "no-repository",
		Message: "the libraries got no hints from the metadata repository, so they may fail at run time",
		Fix:     "pass a release of oracle/graalvm-reachability-metadata with --repository",
	}}
}
