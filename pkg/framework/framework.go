// Package framework runs the ahead-of-time step of a Java framework and packs its output as one jar
// that has the same bytes every time.
//
// A framework implements [Framework]; [Process] does the rest. See the packages below this one.
package framework

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/claim"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// DefaultTimeout is the time limit for each JVM unless the request sets one.
const DefaultTimeout = 10 * time.Minute

// Framework is one framework's AOT step.
type Framework interface {
	// Detect returns the record of the step that the request needs, or nil if it needs none.
	// It reports the faults that it can see without a JVM.
	Detect(ctx context.Context, request Request) (*aotv1.FrameworkRun, error)
	// Generate fills the workspace's output directories. It is called only if Detect returned a record.
	Generate(ctx context.Context, workspace *Workspace) error
}

// Request is everything that an AOT step may depend on.
type Request struct {
	ClassPath *classpath.Path
	// ProcessorPath, if set, has libraries that a step needs and the image does not.
	ProcessorPath *classpath.Path
	// JavaHome is the JDK that runs the step. Its Java version should be that of the image.
	JavaHome string
	// GraalVM is the version that will compile the output, such as "25.0.2".
	GraalVM string
	// MainClass is empty for a shared library.
	MainClass string
	// Tests are the names of the class path entries that hold tests, if the program is to run those.
	Tests []string
	// Profiles are the framework's profiles or environments to build for, in order.
	Profiles []string
	// Properties become system properties of the step's JVMs.
	Properties map[string]string
	// DisabledFixes lists the IDs of known fixes to turn off.
	DisabledFixes []string
	// Rehearsal, if set, is a file from [Rehearse]. It saves time, and never changes the output.
	Rehearsal string
	// Timeout limits each JVM. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Log, if set, receives all that each JVM printed, once it has ended.
	Log io.Writer
}

// Process runs the framework's step and replaces the file out with a jar of its output, which goes
// first on the class path. If the request needs no such step, the jar is empty and no JVM starts.
// On an error, out is left as it was.
func Process(ctx context.Context, framework Framework, request Request, out string) error {
	notes, err := readRehearsal(ctx, request)
	if err != nil {
		return err
	}
	files, err := generate(ctx, framework, request, notes)
	if err != nil {
		return err
	}
	return atomicfile.Write(out, 0o644, func(w io.Writer) error { return classpath.WriteJar(w, files) })
}

func generate(ctx context.Context, framework Framework, request Request, notes *rehearsal) (files map[string][]byte, err error) {
	inForce, err := selectFixes(request)
	if err != nil {
		return nil, err
	}
	run, err := framework.Detect(ctx, request)
	if run == nil || err != nil {
		return nil, err
	}
	scratch, err := claim.NewScratch(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	workspace, err := newWorkspace(ctx, request, run, scratch.Dir, inForce)
	if err != nil {
		return nil, err
	}
	workspace.rehearsal = notes
	stopJavac := workspace.offerJavac(ctx)
	defer func() { err = errors.Join(err, stopJavac()) }()
	if err := workspace.extendProcessor(ctx); err != nil {
		return nil, err
	}
	if err := framework.Generate(ctx, workspace); err != nil {
		return nil, err
	}
	if err := workspace.writeFilesOfFixes("output", workspace.Sources, workspace.Resources, workspace.fixes...); err != nil {
		return nil, err
	}
	if err := workspace.compileOnce(ctx, workspace.Sources, workspace.Classes); err != nil {
		return nil, err
	}
	return workspace.collect()
}
