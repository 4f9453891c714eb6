package framework

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/fixes"
)

func selectFixes(request Request) ([]fixes.Match, error) {
	query := fixes.Query{GraalVM: request.GraalVM, Disabled: request.DisabledFixes}
	catalog := fixes.Builtin()
	for _, entry := range request.ClassPath.Entries() {
		query.Artifacts = append(query.Artifacts, catalog.Identify(entry.Coordinates, entry.Name))
	}
	return catalog.Select(query)
}

// extendProcessor puts on the class path what known fixes add to the step itself.
func (w *Workspace) extendProcessor(ctx context.Context) error {
	sources, classes := w.path("fix-sources"), w.path("fix-classes")
	for _, fix := range w.fixes {
		if fix.Framework != w.name {
			continue
		}
		// Resources stay apart, since several fixes have a META-INF/spring/aot.factories.
		resources := w.path("fix-" + fix.ID)
		if err := w.writeFilesOfFixes("processor", sources, resources, fix); err != nil {
			return err
		}
		w.classPath = append(w.classPath, resources)
	}
	w.classPath = append(w.classPath, classes)
	return w.compileOnce(ctx, sources, classes)
}

// writeFilesOfFixes copies one part of the files that known fixes have for this framework.
func (w *Workspace) writeFilesOfFixes(part, sources, resources string, inForce ...fixes.Match) error {
	for _, fix := range inForce {
		if fix.Framework != w.name || slices.ContainsFunc(fix.Requires, w.lacks) {
			continue
		}
		err := fs.WalkDir(fix.Files, part, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(fix.Files, name)
			if err != nil {
				return err
			}
			return writeFiles(map[string]string{name[len(part):]: string(content)}, sources, resources)
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (w *Workspace) lacks(class string) bool { return !w.Request.ClassPath.HasClass(class) }
