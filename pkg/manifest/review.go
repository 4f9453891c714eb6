package manifest

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// Review returns the faults that show once the sources are united: conflicts in class
// initialization, classes that jars define differently, and what GraalVM would misread.
func (p *Program) Review(ctx context.Context) ([]*diag.Error, error) {
	conflicts, err := p.initializationConflicts(ctx)
	return slices.Concat(conflicts, p.duplicates(), p.doubts()), err
}

func (p *Program) duplicates() (warnings []*diag.Error) {
	entries := p.ClassPath.Entries()
	for _, group := range p.Manifest.GetDuplicateClasses() {
		var shadowed []string
		for _, index := range group.GetEntries()[1:] {
			shadowed = append(shadowed, entries[index].Name)
		}
		warnings = append(warnings, &diag.Error{
			ID:       "duplicate-class",
			Severity: diag.Likely,
			Subject:  commonName(group.GetClasses()),
			Position: entries[group.GetEntries()[0]].Position(""),
			Message:  fmt.Sprintf("its copy of %s is used, and the different one in %s is not", Abridge(group.GetClasses()), Abridge(shadowed)),
			Fix:      "keep only one of these jars on the class path",
			BazelFix: "keep only one of these jars: drop the other from deps, or add it to the exclusions of the artifact that brings it",
		})
	}
	return warnings
}

// commonName stands for sorted classes: their package and ".*", or else the first.
func commonName(classes []string) string {
	first, last := classes[0], classes[len(classes)-1]
	for end := strings.LastIndexByte(first, '.'); end >= 0 && first != last; end = strings.LastIndexByte(first[:end], '.') {
		if strings.HasPrefix(last, first[:end+1]) {
			return first[:end+1] + "*"
		}
	}
	return first
}

// doubts warns of what GraalVM would misread in the user's files. In those of libraries, only a
// pattern is worth a warning, since its export differs from it.
func (p *Program) doubts() (warnings []*diag.Error) {
	type doubt struct {
		place   *Place
		message string
	}
	told := map[doubt]bool{}
	warn := func(place *Place, message, fix string) {
		if message != "" && !told[doubt{place, message}] {
			told[doubt{place, message}] = true
			warnings = append(warnings, &diag.Error{
				ID: "doubtful-hint", Severity: diag.Likely, Subject: cmp.Or(place.GetEntry(), place.GetSource()), Position: place.at, Message: message, Fix: fix,
			})
		}
	}
	for _, file := range p.Manifest.GetPropertiesFiles() {
		place := p.Places[file.GetOrigin()]
		for _, key := range slices.Sorted(maps.Keys(file.GetOthers())) {
			driverReads := place.Jar != nil && slices.Contains([]string{"ImageName", "ProvidedHostedOptions", "ForceOnModulePath"}, key)
			if place.Editable() && !driverReads {
				warn(place, fmt.Sprintf("the key %q has no effect here", key), "give options in Args or JavaArgs")
			}
		}
	}
	for _, hint := range p.Manifest.GetHints() {
		for _, origin := range hint.GetOrigins() {
			if place := p.Places[origin]; hint.GetPattern() != nil {
				warn(place, metadata.Doubt(hint), "")
			} else if place.Editable() {
				warn(place, metadata.Doubt(hint), "correct or remove it")
			}
		}
	}
	return warnings
}
