package callsite

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// binder is a library at work in one direction.
type binder struct {
	library
	reading bool
}

type boundClass struct {
	binder
	name string
}

// setup is what the program tells its data-binding libraries.
type setup struct {
	// adapted classes have serializers of their own, and mixed ones get annotations from other classes.
	adapted map[boundClass]bool
	mixed   map[string]bool
	// replaced and filtered hold the libraries that get one of the factories or filters.
	replaced, filtered map[library]bool
}

func isTypeParameter(t classfile.Type) bool {
	return slices.Contains(tokens, t.Name) || t.Name == "java.lang.reflect.Type" || strings.HasSuffix(t.Name, ".JavaType")
}

func (a *analysis) bind(c call, t trail, with library, reads, writes bool) {
	for i, parameter := range c.parameters() {
		switch operand := c.first() + i; {
		case reads && isTypeParameter(parameter):
			a.carry(binder{with, true}, a.types(a.argument(c, operand, t, a.isToken)))
		case writes && (parameter.String() == object || parameter.Name == httpEntity):
			a.carry(binder{with, false}, a.objects(a.argument(c, operand, t, a.namesData)))
		}
	}
}

// adapt notes the type that a call registers a serializer or a deserializer for.
func (a *analysis) adapt(c call, t trail) {
	with, parameters := libraryOf(c.Class), c.parameters()
	if len(parameters) < 2 || !isTypeParameter(parameters[0]) {
		// It names its type itself, unless it is a module.
		a.replaced[with] = a.replaced[with] || len(parameters) > 0 && strings.HasSuffix(parameters[0].Name, "Module")
		return
	}
	origins := a.argument(c, c.first(), t, a.isToken)
	types := a.types(origins)
	a.replaced[with] = a.replaced[with] || len(types) == 0
	for _, adapted := range types {
		a.noteAdapter(with, parameters[1].Name, adapted.Type)
	}
}

// noteAdapter tells the direction from the name of the library's type that the adapter has.
func (a *analysis) noteAdapter(with library, kind string, adapted classfile.Type) {
	reads := strings.Contains(kind, "Deserializer") || strings.Contains(kind, "Reader") || strings.Contains(kind, "Instantiator")
	writes := strings.Contains(kind, "Serializer") || strings.Contains(kind, "Writer")
	for _, reading := range []bool{true, false} {
		if reads == writes || reads == reading {
			a.adapted[boundClass{binder{with, reading}, adapted.Name}] = true
		}
	}
	for _, argument := range adapted.Arguments {
		a.noteAdapter(with, kind, argument)
	}
}

// noteAdapterClass is for a serializer that a framework may register, as Spring does a @JsonComponent.
func (a *analysis) noteAdapterClass(c *class) {
	for _, declaring := range a.superclasses(c) {
		generics, _ := declaring.Generics()
		for _, super := range generics.Supers {
			if len(super.Arguments) != 1 || slices.Contains(tokens, super.Name) {
				continue
			}
			ancestry := []string{super.Name}
			if loaded := a.load(super.Name); loaded != nil {
				ancestry = a.ancestry(loaded)
			}
			if i := slices.IndexFunc(ancestry, func(name string) bool { return libraryOf(name) != "" }); i >= 0 {
				a.noteAdapter(libraryOf(ancestry[i]), ancestry[i], super.Arguments[0])
			}
		}
	}
	if slices.Contains(a.ancestry(c), "com.google.gson.TypeAdapterFactory") {
		a.replaced[gson] = true
	}
}

// noteSpringMixIns finds the classes with @JsonMixin, for which Spring's AOT step writes hints.
func (a *analysis) noteSpringMixIns(m *aotv1.Manifest) {
	for _, hint := range m.GetHints() {
		c := a.followed(hint.GetReflection().GetType().GetName())
		if c == nil {
			continue
		}
		for _, annotation := range c.Annotations {
			if strings.HasPrefix(annotation.Type, "org.springframework.") && strings.HasSuffix(annotation.Type, "Mixin") {
				for _, target := range slices.Concat(classfile.Values[classfile.Type](annotation, "value"), classfile.Values[classfile.Type](annotation, "type")) {
					a.mixed[target.Name] = true
				}
			}
		}
	}
}

func (a *analysis) mixIn(c call, t trail) {
	targets := a.classArgument(c, c.first(), t)
	a.filtered[libraryOf(c.Class)] = a.filtered[libraryOf(c.Class)] || len(targets) == 0
	for _, target := range targets {
		a.mixed[target.Name] = true
	}
	for _, mixIn := range a.classArgument(c, c.first()+1, t) {
		source := a.load(mixIn.Name)
		a.later(func() {
			if slices.ContainsFunc(slices.Concat(source.Fields, source.Methods), func(m classfile.Member) bool {
				return len(m.Annotations) > 0 && !a.registry.Allows(memberAccess(source, m, false))
			}) {
				a.report(mixIn.doubting(!source.own, doubtLibrary), source.Name, "mixes in "+source.Name+", whose annotated members have no hint and would be ignored",
					access.Access{Kind: access.Binding, Class: source.Name})
			}
		})
	}
}

func (a *analysis) writeObject(c call, t trail) {
	a.carry(binder{serialization, false}, a.objects(a.argument(c, 1, t, a.namesData)))
}

// readObject knows what a stream holds from the cast that follows.
func (a *analysis) readObject(c call, t trail) {
	for _, user := range c.method.flow.Users(dataflow.Source(c.index)) {
		if in := c.method.flow.Instructions[user]; in.Op == classfile.CheckCast {
			a.carry(binder{serialization, true}, []typed{{t, in.Constant.(classfile.Type)}})
		}
	}
}

// createFilter registers the classes that a constant pattern lets through.
func (a *analysis) createFilter(c call, t trail) {
	for _, pattern := range a.names(c, t) {
		for name := range strings.SplitSeq(pattern.value, ";") {
			if name = name[strings.IndexByte(name, '/')+1:]; a.load(name) != nil || access.InPlatform(name) {
				a.grant(access.Access{Kind: access.Serialization, Class: name})
			}
		}
	}
}
