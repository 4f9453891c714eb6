package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// misfits are the releases of frameworks that do not suit some GraalVM. Where a framework's AOT step
// runs, that step refuses what surely fails; these cover the programs and libraries beside it.
var misfits = []struct {
	module string
	// The framework's versions are from <= version < before, and GraalVM's first <= release <= last.
	// Zero values are no bound.
	from, before string
	first, last  int
	reason, fix  string
}{
	{"org.springframework.boot:spring-boot", "4", "", 0, 24, "refuses to start in an executable from a GraalVM before 25", "use GraalVM 25, or Spring Boot 3"},
	{"org.springframework.boot:spring-boot", "", "3", 0, 0, "has no support for native executables", "use Spring Boot 3 or later"},
	{"org.springframework:spring-core", "7", "", 0, 24, "writes its hints for GraalVM 25", "use GraalVM 25, or Spring Framework 6"},
	{"org.springframework.experimental:spring-native", "", "", 0, 0, "ended before GraalVM 21, and Spring Boot 3 replaces it", "remove it, and use Spring Boot 3 or later"},
	{"org.graalvm.truffle:truffle-api", "24", "", 21, 21, "must be of the builder's own release, 23.1", "use version 23.1 of the Truffle and polyglot artifacts, or a newer GraalVM"},
	{"org.graalvm.truffle:truffle-api", "", "25", 25, 25, "must be of the builder's own release", "use version 25 of the Truffle and polyglot artifacts"},
}

func (p *program) frameworkVersions(context.Context) (findings []*Finding, _ error) {
	if slices.ContainsFunc(p.earlier, func(finding *Finding) bool { return finding.ID == "spring-version" }) {
		return nil, nil
	}
	for _, entry := range p.ClassPath.Entries() {
		module, version := entry.Coordinates.Module(), entry.Coordinates.Version
		// A milestone counts as its release.
		reaches := func(bound string) bool { return maven.CompareVersions(maven.Major(version), bound) >= 0 }
		for _, m := range misfits {
			if m.module != module || m.from != "" && !reaches(m.from) || m.before != "" && reaches(m.before) || p.release < m.first || m.last != 0 && p.release > m.last {
				continue
			}
			findings = append(findings, &Finding{
				ID:       "framework-version",
				Severity: diag.Likely,
				Subject:  module,
				Position: entry.Position(""),
				Message:  fmt.Sprintf("%s %s does not fit GraalVM %d: it %s", entry.Coordinates.Artifact, version, p.release, m.reason),
				Fix:      m.fix,
			})
		}
	}
	return findings, nil
}
