package hints

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

var (
	bindingAnnotation = regexp.MustCompile(`^(com\.fasterxml\.jackson|tools\.jackson|com\.google\.gson|com\.alibaba\.fastjson2?)\.`)
	// dataElement matches the annotation elements whose classes are data. The others name helpers,
	// such as serializers and naming strategies.
	dataElement = regexp.MustCompile(`(JsonSubTypes\$Type\.value|\.(as|contentAs|keyAs|builder|defaultImpl|seeAlso|seeAlsoDefault))$`)
)

func (w *Walker) bind(class *classfile.Class) {
	access := withAllQueries(declaredMembers(class.Name))
	if class.Flags&(classfile.Abstract|classfile.Enum) == 0 {
		access.UnsafeAllocated = new(true) // Gson and fastjson2 need no constructor.
	}
	if w.load(class.Super) == nil && !slices.Contains([]string{"java.lang.Object", "java.lang.Record", "java.lang.Enum"}, class.Super) {
		access.AllPublicMethods = new(true) // The getters of a JDK superclass, such as Throwable's.
	}
	w.hints[class.Name] = reflectionHint(access)

	for _, super := range append([]string{class.Super}, class.Interfaces...) {
		if w.load(super) != nil {
			w.AddClass(super)
		}
	}
	w.addClasses(class.PermittedSubclasses...)
	w.addGenerics(class)
	w.followAnnotations(class.Annotations)
	for _, field := range slices.Concat(class.Fields, class.Components) {
		annotated := w.followAnnotations(field.Annotations)
		// An enum is written as its name, whatever fields it has.
		if annotated || field.Flags&(classfile.Static|classfile.Transient|classfile.Synthetic) == 0 && !class.Flags.Has(classfile.Enum) {
			w.addField(field)
		}
	}
	for _, method := range class.Methods {
		if w.followAnnotations(method.Annotations) || isAccessor(method) && !class.Flags.Has(classfile.Enum) {
			method.Exceptions = nil
			w.AddMethod(method)
		}
	}
}

func isAccessor(method classfile.Member) bool {
	getter := strings.HasPrefix(method.Name, "get") && strings.HasPrefix(method.Descriptor, "()") && method.Name != "getMetaClass"
	setter := false
	if strings.HasPrefix(method.Name, "set") && method.Name != "setMetaClass" { // Groovy's MetaClass is no data.
		t, err := classfile.ParseMethodType(method.Descriptor)
		setter = err == nil && len(t.Parameters) == 1
	}
	return isPublicInstanceMethod(method) && (getter || setter)
}

// followAnnotations reports whether a data-binding library's annotation marks the member as data.
func (w *Walker) followAnnotations(annotations []classfile.Annotation) (marked bool) {
	for _, annotation := range annotations {
		if !bindingAnnotation.MatchString(annotation.Type) {
			continue
		}
		marked = marked || !strings.HasSuffix(annotation.Type, ".JsonIgnore")
		for _, element := range slices.Sorted(maps.Keys(annotation.Values)) {
			w.followAnnotations(classfile.Values[classfile.Annotation](annotation, element))
			for _, t := range classfile.Values[classfile.Type](annotation, element) {
				if dataElement.MatchString(annotation.Type + "." + element) {
					w.AddType(t)
				} else if !w.queued[t.String()] && w.load(t.Name) != nil {
					access := lookupOnly(t.String())
					access.AllDeclaredConstructors = new(true)
					w.hints[t.String()] = reflectionHint(access)
				}
			}
		}
	}
	return marked
}

func (w *Walker) bindPlatformType(name string) {
	access := lookupOnly(name)
	switch {
	case slices.Contains(platformEnums, name):
		access.AllPublicFields = new(true)
	case slices.Contains(plainCollections, name):
		access.AllPublicConstructors = new(true)
	default:
		w.addClasses(usualCollections[name]...)
		return
	}
	w.hints[name] = reflectionHint(access)
}
