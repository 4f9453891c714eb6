package framework

import (
	"io/fs"
	"path"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/fixes"
)

func selectFixes(request Request) ([]fixes.Match, error) {
	query := fixes.Query{GraalVM: request.GraalVM, Disabled: request.DisabledFixes}
	for _, entry := range request.ClassPath.Entries() {
		query.Artifacts = append(query.Artifacts, entry.Coordinates)
	}
	return fixes.Builtin().Select(query)
}

// addFilesOfFixes adds the sources and resources that known fixes have for this framework.
func (w *Workspace) addFilesOfFixes() error {
	for _, fix := range w.fixes {
		if fix.Framework != w.name {
			continue
		}
		err := fs.WalkDir(fix.Files, ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(fix.Files, name)
			if err != nil {
				return err
			}
			dir := w.Resources
			if path.Ext(name) == ".java" {
				dir = w.Sources
			}
			return writeFile(filepath.Join(dir, name), content)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
