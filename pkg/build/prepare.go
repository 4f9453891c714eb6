package build

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/internal/claim"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/repository"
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

	scratch *claim.Scratch
}

// Close removes the jars of the AOT steps.
func (p *Prepared) Close() error { return p.scratch.Remove() }

// Prepare runs the AOT steps and merges the metadata, as [Run] does before it checks and compiles.
// A program without a main class is taken for a library. With r.Merge.KeepGoing, the faults of an
// AOT step are among the warnings.
//
// It needs no GraalVM, and a JDK only if the program uses a framework: r.Process.JavaHome, else
// that of r.GraalVM, else [FindJDK]'s. The caller must close the result.
func Prepare(ctx context.Context, r Request) (*Prepared, error) {
	j := &job{Request: r}
	path, err := j.resolve(ctx)
	if err != nil {
		return nil, err
	}
	var missing []*diag.Error
	if err := j.findRepository(ctx, path); errors.Is(err, repository.ErrUnavailable) {
		missing = diag.List(err)
	} else if err != nil {
		return nil, err
	}
	prepared, err := j.prepare(ctx, path)
	if err != nil {
		return nil, err
	}
	prepared.Warnings = slices.Concat(prepared.Warnings, missing, j.warnings)
	return prepared, nil
}

// job is a request that is being worked on.
type job struct {
	Request
	// tool and classes return the digests of this program and of the class path as it was at first.
	tool    func() (cache.Key, error)
	classes func() ([]byte, error)

	// mutex guards what the parallel steps share: the observer, the log and the warnings.
	mutex    sync.Mutex
	warnings []*diag.Error
}

func (j *job) report(event Event) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if event.Warning != nil {
		j.warnings = append(j.warnings, event.Warning)
	}
	if j.Observe != nil {
		j.Observe(event)
	}
}

func (j *job) step(name string, work func() error) error {
	j.report(Event{Step: name, State: Started})
	err := work()
	if err == nil {
		j.report(Event{Step: name, State: Done})
	}
	return err
}

// resolve opens the class path and fills in the defaults.
func (j *job) resolve(ctx context.Context) (*classpath.Path, error) {
	path, err := classpath.Open(ctx, j.Sources)
	if err != nil {
		return nil, err
	}
	if !j.Compile.Options.SharedLibrary && len(path.Entries()) > 0 {
		first := path.Entries()[0]
		j.Merge.MainClass = cmp.Or(j.Merge.MainClass, first.Attribute("Start-Class"), first.Attribute("Main-Class"))
	}
	j.Process.JavaHome = cmp.Or(j.Process.JavaHome, j.GraalVM.Home, FindJDK())
	j.Merge.GraalVM = cmp.Or(j.GraalVM.Version, j.Merge.GraalVM, graalVMVersionOf(j.Process.JavaHome), manifest.DefaultGraalVM)
	j.markOwn(path)
	j.tool = sync.OnceValues(func() (cache.Key, error) { return j.Cache.toolDigest(ctx) })
	j.classes = sync.OnceValues(func() ([]byte, error) { return path.Digest(ctx) })
	return path, nil
}

func (j *job) findRepository(ctx context.Context, path *classpath.Path) (err error) {
	options := j.Merge.RepositoryOptions
	if j.Merge.Repository != nil || j.NoRepository || !repository.Needed(path) && len(options.Pins)+len(options.Excludes) == 0 {
		return nil
	}
	atHand := j.Repository
	atHand.DownloadFrom = ""
	if j.Merge.Repository, err = atHand.Open(ctx); err == nil || j.Repository.DownloadFrom == "" {
		return err
	}
	return j.step("download", func() (err error) {
		j.Merge.Repository, err = j.Repository.Open(ctx)
		return err
	})
}

func (j *job) prepare(ctx context.Context, path *classpath.Path) (_ *Prepared, err error) {
	release, err := metadata.MajorVersion(j.Merge.GraalVM)
	if err != nil {
		return nil, err
	}
	p := &Prepared{JavaHome: j.Process.JavaHome}
	if p.scratch, err = claim.NewScratch(os.TempDir()); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	if j.Merge.FrameworkJars, p.Warnings, err = j.process(ctx, path.ForRelease(release), p.scratch.Dir); err != nil {
		return nil, err
	}
	return p, j.step("merge", func() (err error) {
		if path, err = classpath.Open(ctx, append(classpath.Sources(j.Merge.FrameworkJars...), j.Sources...)); err != nil {
			return err
		}
		j.markOwn(path)
		j.Merge.ClassPath = path
		merged, err := manifest.Merge(ctx, j.Merge)
		if err != nil {
			return err
		}
		p.Manifest, p.ClassPath, p.Warnings = merged.Manifest, path.ForRelease(release), append(p.Warnings, merged.Warnings...)
		return nil
	})
}

// markOwn gives the user's resources the default that they have under Bazel.
func (j *job) markOwn(path *classpath.Path) {
	if slices.ContainsFunc(path.Entries(), func(entry *classpath.Entry) bool { return entry.Own }) {
		return
	}
	main, _ := path.FindClass(j.Merge.MainClass)
	for _, entry := range path.Entries() {
		entry.Own = entry == main.Entry
		if entry.IsDirectory() {
			// A class path of "." would put sources, secrets and the last image into this one.
			entry.Own = !contains(entry.Path, ".") && !contains(entry.Path, filepath.Dir(j.Compile.Outputs.Image))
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
