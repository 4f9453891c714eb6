package manifest

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// checkInitialization finds each name that is set to both times, which the builder refuses.
// A class may differ from its package.
func (m *merger) checkInitialization() error {
	var faults []error
	atBuild, atRun := map[string]*contribution{}, map[string]*contribution{}
	for _, c := range m.contributions {
		all := slices.Clone(c.initializations)
		for _, word := range slices.Concat(c.properties.GetArgs(), c.arguments) {
			all = append(all, metadata.Initializations(word)...)
		}
		for _, initialization := range all {
			name, settings := initialization.GetName(), atRun
			if initialization.GetTime() == aotv1.ClassInitialization_TIME_BUILD {
				settings = atBuild
			}
			if settings[name] != nil {
				continue
			}
			if settings[name] = c; atBuild[name] != nil && atRun[name] != nil {
				faults = append(faults, initializationConflict(name, atBuild[name], atRun[name]))
			}
		}
	}
	return errors.Join(faults...)
}

func initializationConflict(name string, atBuild, atRun *contribution) error {
	fault := &diag.Error{
		ID:      "initialization-conflict",
		Message: fmt.Sprintf("%s is initialized at build time by %s and at run time by %s", name, atBuild.at, atRun.at),
	}
	const remove = "remove one of the two settings"
	fault.Fix, fault.BazelFix = remove, remove
	for _, c := range []*contribution{atBuild, atRun} {
		if c.origin.kind == aotv1.Origin_KIND_FIX {
			fault.Fix += ", or turn the fix off with --disable-fix " + c.origin.source
			fault.BazelFix += fmt.Sprintf(", or turn the fix off with disabled_fixes = [%q]", c.origin.source)
		} else if c.jar != nil && !c.jar.Own {
			fix, bazelFix := exclusionFix(entryFile{c.jar, c.origin.entry})
			fault.Fix += ", or " + fix
			fault.BazelFix += ", or " + bazelFix
		}
	}
	return fault
}

func builderOptions(contributions []*contribution, indexes map[origin]uint32) *aotv1.BuilderOptions {
	options := &aotv1.BuilderOptions{}
	times := map[string]aotv1.ClassInitialization_Time{}
	initialized, features := originsByName{}, originsByName{}
	for _, c := range contributions {
		index := indexes[c.origin]
		for _, initialization := range c.initializations {
			name := initialization.GetName()
			times[name], initialized[name] = initialization.GetTime(), append(initialized[name], index)
		}
		for _, name := range c.features {
			features[name] = append(features[name], index)
		}
		if len(c.arguments) > 0 {
			options.Arguments = append(options.Arguments, &aotv1.Arguments{Words: c.arguments, Origin: index})
		}
	}
	initialized.each(func(name string, origins []uint32) {
		options.ClassInitialization = append(options.ClassInitialization, &aotv1.ClassInitialization{Name: name, Time: times[name], Origins: origins})
	})
	features.each(func(name string, origins []uint32) {
		options.Features = append(options.Features, &aotv1.Feature{Name: name, Origins: origins})
	})
	return options
}

type originsByName map[string][]uint32

// each visits the names in order, with their origins in order.
func (o originsByName) each(visit func(name string, origins []uint32)) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		slices.Sort(o[name])
		visit(name, slices.Compact(o[name]))
	}
}
