// Package upgrade finds the same jars on two class paths, whatever their versions.
package upgrade

import (
	"regexp"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

// Jar is a class path entry. Its name is unique on its class path, and its coordinates may be empty.
type Jar struct{ Name, Coordinates string }

var versionInName = regexp.MustCompile(`-\d[^/]*\.jar$`)

// keys are ever weaker signs that two jars are the same. The empty key says nothing.
var keys = []func(Jar) string{
	func(jar Jar) string { return jar.Coordinates },
	func(jar Jar) string {
		c, _ := maven.ParseCoordinates(jar.Coordinates)
		c.Version = ""
		return c.String()
	},
	func(jar Jar) string { return jar.Name },
	func(jar Jar) string { return versionInName.ReplaceAllString(jar.Name, ".jar") },
}

// Match returns the jar in after for each name in before that has one.
func Match(before, after []Jar) map[string]Jar {
	matches, taken := map[string]Jar{}, map[string]bool{}
	for _, key := range keys {
		free := map[string][]Jar{}
		for _, jar := range after {
			if k := key(jar); k != "" && !taken[jar.Name] {
				free[k] = append(free[k], jar)
			}
		}
		for _, jar := range before {
			k := key(jar)
			if _, matched := matches[jar.Name]; !matched && len(free[k]) > 0 {
				matches[jar.Name], taken[free[k][0].Name] = free[k][0], true
				free[k] = free[k][1:]
			}
		}
	}
	return matches
}
