package hints

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Resolved is what a declaration adds to a manifest. Origins are left empty.
type Resolved struct {
	Label           string
	Hints           []*aotv1.Hint
	Initializations []*aotv1.ClassInitialization
	Features        []string
}

// Resolve expands d against a class path. A class, package or jar that is not there is an error,
// since the builder would skip it in silence, unless the class in d.Condition is not there either.
// The error joins every such fault, and the result then holds the rest of the declaration.
func (d *Declaration) Resolve(ctx context.Context, cp *classpath.Path) (*Resolved, error) {
	return NewIndex(cp).Resolve(ctx, d)
}

// Resolve is [Declaration.Resolve] for the index's class path.
func (x *Index) Resolve(ctx context.Context, d *Declaration) (*Resolved, error) {
	cp := x.path
	r := &resolver{cp: cp, index: x, label: d.Label}
	if d.Condition != "" {
		r.optional = r.isName("condition", d.Condition) && !r.exists(d.Condition)
	}
	var err error
	if r.marked, err = r.selectMarked(ctx, d); err != nil {
		return nil, err
	}
	resolved := &Resolved{Label: d.Label, Features: d.Features}
	for _, name := range r.selectTypes("reflection", d.Reflection, d.ReflectionJars) {
		resolved.Hints = append(resolved.Hints, reflectionHint(withAllQueries(allMembers(name))))
	}
	for _, name := range r.selectTypes("jni", d.JNI, nil) {
		resolved.Hints = append(resolved.Hints, &aotv1.Hint{Kind: &aotv1.Hint_Jni{Jni: allMembers(name)}})
	}
	bound, serialized := NewWalker(cp, DataBinding), NewWalker(cp, Serialization)
	for _, name := range r.selectTypes("data_binding", d.DataBinding, d.DataBindingJars) {
		bound.AddClass(name)
	}
	for _, name := range r.selectTypes("serialization", d.Serialization, d.SerializationJars) {
		serialized.AddClass(name)
	}
	for _, walker := range []*Walker{bound, serialized} {
		walked, err := walker.Hints(ctx)
		if err != nil {
			return nil, err
		}
		resolved.Hints = append(resolved.Hints, walked...)
	}
	resolved.Hints = slices.Concat(resolved.Hints, r.proxies(d.Proxies), r.resources(d))
	for _, hint := range resolved.Hints {
		hint.Dialect, hint.Condition = aotv1.Dialect_DIALECT_LEGACY, d.Condition
	}
	resolved.Initializations = slices.Concat(
		r.initializations("initialize_at_build_time", d.InitializeAtBuildTime, aotv1.ClassInitialization_TIME_BUILD),
		r.initializations("initialize_at_run_time", d.InitializeAtRunTime, aotv1.ClassInitialization_TIME_RUN))
	r.optional = false // A feature has no condition: the builder always loads it.
	for _, name := range d.Features {
		r.requireClass("features", name)
	}
	return resolved, errors.Join(r.faults...)
}

type resolver struct {
	cp    *classpath.Path
	index *Index
	label string
	// optional says that the declaration is for a library that is not on this class path.
	optional bool
	// marked holds, by attribute, the types that annotations select.
	marked map[string][]string
	faults []error
}

// malformed records a value that is wrong on any class path.
func (r *resolver) malformed(attribute, value, problem, fix string) {
	r.record(diag.Error{ID: "bad-hint", Fix: fix}, attribute, value, problem)
}

// unmatched records a value that selects nothing. If fix is empty, a library may be missing.
func (r *resolver) unmatched(attribute, value, problem, fix string) {
	fault := diag.Error{ID: "hint-matches-nothing", Subject: value, Fix: fix}
	if fix == "" {
		fault.Fix, fault.BazelFix = "correct it, or add its jar to the class path", "correct it, or add its library to deps"
	}
	r.record(fault, attribute, value, problem)
}

func (r *resolver) record(fault diag.Error, attribute, value, problem string) {
	fault.Position.Source, fault.Message = r.label, fmt.Sprintf("%s: %q %s", attribute, value, problem)
	r.faults = append(r.faults, &fault)
}

func (r *resolver) proxies(proxies [][]string) (hints []*aotv1.Hint) {
	for _, interfaces := range proxies {
		if len(interfaces) == 0 {
			r.malformed("proxies", "", "has no interface", "list the interfaces in the order that Proxy.newProxyInstance gets them")
		}
		for _, name := range interfaces {
			r.requireClass("proxies", name)
		}
		hints = append(hints, &aotv1.Hint{Kind: &aotv1.Hint_Proxy{Proxy: &aotv1.TypeList{Names: interfaces}}})
	}
	return hints
}

func (r *resolver) resources(d *Declaration) (hints []*aotv1.Hint) {
	for _, glob := range d.Resources {
		if _, err := metadata.Export([]*aotv1.Hint{globHint(glob)}, classpath.DefaultRelease); err != nil || glob == "" {
			r.malformed("resources", glob, "is not a glob that GraalVM accepts",
				`use * within a directory and ** across directories, and put \ before any of ?[]{}`)
		}
		hints = append(hints, globHint(glob))
	}
	for _, regex := range d.ResourcePatterns {
		if regex == "" {
			r.malformed("resource_patterns", regex, "is empty", "remove it")
		}
		hints = append(hints, patternHint(regex))
	}
	for _, name := range d.Bundles {
		if name == "" || strings.Contains(name, "/") && strings.HasSuffix(name, ".properties") {
			r.malformed("bundles", name, "is not the name of a bundle",
				"write what ResourceBundle.getBundle gets, such as a.b.messages for a/b/messages.properties")
		}
		hints = append(hints, bundleHint(name))
	}
	return hints
}

func (r *resolver) initializations(attribute string, names []string, time aotv1.ClassInitialization_Time) (all []*aotv1.ClassInitialization) {
	for _, name := range names {
		if r.isName(attribute, name) {
			all = append(all, &aotv1.ClassInitialization{Name: name, Time: time})
		}
	}
	return all
}
