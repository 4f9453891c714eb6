package callsite

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// property is a value in a document, with the members that stand for it.
type property struct {
	field, getter, setter *accessor
	annotations           []classfile.Annotation
}

type accessor struct {
	class *class
	classfile.Member
	annotated bool
}

// plainElements has the annotations that leave a class or a property bound as usual, as long as
// they have no other elements than these. An empty list stands for any.
var plainElements = map[string]string{
	"JsonProperty": "value required index defaultValue", "JsonGetter": "", "JsonSetter": "", "JsonAlias": "", "JsonInclude": "",
	"JsonManagedReference": "", "JsonUnwrapped": "", "JsonPropertyDescription": "", "JsonPropertyOrder": "", "JsonNaming": "",
	"JsonIgnoreProperties": "ignoreUnknown", "JsonTypeInfo": "", "JsonSubTypes": "", "JsonTypeName": "", "JsonRootName": "",
	"SerializedName": "", "JSONField": "name ordinal alternateNames required",
}

func isPlain(annotations []classfile.Annotation) bool {
	return !slices.ContainsFunc(annotations, func(a classfile.Annotation) bool {
		allowed, known := plainElements[simpleName(a)]
		return !known || allowed != "" && slices.ContainsFunc(slices.Collect(maps.Keys(a.Values)), func(element string) bool {
			return !slices.Contains(strings.Fields(allowed), element)
		})
	})
}

// properties returns those of the class and its superclasses, by their names in lower case.
func (b *bean) properties() map[string]*property {
	all := map[string]*property{}
	for _, c := range b.superclasses(b.class) {
		for _, m := range slices.Concat(c.Fields, c.Methods) {
			if m.Flags&(classfile.Static|classfile.Synthetic) != 0 || m.Name == constructor || b.library == gson && isMethod(m) {
				continue
			}
			annotations := b.annotationsOf(m.Annotations)
			name := strings.ToLower(propertyName(c, m, len(annotations) > 0))
			if name == "" {
				continue
			}
			if all[name] == nil {
				all[name] = &property{}
			}
			p := all[name]
			p.annotations = append(p.annotations, annotations...)
			slot := &p.field
			if strings.HasPrefix(m.Descriptor, "()") {
				slot = &p.getter
			} else if isMethod(m) {
				slot = &p.setter
			}
			*slot = cmp.Or(*slot, &accessor{c, m, len(annotations) > 0})
		}
	}
	return all
}

func propertyName(c *class, m classfile.Member, annotated bool) string {
	if !isMethod(m) {
		return m.Name
	}
	parameters, result := classfile.Slots(m.Descriptor)
	isGetter := len(parameters) == 0 && result > 0
	switch {
	case isGetter && slices.ContainsFunc(c.Components, func(component classfile.Member) bool { return component.Name == m.Name }):
		return m.Name
	case m.Name == "getMetaClass" || m.Name == "setMetaClass" || m.Name == "getCallbacks":
		return ""
	case isGetter && strings.HasPrefix(m.Name, "get"), len(parameters) == 1 && strings.HasPrefix(m.Name, "set"):
		return m.Name[len("get"):]
	case m.Descriptor == "()Z" && strings.HasPrefix(m.Name, "is"):
		return m.Name[len("is"):]
	case annotated && (isGetter || len(parameters) == 1):
		return m.Name
	}
	return ""
}

func (a *accessor) isVisible() bool {
	return a != nil && (a.annotated || a.Flags.Has(classfile.Public))
}

// primary returns the member that the library uses by default, or nil if it leaves the property out.
func (b *bean) primary(p *property) *accessor {
	switch {
	case p.field != nil && p.field.Flags.Has(classfile.Transient):
		return nil
	case b.library == gson:
		return p.field
	case b.reading && (p.setter.isVisible() || p.setter != nil && b.library == jackson):
		return p.setter
	case !b.reading && p.getter.isVisible():
		return p.getter
	case p.field.isVisible() || b.reading && p.getter.isVisible():
		return p.field
	}
	return nil
}

// works reports whether the library can get at a property, or with use false only see it.
func (b *bean) works(p *property, primary *accessor, use, anyField bool) bool {
	allows := func(a *accessor, use bool) bool { return a != nil && b.allows(a.class, a.Member, use) }
	if allows(primary, use) {
		return true
	}
	// Jackson fills a private field, or the collection that a getter returns, if it sees the getter.
	return (anyField || p.field.isVisible() || b.reading && allows(p.getter, false)) && allows(p.field, use) ||
		b.reading && p.setter == nil && allows(p.getter, use)
}

type tally struct {
	working, seen int
	missing       []string
}

// checkProperties finds the classes of the hierarchy whose properties have no hints, and what the rest hold.
func (b *bean) checkProperties(annotations []classfile.Annotation, constructed bool) {
	properties := b.properties()
	names := slices.Sorted(maps.Keys(properties))
	for _, name := range names {
		p := properties[name]
		if i := slices.IndexFunc(p.annotations, func(a classfile.Annotation) bool { return simpleName(a) == "JsonValue" }); i >= 0 {
			if value := cmp.Or(p.getter, p.field, p.setter); !b.reading && !b.works(p, value, true, true) {
				b.lack(value.class, "has no hint for "+value.Name, "")
			}
			return
		}
	}
	// Other annotations may leave out any property, or turn the whole object into a text.
	plain := isPlain(annotations)
	anyField := b.library != jackson || !plain || b.filtered[b.library]
	tallies := map[*class]*tally{}
	for _, name := range names {
		p := properties[name]
		primary := b.primary(p)
		if primary == nil || b.delegates(p.annotations, primary.class.Name+"."+primary.Name) || !isPlain(p.annotations) {
			continue
		}
		if tallies[primary.class] == nil {
			tallies[primary.class] = &tally{}
		}
		count := tallies[primary.class]
		if !constructed && !b.works(p, primary, true, anyField) {
			if count.missing = append(count.missing, primary.Name); b.reading && b.works(p, primary, false, anyField) {
				count.seen++
			}
			continue
		}
		if count.working++; plain && b.doubt != doubtAdapter {
			b.hold(primary.class, primary.Member, b.doubt)
		}
	}
	b.reportTallies(tallies, plain)
	b.holdSuperArguments()
}

func (b *bean) reportTallies(tallies map[*class]*tally, plain bool) {
	for _, c := range b.superclasses(b.class) {
		count := tallies[c]
		switch {
		case count == nil || len(count.missing) == 0:
			continue
		case count.working+count.seen > 0:
			b.lack(c, "has no hint for "+strings.Join(count.missing, ", "), doubtPartial)
		case !plain && c != b.class:
			b.lack(c, "has no hint for its properties", doubtAdapter)
		default:
			b.lack(c, "has no hint for its properties", "")
			return // Its hint brings those of its superclasses.
		}
	}
}

// holdSuperArguments follows User in "extends Page<User>", if Page holds what its variable stands for.
func (b *bean) holdSuperArguments() {
	for _, c := range b.superclasses(b.class) {
		generics, _ := c.Generics()
		if len(generics.Supers) == 0 || len(generics.Supers[0].Arguments) == 0 {
			continue
		}
		if super := generics.Supers[0]; slices.ContainsFunc(b.carried, func(held carried) bool {
			return hasVariable(held.Type) && strings.HasPrefix(held.by, super.Name+".")
		}) {
			for _, argument := range super.Arguments {
				b.carried = append(b.carried, carried{argument, c.Name, b.doubt})
			}
		}
	}
}
