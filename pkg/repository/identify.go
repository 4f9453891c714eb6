package repository

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

var jarName = regexp.MustCompile(`^(.+?)(~\d+)?\.jar$`)

// groupsByArtifact returns the sorted groups that have an artifact of each name.
func (r *Repository) groupsByArtifact() map[string][]string {
	groups := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(r.modules)) {
		group, name, _ := strings.Cut(id, ":")
		groups[name] = append(groups[name], group)
	}
	return groups
}

// identify finds the group of a jar named artifact-version.jar. Many jars, Tomcat's among them, say
// nothing else about themselves once copied into a lib directory or a Spring Boot jar. The jar must
// have files in a package that the repository gives for the artifact.
func (s *selector) identify(jar *classpath.Entry) (found maven.Coordinates, err error) {
	name := jarName.FindStringSubmatch(jar.Name)
	if name == nil || jar.Own {
		return found, nil
	}
	stem, best := name[1], len(matchesByMerit)
	for i := range len(stem) {
		if stem[i] != '-' || maven.Major(stem[i+1:]) == "" {
			continue
		}
		for _, group := range s.groups()[stem[:i]] {
			c := maven.Coordinates{Group: group, Artifact: stem[:i], Version: stem[i+1:]}
			a, err := s.artifact(c.Module())
			if err != nil {
				return found, err
			}
			holds := func(pkg string) bool { return jar.HasPrefix(strings.ReplaceAll(pkg, ".", "/") + "/") }
			// A library that moved to another group is listed under both.
			merit := slices.Index(matchesByMerit, a.choose(c.Version).match)
			if merit < best && (holds(group) || slices.ContainsFunc(a.AllowedPackages, holds)) {
				found, best = c, merit
			}
		}
	}
	return found, nil
}

var matchesByMerit = []Match{Tested, DefaultFor, NearestOlder, NearestNewer, NotNeeded, NoSuitableVersion}

var versionedJar = regexp.MustCompile(`-\d.*\.jar$`)

// Needed reports whether a repository may have something for the class path: whether an entry has
// coordinates, or a library is named like a Maven artifact.
func Needed(cp *classpath.Path) bool {
	return slices.ContainsFunc(cp.Entries(), func(entry *classpath.Entry) bool {
		return !entry.Coordinates.IsZero() || !entry.Own && versionedJar.MatchString(entry.Name)
	})
}
