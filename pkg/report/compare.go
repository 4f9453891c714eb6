package report

import (
	"cmp"
	"slices"

	"github.com/rules-aot/rules_aot/internal/upgrade"
)

// Comparison says how the sizes changed from a report A to a report B.
type Comparison struct {
	// Equal is true if the file, its jars and its packages kept their sizes.
	Equal bool `json:"equal"`
	// Change is that of the whole file. Those of the jars add up to it.
	Change
	// Jars and Packages are those whose sizes changed, the largest change first.
	Jars []Change `json:"jars"`
	// Packages are summed over all jars, so one that only moves to another jar is not among them.
	Packages []Change `json:"packages"`
}

// Change is one part in both reports. Where it is missing, it has no name and no size.
type Change struct {
	NameA string `json:"nameA,omitempty"`
	NameB string `json:"nameB,omitempty"`
	A     Sizes  `json:"a"`
	B     Sizes  `json:"b"`
	// Growth is B less A.
	Growth Sizes `json:"growth"`
}

// Compare matches the jars of two reports, whatever their versions, and the packages by name.
func Compare(a, b *Report) *Comparison {
	jars, packages := changes{}, changes{}
	for _, jar := range b.Parts {
		jars.inB("B"+jar.Name, jar)
	}
	matches := upgrade.Match(a.jars(), b.jars())
	for _, jar := range a.Parts {
		if match, found := matches[jar.Name]; found {
			jars.inA("B"+match.Name, jar)
		} else {
			jars.inA("A"+jar.Name, jar)
		}
	}
	for _, p := range a.Packages() {
		packages.inA(p.Name, p.Part)
	}
	for _, p := range b.Packages() {
		packages.inB(p.Name, p.Part)
	}
	c := &Comparison{Change: Change{a.Name, b.Name, a.Sizes, b.Sizes, b.minus(a.Sizes)}, Jars: jars.list(), Packages: packages.list()}
	c.Equal = c.Growth == Sizes{} && len(c.Jars)+len(c.Packages) == 0
	return c
}

func (r *Report) jars() (jars []upgrade.Jar) {
	for _, part := range r.Parts {
		jars = append(jars, upgrade.Jar{Name: part.Name, Coordinates: part.Coordinates})
	}
	return jars
}

type changes map[string]Change

func (c changes) inA(key string, part *Part) {
	change := c[key]
	change.NameA, change.A = part.Name, change.A.Plus(part.Sizes)
	c[key] = change
}

func (c changes) inB(key string, part *Part) {
	change := c[key]
	change.NameB, change.B = part.Name, change.B.Plus(part.Sizes)
	c[key] = change
}

func (c changes) list() []Change {
	list := []Change{}
	for _, change := range c {
		if change.Growth = change.B.minus(change.A); change.A != change.B {
			list = append(list, change)
		}
	}
	slices.SortFunc(list, func(x, y Change) int {
		return cmp.Or(cmp.Compare(max(y.Growth.Size, -y.Growth.Size), max(x.Growth.Size, -x.Growth.Size)),
			cmp.Compare(x.NameB, y.NameB), cmp.Compare(x.NameA, y.NameA))
	})
	return list
}
