package manifest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/fixes"
	"github.com/rules-aot/rules_aot/pkg/maven"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/repository"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// applyFixes hides what the known fixes hide, and returns the tasks that read what they add.
func (m *merger) applyFixes() ([]task, error) {
	catalog := m.Fixes
	if catalog == nil {
		catalog = fixes.Builtin()
	}
	query := fixes.Query{GraalVM: m.GraalVM}
	jars := map[maven.Coordinates][]*classpath.Entry{}
	for _, entry := range m.ClassPath.Entries() {
		if artifact := catalog.Identify(entry.Coordinates, entry.Name); !artifact.IsZero() {
			query.Artifacts = append(query.Artifacts, artifact)
			jars[artifact] = append(jars[artifact], entry)
		}
	}
	// The manifest lists disabled fixes too, so they are selected and only their IDs are checked.
	if _, err := catalog.Select(fixes.Query{GraalVM: m.GraalVM, Disabled: m.DisabledFixes}); err != nil {
		return nil, err
	}
	matches, err := catalog.Select(query)

	var tasks []task
	for _, match := range matches {
		disabled := slices.Contains(m.DisabledFixes, match.ID)
		for _, artifact := range match.Matched {
			applied := &aotv1.AppliedFix{Id: match.ID, Artifact: artifact.String(), Reason: match.Reason, Link: match.Link, Disabled: disabled}
			m.manifest.Fixes = append(m.manifest.Fixes, applied)
			for _, entry := range jars[artifact] {
				if !disabled {
					m.hide(entry, match.Hides, aotv1.HiddenFile_REASON_FIX, match.ID)
				}
			}
		}
		if !disabled {
			m.neverCreated = append(m.neverCreated, match.NeverCreated...)
			tasks = append(tasks, func() ([]*contribution, error) { return m.readFix(match.Fix) })
		}
	}
	return tasks, err
}

func (m *merger) readFix(fix fixes.Fix) ([]*contribution, error) {
	from := func(entry string) *contribution {
		return &contribution{origin: origin{aotv1.Origin_KIND_FIX, fix.ID, entry}, at: diag.Position{Source: "known fix " + fix.ID, Entry: entry}}
	}
	all := []*contribution{from("")}
	all[0].arguments = fix.BuilderOptions
	for annotation, suffix := range fix.Companions {
		found, err := companionHints(m.ClassPath, annotation, suffix)
		if err != nil {
			return nil, err
		}
		all[0].hints = append(all[0].hints, found...)
	}
	for _, name := range slices.Sorted(maps.Keys(fix.Hints)) {
		c := from(name)
		var err error
		if c.hints, err = metadata.Parse(metadata.Kind(name), fix.Hints[name], c.at); err != nil {
			return nil, err
		}
		all = append(all, c)
	}
	return all, nil
}

// applyRepository hides what the repository overrides, and returns the tasks that read its files.
func (m *merger) applyRepository(ctx context.Context) ([]task, error) {
	if m.Repository == nil || slices.ContainsFunc(m.manifest.GetFrameworkRuns(), (*aotv1.FrameworkRun).GetReplacesRepository) {
		return nil, nil
	}
	options, err := m.repositoryOptions(ctx)
	if err != nil {
		return nil, err
	}
	selections, err := m.Repository.Select(ctx, m.ClassPath, options)
	var tasks []task
	queued := map[string]bool{}
	for _, selection := range selections {
		if selection.Match == repository.NotListed || selection.Match == repository.Unidentified {
			continue
		}
		m.recordSelection(selection)
		for _, name := range selection.Files {
			if kind, known := metadata.KindOf(name); known && !queued[name] {
				queued[name] = true
				tasks = append(tasks, m.repositoryTask(selection, name, kind))
			}
		}
	}
	return tasks, err
}

func (m *merger) recordSelection(selection repository.Selection) {
	match := &aotv1.RepositoryMatch{
		Artifact:  selection.Coordinates.String(),
		Directory: selection.Directory,
		Match:     string(selection.Match),
		Override:  selection.Override,
		Detail:    selection.Reason,
	}
	m.manifest.RepositoryMatches = append(m.manifest.RepositoryMatches, match)
	if !selection.RequiredBy.IsZero() {
		match.RequiredBy = selection.RequiredBy.String()
	} else if selection.Override {
		m.hide(selection.Entry, shipped(selection.Entry), aotv1.HiddenFile_REASON_OVERRIDE, selection.Directory)
	}
}

func (m *merger) repositoryTask(selection repository.Selection, name string, kind metadata.Kind) task {
	return func() ([]*contribution, error) {
		file := entryFile{m.Repository.Contents(), name}
		directory := selection.Directory + "/"
		c := &contribution{
			origin: origin{aotv1.Origin_KIND_REPOSITORY, selection.Directory, name[strings.LastIndex(name, directory)+len(directory):]},
			at:     file.entry.Position(name),
		}
		content, err := file.entry.Read(name)
		if err == nil {
			c.hints, err = readMetadata(kind, content, c.at, file.sibling)
		}
		fix, bazelFix := repositoryExclusionFix(selection.Coordinates.Module())
		return []*contribution{c}, withFix(err, fix, bazelFix)
	}
}

func repositoryExclusionFix(module string) (fix, bazelFix string) {
	return "do without it, with --repository-exclude " + module, fmt.Sprintf("do without it, with metadata_excludes = [%q]", module)
}
