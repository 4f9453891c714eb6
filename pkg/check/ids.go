package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/callsite"
	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// IDs returns the IDs of the findings that can be suppressed. Each has an entry in docs/checks.md.
func IDs() []string {
	return append([]string{
		"builder-class",
		"class-defined-at-run-time",
		"class-too-new",
		"doubtful-hint",
		"duplicate-class",
		"fatal-hint",
		"framework-version",
		"hint-matches-nothing",
		"initialization-conflict",
		"java-agent",
		"main-class-missing",
		"main-class-unusable",
		"main-method-missing",
		"missing-charset",
		"missing-locale",
		"missing-url-protocol",
		"no-repository",
		"object-in-image-heap",
		"rejected-option",
		"signed-jar",
		"spring-bean-type",
		"spring-nested-properties",
		"spring-profile",
		"spring-property",
		"spring-refresh-scope",
		"unsupported-feature",
	}, callsite.IDs()...)
}

func unknownSuppressions(suppressions diag.Suppressions) (findings []*Finding) {
	for _, suppression := range suppressions {
		id, _, _ := strings.Cut(suppression, ":")
		if slices.Contains(IDs(), id) {
			continue
		}
		fix := "use one of " + strings.Join(IDs(), ", ")
		if match := nearest.Among(id, IDs()); match.Name != "" {
			fix = "write " + match.Name + suppression[len(id):]
		}
		findings = append(findings, &Finding{ID: "unknown-suppression", Message: fmt.Sprintf("the suppression %q names no finding that can be suppressed", suppression), Fix: fix})
	}
	return findings
}
