package repository

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

// Match says how metadata was chosen for an artifact, or why none was. The values are stable.
type Match string

// The matches that give metadata, best first.
const (
	Pinned       Match = "pinned"
	Tested       Match = "tested"
	DefaultFor   Match = "default-for"
	NearestOlder Match = "nearest-older"
	NearestNewer Match = "nearest-newer"
)

// The matches that give none.
const (
	// NoSuitableVersion means that there is metadata only for other major versions or for pre-releases.
	NoSuitableVersion Match = "no-suitable-version"
	// NotNeeded means that the repository marks the artifact as not-for-native-image, or has only
	// requirements for it.
	NotNeeded Match = "not-needed"
	Excluded  Match = "excluded"
	NotListed Match = "not-listed"
	// Unidentified means that the jar's coordinates are unknown.
	Unidentified Match = "unidentified"
)

// choice is the outcome of looking for one version in an artifact's index.
type choice struct {
	entry  indexEntry
	match  Match
	reason string
}

func (a artifact) choose(version string) choice {
	if len(a.entries) == 0 {
		return choice{match: NotNeeded, reason: "the repository has no metadata of its own for it"}
	}
	for _, e := range a.entries {
		if e.NotForNativeImage {
			return choice{match: NotNeeded, reason: strings.TrimSuffix("the repository marks it as not for native images: "+e.Reason, ": ")}
		}
	}
	for _, e := range a.entries {
		if slices.Contains(e.TestedVersions, version) {
			return choice{e, Tested, "tested with " + version}
		}
	}
	for _, e := range a.entries {
		if e.isDefaultFor(version) {
			return choice{e, DefaultFor, fmt.Sprintf("not tested with %s; the index makes it the default for that version", version)}
		}
	}
	return a.nearest(version)
}

// isDefaultFor ignores a pattern that needs what only Java's syntax has, such as look-ahead.
func (e indexEntry) isDefaultFor(version string) bool {
	if e.DefaultFor == "" {
		return false
	}
	pattern, err := regexp.Compile(`^(?:` + e.DefaultFor + `)$`)
	return err == nil && pattern.MatchString(version) && slices.ContainsFunc(e.releases(), func(release string) bool {
		return maven.CompareVersions(maven.Major(release), maven.Major(version)) <= 0
	})
}

// releases returns the versions that the metadata is known to suit, without pre-releases.
func (e indexEntry) releases() []string {
	versions := slices.Clone(e.TestedVersions)
	if len(versions) == 0 {
		versions = []string{e.MetadataVersion}
	}
	return slices.DeleteFunc(versions, maven.IsPreRelease)
}

func (a artifact) nearest(version string) choice {
	var older, newer struct {
		entry   indexEntry
		release string
	}
	for _, e := range a.entries {
		for _, release := range e.releases() {
			switch isOlder := maven.CompareVersions(release, version) <= 0; {
			case version == "" || maven.Major(release) != maven.Major(version):
			case isOlder && (older.release == "" || maven.CompareVersions(release, older.release) > 0):
				older.entry, older.release = e, release
			case !isOlder && (newer.release == "" || maven.CompareVersions(release, newer.release) < 0):
				newer.entry, newer.release = e, release
			}
		}
	}
	switch {
	case older.release != "":
		return choice{older.entry, NearestOlder, fmt.Sprintf("not tested with %s; the nearest older tested release is %s", version, older.release)}
	case newer.release != "":
		// Metadata for a later release may add to what the jar ships, but cannot stand in for it.
		newer.entry.Override = false
		return choice{newer.entry, NearestNewer, fmt.Sprintf("not tested with %s or older; the nearest newer tested release is %s", version, newer.release)}
	}
	return choice{match: NoSuitableVersion, reason: "no release of the same major version was tested; there is metadata for " + a.metadataVersions()}
}

func (a artifact) metadataVersions() string {
	var versions []string
	for _, e := range a.entries {
		if e.MetadataVersion != "" {
			versions = append(versions, e.MetadataVersion)
		}
	}
	if versions == nil {
		return "no version"
	}
	slices.SortFunc(versions, maven.CompareVersions)
	return strings.Join(slices.Compact(versions), ", ")
}
