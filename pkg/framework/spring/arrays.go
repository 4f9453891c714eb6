package spring

import (
	"maps"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// arrayElementHints registers X where a generic signature has X[], as in ObjectProvider<X[]>. The
// builder registers only the array, and reading the signature looks X up by name.
func arrayElementHints(path *classpath.Path, registered []*classfile.Class) (hints []*aotv1.Hint) {
	elements := map[string]bool{}
	var visit func(types ...classfile.Type)
	visit = func(types ...classfile.Type) {
		for _, t := range types {
			if t.Kind == classfile.ClassKind && t.Dimensions > 0 && path.HasClass(t.Name) {
				elements[t.Name] = true
			}
			visit(t.Arguments...)
		}
	}
	for _, class := range registered {
		// A signature that cannot be read fails on a JVM too.
		generics, _ := class.Generics()
		visit(generics.Supers...)
		for _, field := range class.Fields {
			if field.Signature != "" {
				t, _ := field.Type()
				visit(t)
			}
		}
		for _, method := range class.Methods {
			if method.Signature != "" {
				t, _ := method.MethodType()
				visit(append(t.Parameters, t.Result)...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(elements)) {
		hints = append(hints, reflectionHint(name, &aotv1.TypeAccess{}))
	}
	return hints
}
