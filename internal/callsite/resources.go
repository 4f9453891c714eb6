package callsite

import (
	"path"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
)

// names returns the whole texts that the first String argument of a call may be.
func (a *analysis) names(c call, t trail) (names []text) {
	for _, name := range a.texts(a.argument(c, c.find("java.lang.String"), t, nil)) {
		if !name.open {
			names = append(names, name)
		}
	}
	return names
}

func resource(name string) access.Access { return access.Access{Kind: access.Resource, Name: name} }

// openResource is for class loaders and what wraps them.
func (a *analysis) openResource(c call, t trail) {
	result := c.index
	if c.Name == constructor {
		if receiver := c.method.flow.Operand(c.index, 0); len(receiver) == 1 {
			result = int(receiver[0])
		}
	}
	t = t.doubting(strings.HasSuffix(strings.ToLower(c.Name), "resources") || c.method.toleratesNull(result), doubtNull)
	for _, name := range a.names(c, t) {
		if c.Name == constructor {
			name.value = strings.TrimPrefix(name.value, "/")
		}
		a.need(name.trail, resource(name.value))
	}
}

// openResourceOfClass is for Class.getResource, whose file the builder includes if it can name it.
func (a *analysis) openResourceOfClass(c call, t trail) {
	t = t.doubting(c.method.toleratesNull(c.index), doubtNull)
	origins := a.argument(c, 0, t, nil)
	classes := a.literals(origins)
	if len(origins) != 1 || len(classes) != 1 {
		classes, t.folding = nil, perhapsFolded
	} else if t.folding = classes[0].folding; classes[0].doubt == doubtSubclass {
		classes = nil
	}
	for _, name := range a.names(c, t) {
		file, absolute := strings.CutPrefix(name.value, "/")
		if !absolute {
			if classes == nil {
				continue
			}
			file = path.Join(path.Dir(strings.ReplaceAll(classes[0].Name, ".", "/")), file)
		}
		if t, atRunTime := unlessFolded(name.trail); atRunTime {
			a.need(t, resource(file))
		} else {
			a.grant(resource(file))
		}
	}
}

func (a *analysis) getBundle(c call, t trail) {
	for _, name := range a.names(c, t) {
		bundle := access.Access{Kind: access.Bundle, Name: name.value}
		if a.load(name.value) != nil {
			bundle.Class = name.value
		}
		a.need(name.trail, bundle)
	}
}
