package build

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/dubbo"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Prepared is a program as the builder would get it.
type Prepared struct {
	Manifest *aotv1.Manifest
	// ClassPath starts with the jars that the AOT steps wrote, which last until [Prepared.Close].
	ClassPath *classpath.Path
	// JavaHome is the JDK that the steps were given. It is empty if none was found.
	JavaHome string
	Warnings []*diag.Error

	scratch string
}

// Close removes the jars of the AOT steps.
func (p *Prepared) Close() error { return os.RemoveAll(p.scratch) }

// Frameworks returns the AOT steps that [Prepare] and [Run] look for, by name.
func Frameworks() map[string]framework.Framework {
	return map[string]framework.Framework{"spring": spring.Boot{}, "dubbo": dubbo.RPC{}}
}

// Prepare runs the AOT steps and merges the metadata, as [Run] does before it compiles. Only
// r.Sources is required, and a program without a main class is taken for a library.
//
// It needs no GraalVM, and a JDK only if the program uses a framework: r.Process.JavaHome, else
// that of r.GraalVM, else [FindJDK]'s. The caller must close the result.
func Prepare(ctx context.Context, r Request) (*Prepared, error) {
	path, err := r.resolve(ctx)
	if err != nil {
		return nil, err
	}
	return r.prepare(ctx, path)
}

// resolve opens the class path and fills in the defaults.
func (r *Request) resolve(ctx context.Context) (*classpath.Path, error) {
	path, err := classpath.Open(ctx, r.Sources)
	if err != nil {
		return nil, err
	}
	if !r.Compile.Options.SharedLibrary && len(path.Entries()) > 0 {
		first := path.Entries()[0]
		r.Merge.MainClass = cmp.Or(r.Merge.MainClass, first.Attribute("Start-Class"), first.Attribute("Main-Class"))
	}
	r.Merge.GraalVM = cmp.Or(r.GraalVM.Version, r.Merge.GraalVM, manifest.DefaultGraalVM)
	r.Process.JavaHome = cmp.Or(r.Process.JavaHome, r.GraalVM.Home, FindJDK())
	r.markOwn(path)
	return path, nil
}

func (r *Request) prepare(ctx context.Context, path *classpath.Path) (_ *Prepared, err error) {
	release, err := metadata.MajorVersion(r.Merge.GraalVM)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "aot-build-")
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(scratch))
		}
	}()
	dir, err := filepath.Abs(scratch)
	if err != nil {
		return nil, err
	}
	if r.Merge.FrameworkJars, err = r.process(ctx, path.ForRelease(release), dir); err != nil {
		return nil, err
	}
	if path, err = classpath.Open(ctx, append(classpath.Sources(r.Merge.FrameworkJars...), r.Sources...)); err != nil {
		return nil, err
	}
	r.markOwn(path)
	r.Merge.ClassPath = path
	merged, err := manifest.Merge(ctx, r.Merge)
	if err != nil {
		return nil, err
	}
	return &Prepared{
		Manifest:  merged.Manifest,
		ClassPath: path.ForRelease(release),
		JavaHome:  r.Process.JavaHome,
		Warnings:  append(merged.Warnings, r.repositoryWarning(path)...),
		scratch:   dir,
	}, nil
}

// process runs the AOT steps, all at once, and returns their jars.
func (r *Request) process(ctx context.Context, path *classpath.Path, scratch string) ([]string, error) {
	step := r.Process
	step.ClassPath, step.GraalVM = path, r.Merge.GraalVM
	step.MainClass, step.DisabledFixes = r.Merge.MainClass, r.Merge.DisabledFixes
	if step.Log != nil {
		step.Log = &lockedWriter{writer: step.Log}
	}
	group, ctx := errgroup.WithContext(ctx)
	frameworks := Frameworks()
	var jars []string
	// Spring's jar goes first, as under Bazel.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(frameworks))) {
		jar := filepath.Join(scratch, name+"-aot.jar")
		jars = append(jars, jar)
		group.Go(func() error { return framework.Process(ctx, frameworks[name], step, jar) })
	}
	return jars, group.Wait()
}

// lockedWriter lets the AOT steps share one log.
type lockedWriter struct {
	mutex  sync.Mutex
	writer io.Writer
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.writer.Write(text)
}
