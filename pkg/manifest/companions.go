package manifest

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// companionHints registers the constructors of each class whose name is that of a class with the
// annotation, and the suffix. Only the names are searched, so few classes are read.
func companionHints(path *classpath.Path, annotation, suffix string) (hints []*aotv1.Hint, err error) {
	for _, entry := range path.Entries() {
		for _, name := range entry.Classes("") {
			bearer, hasSuffix := strings.CutSuffix(name, suffix)
			if !hasSuffix {
				continue
			}
			file, found := path.FindClass(bearer)
			if !found {
				continue
			}
			class, err := file.Parse()
			if err != nil {
				return nil, err
			}
			if _, bears := slices.Concat(class.Annotations, class.InvisibleAnnotations).Find(annotation); bears {
				access := &aotv1.TypeAccess{Type: &aotv1.Type{Name: name}, AllDeclaredConstructors: new(true)}
				hints = append(hints, &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Condition: bearer, Kind: &aotv1.Hint_Reflection{Reflection: access}})
			}
		}
	}
	return hints, nil
}
