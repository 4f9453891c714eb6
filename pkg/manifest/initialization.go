package manifest

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Initializations maps each class and package that is initialized at that time to the places that say so.
func (p *Program) Initializations(time aotv1.ClassInitialization_Time) map[string][]*Place {
	places := map[string][]*Place{}
	for _, setting := range p.Manifest.GetOptions().GetClassInitialization() {
		for _, origin := range setting.GetOrigins() {
			if setting.GetTime() == time {
				places[setting.GetName()] = append(places[setting.GetName()], p.Places[origin])
			}
		}
	}
	for _, arguments := range p.Arguments {
		for _, word := range arguments.Words {
			for _, setting := range metadata.Initializations(word) {
				if setting.GetTime() == time {
					places[setting.GetName()] = append(places[setting.GetName()], arguments.Place)
				}
			}
		}
	}
	return places
}

// initializationConflicts follows the builder: it refuses both times for a class, takes the later
// one for a package, and lets a class differ from its package.
func (p *Program) initializationConflicts(ctx context.Context) (faults []*diag.Error, _ error) {
	atBuild, atRun := p.Initializations(aotv1.ClassInitialization_TIME_BUILD), p.Initializations(aotv1.ClassInitialization_TIME_RUN)
	if len(atRun) == 0 {
		return nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(atBuild)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if atRun[name] != nil && p.isClass(name) {
			faults = append(faults, conflict(name, atBuild[name][0], name, atRun[name][0]))
			continue
		}
		if own := slices.IndexFunc(atBuild[name], (*Place).Editable); own >= 0 && atRun[name] != nil {
			fault := conflict(name, atBuild[name][own], name, atRun[name][0])
			fault.Severity, fault.Message = diag.Likely, fault.Message+"; for a package, run time wins"
			faults = append(faults, fault)
		}
		family, err := hierarchy.Read(p.ClassPath, name)
		if err != nil {
			return nil, err
		}
		for _, parent := range initializedWith(family) {
			if atRun[parent] != nil && atBuild[parent] == nil {
				faults = append(faults, conflict(name, atBuild[name][0], parent, atRun[parent][0]))
			}
		}
	}
	return faults, nil
}

// isClass goes by Java's convention for a name that may be the JDK's.
func (p *Program) isClass(name string) bool {
	_, found := p.ClassPath.FindClass(name)
	return found || strings.IndexFunc(name[strings.LastIndexByte(name, '.')+1:], unicode.IsUpper) == 0
}

// initializedWith returns the supertypes that Java initializes before the family's class.
func initializedWith(family hierarchy.Family) (names []string) {
	// The builder skips a class that it cannot load.
	if !family.Loads() || family.Classes[0].Flags.Has(classfile.Interface) {
		return nil
	}
	isDefault := func(method classfile.Member) bool { return method.Flags&(classfile.Abstract|classfile.Static) == 0 }
	for _, parent := range family.Classes[1:] {
		if !parent.Flags.Has(classfile.Interface) || slices.ContainsFunc(parent.Methods, isDefault) {
			names = append(names, parent.Name)
		}
	}
	return names
}

func conflict(early string, atBuild *Place, late string, atRun *Place) *diag.Error {
	const remove = "remove one of the two settings"
	from, to := atBuild.Position(early), atRun.Position(late)
	fault := &diag.Error{
		ID: "initialization-conflict", Severity: diag.Sure, Subject: late, Position: to, Fix: remove, BazelFix: remove,
		Message: fmt.Sprintf("%s is initialized at build time by %s and at run time by %s", early, from, to),
	}
	if early != late {
		fault.Message = fmt.Sprintf("%s is initialized at build time by %s, and so must its supertype %s be, which is initialized at run time by %s", early, from, late, to)
	}
	if atBuild.Editable() {
		fault.Position = from
	}
	for _, place := range slices.Compact([]*Place{atBuild, atRun}) {
		if fix, bazelFix := place.LeaveOut(); fix != "" {
			fault.Fix, fault.BazelFix = fault.Fix+", or "+fix, fault.BazelFix+", or "+bazelFix
		}
	}
	return fault
}
