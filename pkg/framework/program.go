package framework

import (
	"context"
	"maps"
	"slices"
)

// Program is a Java program to run on the request's class path.
type Program struct {
	// Main is the main class.
	Main string
	// Files are Java sources and resources, by name, that end this program's class path and are no output.
	Files map[string]string
	Args  []string
	// Properties are system properties. They override the request's, which override known fixes'.
	Properties map[string]string
	// ClassPath, if set, takes the place of the request's. Its paths come from [Workspace.Stage].
	ClassPath []string
	// Options are more options for the JVM.
	Options []string
	// Rehearsable lets a rehearsal stand in for the run. It promises that the program only fills the output
	// directories that are among its Args, and reads nothing but what its class loader gives it.
	Rehearsable bool
}

// Compile compiles a program's Files. [Workspace.Run] does so itself; a [Rehearser] may stop here.
func (w *Workspace) Compile(ctx context.Context, program Program) error {
	sources, classes := w.sourcesOf(program), w.classesOf(program)
	if err := writeFiles(program.Files, sources, classes); err != nil {
		return err
	}
	if program.ClassPath != nil {
		return w.compile(ctx, sources, classes, program.ClassPath)
	}
	return w.compileOnce(ctx, sources, classes)
}

func (w *Workspace) sourcesOf(program Program) string { return w.path(program.Main + "-sources") }

func (w *Workspace) classesOf(program Program) string { return w.path(program.Main + "-classes") }

// Run runs a program in an empty directory, with a fixed environment, locale and time zone, a private
// home and no name resolution. A failure is a [diag.Error] that gives its cause and not the whole log.
func (w *Workspace) Run(ctx context.Context, program Program) error {
	properties := map[string]string{}
	for _, fix := range w.fixes {
		maps.Copy(properties, fix.ProcessProperties)
	}
	maps.Copy(properties, w.Request.Properties)
	maps.Copy(properties, program.Properties)
	program.Properties = properties
	if err := w.Compile(ctx, program); err != nil {
		return err
	}
	if program.Rehearsable && program.ClassPath == nil {
		return w.runOnce(ctx, program)
	}
	return w.run(ctx, program, w.classPathOf(program))
}

func (w *Workspace) classPathOf(program Program) string {
	classPath := program.ClassPath
	if classPath == nil {
		classPath = w.classPath
	}
	return joinPaths(append(slices.Clone(classPath), w.classesOf(program)))
}

func (w *Workspace) run(ctx context.Context, program Program, classPath string) error {
	// It starts beside the program, whose output it will compile.
	if _, err := w.javac(); err != nil {
		return err
	}
	log, err := w.runJava(ctx, program.Properties, slices.Concat(program.Options, []string{"-cp", classPath, program.Main}, program.Args))
	return w.explain(err, "process-failed", "the AOT step failed", exceptionIn(log))
}
