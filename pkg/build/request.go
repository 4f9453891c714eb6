// Package build turns a class path into a native image in one call: it runs the frameworks' AOT
// steps, merges the metadata, checks the result and compiles it.
package build

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

// Request describes one build. Only Sources is required, and [NewRequest] is the usual start.
type Request struct {
	// Sources are the class path. If none is marked as the user's own, the jar with the main
	// class is, and each directory that holds neither the working directory nor the image.
	Sources []classpath.Source
	// GraalVM comes from [OpenGraalVM]. [Run] defaults to that of [FindGraalVM].
	GraalVM GraalVM

	// These hold the choices for each stage. Their class path, GraalVM and manifest are filled in,
	// and the AOT steps get the MainClass and DisabledFixes of Merge. MainClass defaults to the one
	// that the first jar names, Compile.C.Compiler to the cc on PATH, and Compile.Outputs.Image to
	// [ImageBeside] the first jar.
	Process framework.Request
	Merge   manifest.Request
	Compile nativeimage.Request

	// Frameworks are AOT steps to look for besides those of [Frameworks], by name. A step's results are
	// cached under its value as %#v prints it, so it should hold its settings and no pointer.
	Frameworks map[string]framework.Framework

	// Repository finds the metadata repository if Merge has none and the class path needs one.
	// Where it cannot, [Run] fails and [Prepare] warns.
	Repository repository.Locator
	// NoRepository goes without that search.
	NoRepository bool

	// Emulator is a program such as qemu-aarch64. A build for another CPU needs either it, to run
	// the C probes, or their results in Compile.Target.Probes.
	Emulator string

	Cache Cache
	// Observe, if set, is called with each event, one at a time.
	Observe func(Event)
}

// NewRequest returns a request for the jars and directories in paths that uses the cache in
// [DefaultCacheDir] and the local Maven repository. It allows no download: for that, set
// Repository.DownloadFrom.
func NewRequest(paths ...string) Request {
	dir := DefaultCacheDir()
	return Request{
		Sources:    classpath.Sources(paths...),
		Cache:      Cache{Dir: dir},
		Repository: repository.Locator{CacheDir: dir, MavenRepository: repository.LocalMavenRepository()},
	}
}

// DefaultCacheDir returns $AOT_CACHE_DIR, else "aot" in the user's cache directory, else "".
func DefaultCacheDir() string {
	if dir := os.Getenv("AOT_CACHE_DIR"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "aot")
	}
	return ""
}

// ImageBeside names the image of a jar: target/app for target/app.jar, with the extension that
// this system gives an executable or a shared library. For anything but a jar it returns "".
func ImageBeside(jar string, sharedLibrary bool) string {
	extension := filepath.Ext(jar)
	if !strings.EqualFold(extension, ".jar") && !strings.EqualFold(extension, ".war") || filepath.Base(jar) == extension {
		return ""
	}
	image := nativeimage.Request{GraalVM: nativeimage.GraalVM{OS: hostOS()}, Options: nativeimage.Options{SharedLibrary: sharedLibrary}}
	return strings.TrimSuffix(jar, extension) + image.ImageExtension()
}

// Event tells how a build is getting on. The builder's own output goes to Compile.Progress.
type Event struct {
	// Step is the name of a framework, "download", "merge", "check" or "compile". The AOT steps overlap.
	Step  string
	State State
	// Warning is set if State is [Warned].
	Warning *diag.Error
}

// State is what has happened to a step.
type State string

// A step that fails has no last event.
const (
	// Waiting means that another build is doing the same work, whose result this one will take.
	Waiting State = "waiting"
	Started State = "started"
	Done    State = "done"
	// Cached takes the place of Started and Done.
	Cached State = "cached"
	Warned State = "warned"
)
