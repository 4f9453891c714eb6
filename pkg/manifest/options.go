package manifest

import (
	"maps"
	"slices"
	"strings"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func builderOptions(contributions []*contribution, indexes map[origin]uint32) *aotv1.BuilderOptions {
	options, features := &aotv1.BuilderOptions{}, originsByName{}
	initialized := map[aotv1.ClassInitialization_Time]originsByName{aotv1.ClassInitialization_TIME_BUILD: {}, aotv1.ClassInitialization_TIME_RUN: {}}
	for _, c := range contributions {
		index := indexes[c.origin]
		for _, initialization := range c.initializations {
			names, name := initialized[initialization.GetTime()], initialization.GetName()
			names[name] = append(names[name], index)
		}
		for _, name := range c.features {
			features[name] = append(features[name], index)
		}
		if len(c.arguments) > 0 {
			options.Arguments = append(options.Arguments, &aotv1.Arguments{Words: c.arguments, Origin: index})
		}
	}
	for _, time := range slices.Sorted(maps.Keys(initialized)) {
		initialized[time].each(func(name string, origins []uint32) {
			options.ClassInitialization = append(options.ClassInitialization, &aotv1.ClassInitialization{Name: name, Time: time, Origins: origins})
		})
	}
	slices.SortStableFunc(options.ClassInitialization, func(a, b *aotv1.ClassInitialization) int { return strings.Compare(a.GetName(), b.GetName()) })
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
