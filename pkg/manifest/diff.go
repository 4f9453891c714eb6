package manifest

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/upgrade"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Difference says what changed from a manifest A to a manifest B. Where something comes from is no
// change: a hint that a jar still has under a new version, or that moved to another jar, is not here.
type Difference struct {
	Equal bool `json:"equal"`
	// Settings are the main class, the GraalVM and what the AOT steps were run with.
	Settings       []Change `json:"settings"`
	Artifacts      []Change `json:"artifacts"`
	Fixes          []Change `json:"fixes"`
	Repository     []Change `json:"repository"`
	Hidden         []Change `json:"hidden"`
	Duplicates     []Change `json:"duplicates"`
	Options        []Change `json:"options"`
	Initialization []Change `json:"initialization"`
	Beans          []Change `json:"beans"`
	Hints          []Change `json:"hints"`
}

// Change is about one subject, such as a jar, an option or "reflection a.B".
type Change struct {
	Subject string `json:"subject"`
	// Kind is "added", "removed" or "changed".
	Kind string `json:"kind"`
	// Removed holds only in A, and Added only in B.
	Removed []string `json:"removed,omitempty"`
	Added   []string `json:"added,omitempty"`
	// Sources are where those come from, such as "class-path lib.jar", under their names in B.
	Sources []string `json:"sources,omitempty"`
}

// Diff compares two manifests from [Merge] or [Load].
func Diff(a, b *aotv1.Manifest) *Difference {
	before := diffSide{Explanation: Explain(a, ""), jars: jarsOf(a)}
	after := diffSide{Explanation: Explain(b, ""), jars: jarsOf(b)}
	before.renamed = upgrade.Match(before.jars, after.jars)

	d := &Difference{Equal: true}
	compare := func(state func(diffSide, facts)) []Change {
		inA, inB := facts{}, facts{}
		state(before, inA)
		state(after, inB)
		changes := inA.changesTo(inB)
		d.Equal = d.Equal && len(changes) == 0
		return changes
	}
	d.Settings, d.Artifacts, d.Fixes = compare(diffSide.settings), compare(diffSide.artifacts), compare(diffSide.fixes)
	d.Repository, d.Hidden, d.Duplicates = compare(diffSide.repository), compare(diffSide.hidden), compare(diffSide.duplicates)
	d.Options, d.Initialization = compare(diffSide.options), compare(diffSide.initialization)
	d.Beans, d.Hints = compare(diffSide.beans), compare(diffSide.hints)

	// Of two options that set one thing the last wins, and of two files with one name the first.
	if reordered(before.words(), after.words()) {
		d.Options, d.Equal = append(d.Options, Change{Subject: "the order of the options", Kind: "changed"}), false
	}
	if reordered(before.jarNames(), after.jarNames()) {
		d.Artifacts, d.Equal = append(d.Artifacts, Change{Subject: "the order of the class path", Kind: "changed"}), false
	}
	return d
}

func jarsOf(m *aotv1.Manifest) (jars []upgrade.Jar) {
	for _, entry := range m.GetClassPath() {
		jars = append(jars, upgrade.Jar{Name: entry.GetName(), Coordinates: entry.GetCoordinates()})
	}
	return jars
}

// reordered reports whether the names that both lists have are in another order. Of a repeated name
// the last place counts.
func reordered(a, b []string) bool {
	shared := func(names, others []string) (order []string) {
		wanted := map[string]bool{}
		for _, name := range others {
			wanted[name] = true
		}
		for _, name := range slices.Backward(names) {
			if wanted[name] {
				order, wanted[name] = append(order, name), false
			}
		}
		return order
	}
	return !slices.Equal(shared(a, b), shared(b, a))
}

// facts holds, for each subject, what is true of it and which sources say so.
type facts map[string]map[string][]string

func (f facts) add(subject, fact string, sources ...string) {
	if f[subject] == nil {
		f[subject] = map[string][]string{}
	}
	f[subject][fact] = append(f[subject][fact], sources...)
}

func (f facts) changesTo(after facts) []Change {
	changes := []Change{}
	compare := func(subject, kind string) {
		change := Change{Subject: subject, Kind: kind}
		differs := false
		onlyIn := func(these, others map[string][]string) (only []string) {
			for fact, sources := range these {
				if _, shared := others[fact]; !shared {
					differs, only, change.Sources = true, append(only, fact), append(change.Sources, sources...)
				}
			}
			slices.Sort(only)
			return slices.DeleteFunc(only, func(fact string) bool { return fact == "" })
		}
		if change.Removed, change.Added = onlyIn(f[subject], after[subject]), onlyIn(after[subject], f[subject]); differs {
			change.Sources = slices.Compact(slices.Sorted(slices.Values(change.Sources)))
			changes = append(changes, change)
		}
	}
	for subject := range f {
		if after[subject] == nil {
			compare(subject, "removed")
		} else {
			compare(subject, "changed")
		}
	}
	for subject := range after {
		if f[subject] == nil {
			compare(subject, "added")
		}
	}
	slices.SortFunc(changes, func(x, y Change) int { return strings.Compare(x.Subject, y.Subject) })
	return changes
}

