// Package nativeimage compiles a manifest and its class path with GraalVM's native-image.
//
// The builder runs in a scratch directory with a fixed environment. Its arguments name only paths
// inside that directory, so they are the same on every machine.
package nativeimage

import (
	"io"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/report"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Request describes one compile.
type Request struct {
	Manifest *aotv1.Manifest
	// ClassPath is the one that Manifest was merged from.
	ClassPath *classpath.Path
	GraalVM   GraalVM
	// Target is set only for a CPU other than the builder's.
	Target  Target
	C       CToolchain
	Options Options
	// Files are relative paths that ExtraArgs name. The builder finds them under the same paths.
	Files   []string
	Outputs Outputs
	// MaxSize, unless zero, is the most that the image's file may have. A larger one is dropped,
	// and only the log and the report are delivered.
	MaxSize report.Bytes
	// Progress, if set, receives the builder's output as it is written.
	Progress io.Writer
}

// GraalVM is an installation of the builder.
type GraalVM struct {
	// Driver is the path of the native-image program.
	Driver string
	// Version is such as "25.0.2".
	Version string
	// Distribution is "community", "oracle" or "mandrel". Empty means that it is not known.
	Distribution string
	// OS is "linux", "macos" or "windows", and CPU is "amd64" or "arm64".
	OS, CPU string
}

// Target is what a cross build needs of the platform that the image runs on.
type Target struct {
	// CPU is "amd64" or "arm64". Both the builder and the target must be Linux.
	CPU string
	// Home is the target's GraalVM, of the builder's version. Only its libraries are used.
	Home string
	// Probes is a directory from [RunProbes].
	Probes string
}

// CToolchain probes the platform and links the image. Relative paths, in flags too, start at the
// working directory.
type CToolchain struct {
	Compiler string
	// Objcopy splits debug info from the image. Empty means the one beside the compiler, or the system's.
	Objcopy string
	// Flags go to every call of the compiler, and LinkFlags after the image's libraries as well.
	Flags, LinkFlags []string
	// Environment holds KEY=VALUE entries that the compiler needs.
	Environment []string
	// Zlib is a static, position-independent zlib. Empty means the one that the linker finds.
	Zlib string
	// SkipCheck lets the builder use a compiler that it does not recognize.
	SkipCheck bool
}

// Options are the choices that shape the image. The zero value gives a quick build.
type Options struct {
	SharedLibrary bool
	// Optimization is what follows -O: "b", "s", "0", "1", "2" or "3". The default is "b" with
	// shortcuts that make the build quicker still, and the executable slower.
	Optimization string
	Debug        bool
	// Link is [Dynamic] (the default), [MostlyStatic] or [Static].
	Link Link
	// March is the least capable CPU that runs the image. The default does not depend on the host.
	March string
	// GC is "serial", "epsilon" or "G1".
	GC string
	// MinHeapSize and MaxHeapSize are the image's defaults, such as "512m".
	MinHeapSize, MaxHeapSize          string
	URLProtocols, Locales, Monitoring []string
	// SystemProperties are KEY=VALUE entries that code sees while the image is built.
	SystemProperties []string
	// Profiles are files for profile-guided optimization.
	Profiles []string
	// Instrument makes an image that records such a profile.
	Instrument bool
	// ExtraArgs go to native-image after all others.
	ExtraArgs []string
	// MemoryMB is what the builder may use in all. Zero means [DefaultMemoryMB].
	MemoryMB int
}

// Link says which libraries an image needs where it runs.
type Link string

const (
	// Dynamic images need libc, and any other library that the linker finds in shared form.
	Dynamic Link = "dynamic"
	// MostlyStatic images need libc alone.
	MostlyStatic Link = "mostly_static"
	// Static images need nothing. They take a C toolchain for musl.
	Static Link = "static"
)

// Outputs says where the results go. Only Image is required.
type Outputs struct {
	// Image is the executable or shared library.
	Image string
	// Name is the file name that the image will have in that directory, if it is renamed later.
	Name string
	// Libraries receives the JDK libraries that the image loads at run time. The default is the
	// image's directory. On Linux it may also be a directory beside the image.
	Libraries string
	// Headers, DebugInfo and Report are directories. Files for one that is not given are dropped.
	Headers, DebugInfo, Report string
	// Log receives the builder's arguments and whole output, also when it fails.
	Log string
}
