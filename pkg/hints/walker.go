package hints

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Purpose says what a [Walker] registers types for.
type Purpose int

const (
	// DataBinding is for Jackson, Gson and fastjson2. It follows fields, record components, getters,
	// setters and the classes that those libraries' annotations name, and the fields of protobuf messages.
	DataBinding Purpose = iota
	// Serialization is for java.io.ObjectOutputStream. It follows the fields of serializable classes.
	Serialization
)

// Walker registers types and every type that they carry. Both purposes also follow super types,
// type arguments, bounds, array elements and permitted subclasses.
//
// It does not look inside the JDK's classes: common values and collections get the little that they
// need, from a table. Classes that are absent are skipped. It cannot know the subclasses of a class
// that is not sealed.
type Walker struct {
	loader
	purpose Purpose
	queue   []string
	queued  map[string]bool
	// services are classes whose methods are still to be added.
	services []string
	hints    map[string]*aotv1.Hint
}

// NewWalker returns a walker with nothing to start from. It is not safe for concurrent use.
func NewWalker(cp *classpath.Path, purpose Purpose) *Walker {
	return &Walker{loader: newLoader(cp), purpose: purpose, queued: map[string]bool{}, hints: map[string]*aotv1.Hint{}}
}

// AddClass starts from a class or an array type, given by its binary name.
func (w *Walker) AddClass(name string) { w.AddType(typeNamed(name)) }

// AddType starts from a type and its type arguments.
func (w *Walker) AddType(t classfile.Type) {
	if t.Kind == classfile.VariableKind {
		return // Its bounds are followed where it is declared, and its values where they are given.
	}
	for ; t.Dimensions > 0; t.Dimensions-- {
		if w.purpose == DataBinding {
			w.hints[t.String()] = reflectionHint(lookupOnly(t.String()))
		} else {
			w.hints[t.String()] = serializationHint(t.String(), false)
		}
	}
	if t.Kind == classfile.ClassKind && !w.queued[t.Name] {
		w.queue, w.queued[t.Name] = append(w.queue, t.Name), true
	}
	w.addTypes(t.Arguments)
}

// AddMethod starts from the types of a method's parameters, result and exceptions.
func (w *Walker) AddMethod(method classfile.Member) {
	// The erased types give the arrays of type variables. They also stand alone if an obfuscator has
	// broken the generic ones, which the JVM tolerates.
	for _, signature := range []string{method.Descriptor, method.Signature} {
		if t, err := classfile.ParseMethodType(signature); err == nil {
			w.addTypes(append(t.Parameters, t.Result))
			w.addBounds(t.TypeParameters)
		}
	}
	for _, name := range method.Exceptions {
		w.AddClass(name)
	}
}

// AddService starts from the public instance methods of a class or an interface, inherited ones
// included. The service itself gets no hint.
func (w *Walker) AddService(name string) { w.services = append(w.services, name) }

// Hints walks from everything added so far, and returns the hints sorted by type.
func (w *Walker) Hints(ctx context.Context) ([]*aotv1.Hint, error) {
	w.addServiceMethods()
	for len(w.queue) > 0 && w.err == nil && ctx.Err() == nil {
		name := w.queue[0]
		w.queue = w.queue[1:]
		switch class := w.load(name); {
		case class == nil && w.purpose == DataBinding:
			w.bindPlatformType(name)
		case class == nil:
			w.serializePlatformType(name)
		case w.purpose == DataBinding && isProtobufMessage(class):
			w.bindMessage(class)
		case w.purpose == DataBinding:
			w.bind(class)
		default:
			w.serialize(class)
		}
	}
	if err := cmp.Or(w.err, ctx.Err()); err != nil {
		return nil, err
	}
	var hints []*aotv1.Hint
	for _, key := range slices.Sorted(maps.Keys(w.hints)) {
		hints = append(hints, w.hints[key])
	}
	return hints, nil
}

// hierarchy returns the named classes and all their super types that can be read, and the names of
// those that cannot.
func (w *Walker) hierarchy(names ...string) (classes []*classfile.Class, beyond []string) {
	seen := map[string]bool{"": true}
	for i := 0; i < len(names); i++ {
		if seen[names[i]] {
			continue
		}
		seen[names[i]] = true
		if class := w.load(names[i]); class != nil {
			classes, names = append(classes, class), append(append(names, class.Super), class.Interfaces...)
		} else {
			beyond = append(beyond, names[i])
		}
	}
	return classes, beyond
}

func (w *Walker) addServiceMethods() {
	services, _ := w.hierarchy(w.services...)
	w.services = nil
	for _, service := range services {
		w.addGenerics(service)
		for _, method := range service.Methods {
			if isPublicInstanceMethod(method) {
				w.AddMethod(method)
			}
		}
	}
}

func isPublicInstanceMethod(method classfile.Member) bool {
	return method.Flags.Has(classfile.Public) && !method.Flags.Has(classfile.Static) && method.Name != "<init>"
}

func (w *Walker) addTypes(types []classfile.Type) {
	for _, t := range types {
		w.AddType(t)
	}
}

func (w *Walker) addClasses(names ...string) {
	for _, name := range names {
		if name != "" {
			w.AddClass(name)
		}
	}
}

func (w *Walker) addBounds(parameters []classfile.TypeParameter) {
	for _, parameter := range parameters {
		w.addTypes(parameter.Bounds)
	}
}

// addGenerics follows what the type variables of a class and of its super types can stand for.
func (w *Walker) addGenerics(class *classfile.Class) {
	if generics, err := class.Generics(); err == nil {
		w.addBounds(generics.TypeParameters)
		for _, super := range generics.Supers {
			w.addTypes(super.Arguments)
		}
	}
}

func (w *Walker) addField(field classfile.Member) {
	for _, signature := range []string{field.Descriptor, field.Signature} {
		if t, err := classfile.ParseType(signature); err == nil {
			w.AddType(t)
		}
	}
}