// diffSide is one of the two manifests.
type diffSide struct {
	*Explanation
	jars []upgrade.Jar
	// renamed holds, for A, what its jars are in B.
	renamed map[string]upgrade.Jar
}

func (s diffSide) jar(name string) string { return cmp.Or(s.renamed[name].Name, name) }

func (s diffSide) jarNames() (names []string) {
	for _, jar := range s.jars {
		names = append(names, s.jar(jar.Name))
	}
	return names
}

func (s diffSide) sources(origins []Origin) (names []string) {
	for _, origin := range origins {
		source := s.jar(origin.Source)
		if origin.Kind == "repository" { // Its directories end in a version.
			source = path.Dir(origin.Source)
		}
		names = append(names, origin.Kind+" "+source)
	}
	return names
}

func (s diffSide) settings(f facts) {
	f.add("main class", s.MainClass)
	f.add("GraalVM", s.GraalVM)
	for _, run := range s.Frameworks {
		f.add(run.Name, run.Version)
		for _, profile := range run.Profiles {
			f.add(run.Name+" profiles", profile)
		}
		for _, key := range run.PropertyKeys {
			f.add(run.Name+" properties", key)
		}
	}
}

func (s diffSide) artifacts(f facts) {
	for _, jar := range s.jars {
		inB := cmp.Or(s.renamed[jar.Name], jar)
		module, version := splitVersion(jar.Coordinates)
		moduleInB, _ := splitVersion(inB.Coordinates)
		if module == "" || module != moduleInB {
			version = cmp.Or(jar.Coordinates, jar.Name)
		}
		f.add(cmp.Or(moduleInB, inB.Name), version)
	}
}

// splitVersion returns "group:artifact" and the rest.
func splitVersion(coordinates string) (module, version string) {
	parts := strings.SplitN(coordinates, ":", 3)
	if len(parts) < 3 {
		return coordinates, ""
	}
	return parts[0] + ":" + parts[1], parts[2]
}

func (s diffSide) fixes(f facts) {
	for _, fix := range s.Fixes {
		f.add(fix.ID, map[bool]string{false: "in force", true: "turned off"}[fix.Disabled])
	}
}

func (s diffSide) repository(f facts) {
	for _, match := range s.Repository {
		module, _ := splitVersion(match.Artifact)
		f.add(module, match.Directory)
		f.add(module, match.Match)
		if match.Override {
			f.add(module, "overrides the jar's metadata")
		}
	}
}

func (s diffSide) hidden(f facts) {
	for _, file := range s.Hidden {
		f.add(s.jar(file.Source)+"!/"+file.Entry, file.Reason)
	}
}

func (s diffSide) duplicates(f facts) {
	for _, group := range s.Duplicates {
		for _, shadowed := range group.Shadowed {
			for _, class := range group.Classes {
				f.add(s.jar(group.Used)+" shadows "+s.jar(shadowed), class)
			}
		}
	}
}

// words are the options that are not a list of classes.
func (s diffSide) words() (words []string) {
	for _, option := range s.Options {
		if !listsClasses(option.Argument) {
			words = append(words, option.Argument)
		}
	}
	return words
}

func listsClasses(word string) bool {
	return len(metadata.Initializations(word))+len(metadata.Features(word)) > 0
}

func (s diffSide) options(f facts) {
	for _, option := range s.Options {
		for _, feature := range metadata.Features(option.Argument) {
			f.add(featureArgument(&aotv1.Feature{Name: feature}), "", s.sources(option.Origins)...)
		}
		if !listsClasses(option.Argument) {
			f.add(option.Argument, "", s.sources(option.Origins)...)
		}
	}
}

func (s diffSide) initialization(f facts) {
	for _, option := range s.Options {
		for _, rule := range metadata.Initializations(option.Argument) {
			f.add(rule.GetName(), "at "+enumWord(rule.GetTime().String())+" time", s.sources(option.Origins)...)
		}
	}
}

func (s diffSide) beans(f facts) {
	for _, bean := range s.Beans {
		f.add(bean.Name, bean.State())
	}
}

// hints puts a condition with each fact, so that a new condition is a change to its subject.
func (s diffSide) hints(f facts) {
	for _, hint := range s.Hints {
		subject, sources := hint.Sort+" "+hint.Subject, s.sources(hint.Origins)
		itself := "registered"
		if hint.Sort == "reflection" && hint.Dialect == "unified" {
			itself = "registered with all queries"
		}
		f.add(subject, itself+hint.proviso(), sources...)
		for _, detail := range hint.Details {
			if len(detail.Origins) > 0 {
				f.add(subject, detail.Text+hint.proviso(), s.sources(detail.Origins)...)
			} else {
				f.add(subject, detail.Text+hint.proviso(), sources...)
			}
		}
	}
}
