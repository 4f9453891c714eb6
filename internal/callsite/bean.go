package callsite

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

var (
	// notBean matches the super types of classes that are bound in another way than by their members.
	notBean = regexp.MustCompile(`^(java\.util\.|java\.lang\.(Iterable|CharSequence|Number|Throwable|\w*Exception|\w*Error)$|com\.google\.protobuf\.|` +
		`org\.springframework\.(core\.io|http|util)\.|org\.reactivestreams\.)`)
	anonymous = regexp.MustCompile(`\$\d[^$]*$`)
)

// bean works out the shape of a class for a data-binding library.
type bean struct {
	*analysis
	binder
	shape
	class *class
	// doubt holds for all that is found.
	doubt string
}

func (a *analysis) beanShape(with binder, c *class) *shape {
	b := &bean{analysis: a, binder: with, class: c}
	ancestry := a.ancestry(c)
	if with.library == gson && anonymous.MatchString(c.Name) || slices.ContainsFunc(ancestry, func(name string) bool {
		return notBean.MatchString(name) || libraryOf(name) != "" || a.adapted[boundClass{with, name}] && !access.InPlatform(name)
	}) {
		return &b.shape
	}
	if slices.ContainsFunc(ancestry, func(name string) bool { return a.mixed[name] }) {
		b.doubt = doubtAdapter
	}
	if slices.ContainsFunc(ancestry, func(name string) bool { return a.path.HasClass(name) && a.followed(name) == nil }) {
		// Libraries bring modules for their own types, but hardly for plain beans.
		if c.Components == nil && c.methods[signature{constructor, "()V"}] == nil && !c.own {
			return &b.shape
		}
		b.doubt = doubtLibrary
	}
	var annotations []classfile.Annotation
	for _, name := range ancestry {
		if super := a.load(name); super != nil && (super == c || with.library != gson) {
			annotations = append(annotations, b.annotationsOf(super.Annotations)...)
		}
	}
	if !b.delegates(annotations, c.Name) {
		b.subtypes()
		b.members(annotations)
	}
	return &b.shape
}

func simpleName(a classfile.Annotation) string { return a.Type[strings.LastIndexByte(a.Type, '.')+1:] }

// annotationsOf returns the annotations that the library heeds in this direction.
func (b *bean) annotationsOf(all classfile.Annotations) []classfile.Annotation {
	return slices.DeleteFunc(slices.Clone(all), func(a classfile.Annotation) bool {
		if c := b.followed(a.Type); c != nil {
			_, bundles := c.Annotations.Find("com.fasterxml.jackson.annotation.JacksonAnnotationsInside")
			return !bundles
		}
		// fastjson2 heeds many of Jackson's.
		heeded := libraryOf(a.Type) == b.library || b.library == fastjson && libraryOf(a.Type) == jackson
		return !heeded || b.reading && simpleName(a) == "JsonSerialize" || !b.reading && simpleName(a) == "JsonDeserialize"
	})
}

// helperElements name classes that a library instantiates: with true, to do the work in its place.
var helperElements = map[string]bool{
	"JsonSerialize.using": true, "JsonSerialize.converter": true, "JsonSerialize.contentUsing": false, "JsonSerialize.keyUsing": false,
	"JsonDeserialize.using": true, "JsonDeserialize.converter": true, "JsonDeserialize.builder": true,
	"JsonDeserialize.contentUsing": false, "JsonDeserialize.keyUsing": false,
	"JsonNaming.value": false, "JsonTypeIdResolver.value": false, "JsonAdapter.value": true,
}

// delegates reports whether annotations hand the work to other classes, and checks those.
func (b *bean) delegates(annotations []classfile.Annotation, by string) (delegated bool) {
	for _, annotation := range annotations {
		for _, element := range slices.Sorted(maps.Keys(annotation.Values)) {
			for _, t := range classfile.Values[classfile.Type](annotation, element) {
				replaces, isHelper := helperElements[simpleName(annotation)+"."+element]
				helper := b.load(t.Name)
				switch {
				case element == "as" && t.Name != b.class.Name:
					b.carried, delegated = append(b.carried, carried{t, by, b.doubt}), true
				case !isHelper || libraryOf(annotation.Type) != b.library:
					delegated = delegated || strings.Contains(strings.ToLower(element), "serializ")
				case helper != nil && !helper.Flags.Has(classfile.Abstract):
					delegated = delegated || replaces
					b.needHelper(helper, element == "builder", by)
				}
			}
		}
		delegated = delegated || simpleName(annotation) == "JsonIgnoreType" || simpleName(annotation) == "JSONCompiled" ||
			libraryOf(annotation.Type) == ""
	}
	return delegated
}

