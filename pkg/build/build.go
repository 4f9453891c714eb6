package build

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Result describes a finished build.
type Result struct {
	// Image is the path of the executable or shared library.
	Image string
	// Cached holds if the image came from the cache.
	Cached   bool
	Manifest *aotv1.Manifest
	Warnings []*diag.Error
	// Notes say what this GraalVM's metadata formats could not express exactly.
	Notes []metadata.Note
}

// Run builds the image. It checks the options before it starts a JVM and the program before it
// compiles. After an error, cancellation too, the image is as it was and no process or file is left.
func Run(ctx context.Context, r Request) (_ *Result, err error) {
	j := &job{Request: r}
	j.Merge.KeepGoing = false
	if err := errors.Join(j.findTools(), j.nameImage()); err != nil {
		return nil, err
	}
	path, err := j.resolve(ctx)
	if err != nil {
		return nil, err
	}
	if err := j.checkOptions(ctx, path); err != nil {
		return nil, err
	}
	if err := j.findRepository(ctx, path); err != nil {
		return nil, err
	}
	prepared, err := j.prepare(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, prepared.Close()) }()
	if err := j.check(ctx, prepared); err != nil {
		return nil, err
	}
	j.Compile.ClassPath, j.Compile.Manifest = prepared.ClassPath, prepared.Manifest
	compiled, hit, err := j.compile(ctx)
	if err != nil {
		return nil, err
	}
	return &Result{Image: j.Compile.Outputs.Image, Cached: hit, Manifest: prepared.Manifest, Warnings: j.warnings, Notes: compiled.Notes}, nil
}

func (j *job) findTools() (err error) {
	if j.GraalVM.Home == "" {
		j.GraalVM, err = FindGraalVM()
	}
	j.Compile.GraalVM = j.GraalVM.GraalVM
	compiler, missing := FindCompiler(j.Compile.C.Compiler)
	j.Compile.C.Compiler = compiler
	return errors.Join(err, missing)
}

// executableStarts are the first bytes of ELF, Mach-O and PE files.
var executableStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "MZ"}

func (j *job) nameImage() error {
	image := &j.Compile.Outputs.Image
	if *image != "" {
		return nil
	}
	if len(j.Sources) > 0 && j.Sources[0].FS == nil {
		*image = ImageBeside(j.Sources[0].Path, j.Compile.Options.SharedLibrary)
	}
	if *image == "" {
		return &diag.Error{ID: "bad-option", Message: "the class path starts with no jar to name the image after", Fix: "pass --out"}
	}
	// A jar often has a start script of its own name beside it.
	file, err := os.Open(*image)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	if slices.ContainsFunc(executableStarts, func(magic string) bool { return strings.HasPrefix(string(start), magic) }) {
		return nil
	}
	return &diag.Error{ID: "bad-option", Position: diag.Position{Source: *image}, Message: "the image would replace this, which is no native executable", Fix: "pass --out"}
}

// checkOptions finds at once what would otherwise fail after the AOT steps.
func (j *job) checkOptions(ctx context.Context, path *classpath.Path) (err error) {
	mainClass := j.Merge.MainClass
	if mainClass == "" && !j.Compile.Options.SharedLibrary {
		if mainClass, err = j.generatedMainClass(ctx, path); mainClass == "" {
			return cmp.Or[error](err, &diag.Error{ID: "main-class-missing", Message: "the first entry of the class path names no main class", Fix: "pass --main-class"})
		}
	}
	var faults []error
	if image := j.Compile.Outputs.Image; isDirectory(image) || !isDirectory(filepath.Dir(image)) {
		faults = append(faults, &diag.Error{ID: "bad-option", Position: diag.Position{Source: image}, Message: "not the name of a file in a directory that exists", Fix: "change --out"})
	}
	trial := j.Compile
	trial.Manifest = &aotv1.Manifest{MainClass: mainClass}
	_, err = nativeimage.Arguments(trial)
	return errors.Join(append(faults, err, j.findEmulator())...)
}

func (j *job) needsProbes() bool {
	target := j.Compile.Target
	return target.CPU != "" && target.CPU != j.GraalVM.CPU && target.Probes == ""
}

func (j *job) findEmulator() (err error) {
	if !j.needsProbes() {
		return nil
	}
	cpu := j.Compile.Target.CPU
	if j.Emulator == "" {
		return &diag.Error{
			ID:      "unusable-probes",
			Message: "a build for " + cpu + " needs the results of the C probes on that CPU",
			Fix:     "beside a --cc for " + cpu + ", pass an --emulator such as QEMU, or --probes with the output of aot probe-run",
		}
	}
	if j.Emulator, err = exec.LookPath(j.Emulator); err != nil {
		return &diag.Error{ID: "bad-option", Message: "the emulator: " + err.Error(), Fix: "install it, or correct --emulator", Cause: err}
	}
	j.Emulator, err = filepath.Abs(j.Emulator)
	return err
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
