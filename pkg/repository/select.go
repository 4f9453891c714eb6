package repository

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// Options change how metadata is chosen. A pin or an exclusion that matches nothing is an error.
type Options struct {
	// Pins maps "group:artifact" to the metadata version to use for it.
	Pins map[string]string
	// Excludes lists each "group:artifact" that is to get nothing from the repository.
	Excludes []string
	// Strict makes it an error if the repository has metadata for a library, but none that was
	// tested with its version, and the library is neither pinned nor excluded.
	Strict bool
}

// Selection is what the repository has for one artifact.
type Selection struct {
	// Entry is the artifact's jar or, if RequiredBy is set, the jar that led to it.
	Entry *classpath.Entry
	// Coordinates are those that were looked up. They are zero if Match is [Unidentified].
	Coordinates maven.Coordinates
	// RequiredBy is zero unless the artifact is not on the class path, and another's metadata asks
	// for it. It is then looked up with the other's version.
	RequiredBy maven.Coordinates
	Match      Match
	// Reason explains Match in words.
	Reason string
	// MetadataVersion and Directory are empty if no metadata was chosen.
	MetadataVersion string
	// Directory is "group/artifact/version".
	Directory string
	// Files are the sorted JSON files to read from [Repository.Contents]. There may be none.
	Files []string
	// Override says that everything under META-INF/native-image in Entry is to be hidden.
	Override bool
}

// Select returns a selection for each library on the class path, in its order, each followed by
// those that it requires. Directories and the user's own code count only if they have coordinates.
// The error joins every fault in the options and, in strict mode, every untested library.
func (r *Repository) Select(ctx context.Context, cp *classpath.Path, options Options) ([]Selection, error) {
	s := &selector{Repository: r, Options: options, groups: sync.OnceValue(r.groupsByArtifact), seen: map[string]bool{}}
	var libraries []Selection
	for _, entry := range cp.Entries() {
		c := entry.Coordinates
		if c.IsZero() {
			if entry.Own || entry.IsDirectory() {
				continue
			}
			var err error
			if c, err = s.identify(entry); err != nil {
				return nil, err
			}
		}
		libraries, s.seen[c.Module()] = append(libraries, Selection{Entry: entry, Coordinates: c}), true
	}
	for _, library := range libraries {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.add(library); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(slices.Concat(s.optionFaults(), s.strictFaults())...); err != nil {
		return nil, err
	}
	return s.selections, nil
}

type selector struct {
	*Repository
	Options
	groups func() map[string][]string
	// seen holds the modules that are on the class path or have been required.
	seen       map[string]bool
	selections []Selection
}

func (s *selector) add(selection Selection) error {
	c := selection.Coordinates
	var a artifact
	var chosen choice
	switch _, listed := s.modules[c.Module()]; {
	case c.IsZero():
		chosen = choice{match: Unidentified, reason: "the jar's Maven coordinates are unknown"}
	case !listed:
		chosen = choice{match: NotListed, reason: "the repository does not list it"}
	case slices.Contains(s.Excludes, c.Module()):
		chosen = choice{match: Excluded, reason: "it is excluded"}
	default:
		var err error
		if a, err = s.artifact(c.Module()); err != nil {
			return err
		}
		chosen = a.choose(c.Version)
		if pinned, ok := a.withVersion(s.Pins[c.Module()]); ok {
			chosen = choice{pinned, Pinned, "pinned to " + pinned.MetadataVersion}
		}
	}
	selection.Match, selection.Reason = chosen.match, chosen.reason
	if version := chosen.entry.MetadataVersion; version != "" {
		selection.MetadataVersion, selection.Directory = version, strings.TrimPrefix(a.Directory, "metadata/")+"/"+version
		selection.Files = s.metadataFiles(a.Directory + "/" + version)
		selection.Override = chosen.entry.Override && selection.RequiredBy.IsZero()
	}
	if selection.Entry.Coordinates.IsZero() && selection.RequiredBy.IsZero() && !c.IsZero() {
		selection.Reason += "; the jar was identified by its name and packages"
	}
	s.selections = append(s.selections, selection)
	for _, id := range a.Requires {
		if group, name, ok := strings.Cut(id, ":"); ok && !s.seen[id] {
			s.seen[id] = true
			required := maven.Coordinates{Group: group, Artifact: name, Version: c.Version}
			if err := s.add(Selection{Entry: selection.Entry, Coordinates: required, RequiredBy: c}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a artifact) withVersion(metadataVersion string) (indexEntry, bool) {
	for _, e := range a.entries {
		if e.MetadataVersion == metadataVersion && metadataVersion != "" {
			return e, true
		}
	}
	return indexEntry{}, false
}

func (s *selector) optionFaults() (faults []error) {
	for _, id := range slices.Sorted(maps.Keys(s.Pins)) {
		problem := s.whyUnmatched(id)
		if problem == "" {
			a, err := s.artifact(id)
			switch _, exists := a.withVersion(s.Pins[id]); {
			case err != nil:
				return append(faults, err)
			case slices.Contains(s.Excludes, id):
				problem = "it is also excluded"
			case !exists:
				problem = "the repository has metadata for " + a.metadataVersions()
			default:
				continue
			}
		}
		faults = append(faults, &diag.Error{
			ID:       "bad-repository-pin",
			Message:  fmt.Sprintf("cannot pin the metadata of %s to %q: %s", id, s.Pins[id], problem),
			Fix:      fmt.Sprintf("correct or remove --repository-pin %s=%s", id, s.Pins[id]),
			BazelFix: fmt.Sprintf("correct or remove %q in metadata_pins", id),
		})
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(s.Excludes))) {
		if problem := s.whyUnmatched(id); problem != "" {
			faults = append(faults, &diag.Error{
				ID:       "bad-repository-exclude",
				Message:  fmt.Sprintf("cannot exclude the metadata of %s: %s", id, problem),
				Fix:      "correct or remove --repository-exclude " + id,
				BazelFix: fmt.Sprintf("correct or remove %q in metadata_excludes", id),
			})
		}
	}
	return faults
}

// whyUnmatched returns "" if a pin or an exclusion of id has something to act on.
func (s *selector) whyUnmatched(id string) string {
	switch _, listed := s.modules[id]; {
	case strings.Count(id, ":") != 1:
		return "it must be written as GROUP:ARTIFACT"
	case !s.seen[id]:
		return "it is not on the class path"
	case !listed:
		return "the repository does not list it"
	}
	return ""
}

func (s *selector) strictFaults() (faults []error) {
	reported := map[string]bool{}
	for _, selection := range s.selections {
		id := selection.Coordinates.Module()
		_, pinned := s.Pins[id]
		untested := slices.Contains([]Match{DefaultFor, NearestOlder, NearestNewer}, selection.Match) ||
			selection.Match == NoSuitableVersion && selection.RequiredBy.IsZero()
		if !s.Strict || !untested || pinned || reported[id] {
			continue
		}
		reported[id] = true
		version := selection.MetadataVersion
		if version == "" {
			version = "VERSION"
		}
		faults = append(faults, &diag.Error{
			ID:       "untested-metadata",
			Position: selection.Entry.Position(""),
			Message:  fmt.Sprintf("strict mode allows only tested metadata for %s: %s", selection.Coordinates, selection.Reason),
			Fix:      fmt.Sprintf("add --repository-pin %s=%s or --repository-exclude %[1]s, or drop --repository-strict", id, version),
			BazelFix: fmt.Sprintf("add metadata_pins = {%q: %q} or metadata_excludes = [%[1]q], or unset strict_metadata", id, version),
		})
	}
	return faults
}