func (b *bean) needHelper(helper *class, isBuilder bool, by string) {
	wanted := access.Access{Kind: access.Constructor, Class: helper.Name, AnyParameters: true, Use: true}
	if !b.registry.Allows(wanted) {
		if isBuilder {
			wanted = access.Access{Kind: access.Binding, Class: helper.Name}
		}
		b.gaps = append(b.gaps, gap{wanted, "has no hint, though an annotation on " + by + " names it", b.doubt})
	}
}

// subtypes adds those that a document may name, or that the program makes and may write.
func (b *bean) subtypes() {
	var names []string
	for _, annotation := range b.annotationsOf(b.class.Annotations) {
		if simpleName(annotation) == "JsonSubTypes" {
			for _, subtype := range classfile.Values[classfile.Annotation](annotation, "value") {
				for _, t := range classfile.Values[classfile.Type](subtype, "value") {
					names = append(names, t.Name)
				}
			}
		}
	}
	doubt := b.doubt
	if !b.reading && !b.class.Flags.Has(classfile.Enum) {
		names, doubt = append(names, b.class.PermittedSubclasses...), cmp.Or(doubt, doubtSubclass)
	}
	for _, name := range names {
		if c := b.load(name); c != nil && (b.reading || len(c.instances) > 0) {
			b.carried = append(b.carried, carried{classfile.Type{Name: name}, b.class.Name, doubt})
		}
	}
}

func (b *bean) lack(c *class, problem, doubt string) {
	b.gaps = append(b.gaps, gap{access.Access{Kind: access.Binding, Class: c.Name}, problem, cmp.Or(b.doubt, doubt)})
}

func (b *bean) allows(c *class, m classfile.Member, use bool) bool {
	return b.registry.Allows(memberAccess(c, m, use))
}

func (b *bean) members(annotations []classfile.Annotation) {
	c := b.class
	switch {
	case c.Flags.Has(classfile.Interface) || b.reading && c.Flags.Has(classfile.Abstract) && !c.Flags.Has(classfile.Enum):
		return
	case c.Flags.Has(classfile.Enum):
		if slices.ContainsFunc(slices.Concat(c.Fields, c.Methods), func(m classfile.Member) bool {
			counts := b.library == gson && m.Flags.Has(classfile.Enum) || len(b.annotationsOf(m.Annotations)) > 0
			return counts && !b.allows(c, m, false)
		}) {
			b.lack(c, "has no hint", "")
		}
		return
	case len(c.Components) > 0 && b.library != fastjson && !b.registry.Allows(access.Access{Kind: access.RecordComponents, Class: c.Name}):
		b.lack(c, "has no hint", "")
		return
	}
	takesArguments := false
	if b.reading {
		var created bool
		if created, takesArguments = b.creators(); !created {
			b.lack(c, "has no hint for a constructor", "")
			return
		}
	}
	b.checkProperties(annotations, takesArguments)
}

// creators reports whether the library can make an instance, and whether it may do so from the properties.
func (b *bean) creators() (created, takesArguments bool) {
	c := b.class
	for _, m := range c.Methods {
		isFactory := m.Flags.Has(classfile.Static) && !m.Flags.Has(classfile.Synthetic) &&
			strings.HasSuffix(m.Descriptor, ")L"+strings.ReplaceAll(c.Name, ".", "/")+";")
		if (m.Name == constructor || isFactory) && b.allows(c, m, true) {
			created, takesArguments = true, takesArguments || !strings.HasPrefix(m.Descriptor, "()")
		}
	}
	if b.library == jackson {
		return created, takesArguments
	}
	return created || b.registry.Allows(access.Access{Kind: access.Allocation, Class: c.Name}),
		takesArguments && (b.library != gson || c.Components != nil)
}
