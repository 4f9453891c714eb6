package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// hide keeps the first reason that it is given for a file.
func (m *merger) hide(entry *classpath.Entry, names []string, reason aotv1.HiddenFile_Reason, detail string) {
	for _, name := range names {
		if file := (entryFile{entry, name}); m.hidden[file] == nil && entry.Has(name) {
			m.hidden[file] = &aotv1.HiddenFile{Path: validText(name), Reason: reason, Detail: detail}
		}
	}
}

// applyRemovals takes out what the AOT steps have replaced or do not want.
func (m *merger) applyRemovals() {
	entries := map[string]*classpath.Entry{}
	for entry, record := range m.records {
		entries[record.GetName()] = entry
	}
	for _, run := range m.manifest.GetFrameworkRuns() {
		for _, removal := range run.GetRemovals() {
			entry, files := entries[removal.GetEntry()], removal.GetFiles()
			if entry == nil {
				continue
			}
			if len(files) == 0 {
				m.records[entry].Removed, files = true, shipped(entry)
			}
			m.hide(entry, files, aotv1.HiddenFile_REASON_FRAMEWORK, run.GetFramework())
			m.manifest.FormatVersion = FormatVersion
		}
	}
}

func (m *merger) isRemoved(entry *classpath.Entry, file string) bool {
	return m.records[entry].GetRemoved() || m.hidden[entryFile{entry, file}].GetReason() == aotv1.HiddenFile_REASON_FRAMEWORK
}

// shipped returns the files that some GraalVM finds in an entry.
func shipped(entry *classpath.Entry) []string {
	return slices.DeleteFunc(slices.Collect(entry.Files(metadata.Root)), func(name string) bool {
		_, found := metadata.Discovered(name)
		return !found && path.Base(name) != "foreign-config.json"
	})
}

// filesNamed returns the files under the metadata root with that base name or path.
func filesNamed(entry *classpath.Entry, wanted string) []string {
	suffix := "/" + strings.TrimPrefix(wanted, "/")
	return slices.DeleteFunc(slices.Collect(entry.Files(metadata.Root)), func(name string) bool {
		return !strings.HasSuffix("/"+name, suffix)
	})
}

func (m *merger) applyExclusions() error {
	if len(m.Exclusions) == 0 {
		return nil
	}
	byName := map[string][]*classpath.Entry{}
	for _, entry := range m.ClassPath.Entries() {
		for _, name := range []string{entry.Coordinates.Module(), entry.Name, filepath.Base(entry.Location)} {
			if name != "" && !slices.Contains(byName[name], entry) {
				byName[name] = append(byName[name], entry)
			}
		}
	}
	var faults []error
	for _, exclusion := range slices.Compact(slices.Sorted(slices.Values(m.Exclusions))) {
		artifact, file, oneFile := strings.Cut(exclusion, "!")
		artifact, optional := strings.CutSuffix(artifact, ifPresent)
		matched := optional && len(byName[artifact]) == 0
		var available []string
		for _, entry := range byName[artifact] {
			names := shipped(entry)
			available = append(available, names...)
			if oneFile {
				names = filesNamed(entry, file)
			}
			matched = matched || len(names) > 0
			m.hide(entry, names, aotv1.HiddenFile_REASON_USER, exclusion)
		}
		if matched {
			continue
		}
		problem := "it ships only " + Abridge(available)
		if len(byName[artifact]) == 0 {
			problem = "no class path entry has the GROUP:ARTIFACT or file name " + artifact
		} else if len(available) == 0 {
			problem = "it ships no metadata"
		}
		faults = append(faults, &diag.Error{
			ID:       "unmatched-exclusion",
			Message:  fmt.Sprintf("the exclusion %q hides nothing: %s", exclusion, problem),
			Fix:      "correct or remove --exclude-metadata " + diag.QuoteForShell(exclusion),
			BazelFix: fmt.Sprintf("correct or remove %q in exclude_metadata", exclusion),
		})
	}
	return errors.Join(faults...)
}

// exclusionFix returns the edit that hides one file, for the command and for Bazel.
func exclusionFix(file entryFile) (fix, bazelFix string) {
	name := path.Base(file.name)
	if len(filesNamed(file.entry, name)) > 1 {
		name = file.name
	}
	exclusion := cmp.Or(file.entry.Coordinates.Module(), file.entry.Name)
	if strings.HasPrefix(file.name, metadata.Root) {
		exclusion += "!" + name
	}
	return "leave the file out with --exclude-metadata " + diag.QuoteForShell(exclusion),
		fmt.Sprintf("leave the file out with exclude_metadata = [%q]", exclusion)
}
