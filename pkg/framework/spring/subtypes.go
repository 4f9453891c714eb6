package spring

import (
	"context"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// subtypeHints registers the subtypes of Jackson's polymorphic types, at which Spring's own walk stops.
func subtypeHints(ctx context.Context, path *classpath.Path, registered []*classfile.Class) ([]*aotv1.Hint, error) {
	namesSubtypes := func(a classfile.Annotation) bool {
		return a.Type == "com.fasterxml.jackson.annotation.JsonSubTypes" || a.Type == "com.fasterxml.jackson.annotation.JsonTypeInfo"
	}
	walker := hints.NewWalker(path, hints.DataBinding)
	for _, class := range registered {
		if strings.HasPrefix(class.Name, "org.springframework.") {
			continue
		}
		annotations := slices.Clone(class.Annotations)
		for _, member := range slices.Concat(class.Fields, class.Methods) {
			annotations = append(annotations, member.Annotations...)
		}
		if slices.ContainsFunc(annotations, namesSubtypes) {
			walker.AddClass(class.Name)
		}
	}
	return walker.Hints(ctx)
}
