package report

import (
	"cmp"
	"slices"
)

// tree sums sizes under their paths.
type tree struct {
	root  Part
	index map[branch]*Part
}

type branch struct {
	parent *Part
	name   string
}

// add counts sizes for the image, for top, and for each name below it.
func (t *tree) add(sizes Sizes, top Part, names ...string) {
	if sizes == (Sizes{}) {
		return
	}
	if t.index == nil {
		t.index = map[branch]*Part{}
	}
	part := &t.root
	part.Sizes = part.Plus(sizes)
	for level, name := range append([]string{top.Name}, names...) {
		key := branch{part, name}
		if part = t.index[key]; part == nil {
			part = &Part{Name: name}
			if level == 0 {
				part.Kind, part.Coordinates = top.Kind, top.Coordinates
			}
			t.index[key], key.parent.Parts = part, append(key.parent.Parts, part)
		}
		part.Sizes = part.Plus(sizes)
	}
}

func (p *Part) sort() {
	slices.SortFunc(p.Parts, func(a, b *Part) int { return cmp.Or(cmp.Compare(b.Size, a.Size), cmp.Compare(a.Name, b.Name)) })
	for _, part := range p.Parts {
		part.sort()
	}
}
