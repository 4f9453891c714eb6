package dubbo

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// lookupHints lets Dubbo find the classes that it probes for by name: those in @Activate(onClass), and
// those that a string constant in its own code names. Without a hint it takes a library for absent.
//
// Each hint allows the lookup alone, and only if the class that holds the name is in the image.
func (s *scanner) lookupHints(annotated []*classfile.Class) []*aotv1.Hint {
	var hints []*aotv1.Hint
	add := func(holder *classfile.Class, names []string) {
		for _, name := range names {
			if name != holder.Name {
				hint := reflection(name, &aotv1.TypeAccess{})
				hint.Condition = holder.Name
				hints = append(hints, hint)
			}
		}
	}
	for _, class := range annotated {
		add(class, onClass(class))
	}
	for _, entry := range s.path.Entries() {
		for _, name := range entry.Classes(group + ".") {
			if class := s.parse(name); class != nil {
				add(class, onClass(class))
				add(class, slices.DeleteFunc(slices.Concat(class.Strings, constantsInPackages(class)), func(text string) bool { return !s.namesClass(text) }))
			}
		}
	}
	return hints
}

// constantsInPackages returns the names that an enum may make from a package and its constants, as those
// of the annotations for REST do.
func constantsInPackages(class *classfile.Class) []string {
	var names []string
	for _, text := range class.Strings {
		if class.Flags.Has(classfile.Enum) && strings.HasSuffix(text, ".") {
			for _, field := range class.Fields {
				names = append(names, text+field.Name)
			}
		}
	}
	return names
}

// namesClass is false for a word without a package, which matches a class only by chance.
func (s *scanner) namesClass(text string) bool {
	return strings.Contains(text, ".") && !strings.Contains(text, "/") && s.path.HasClass(text)
}

func onClass(class *classfile.Class) []string {
	var names []string
	for _, annotation := range []string{group + ".common.extension.Activate", "com.alibaba.dubbo.common.extension.Activate"} {
		if activate, found := class.Annotations.Find(annotation); found {
			names = append(names, classfile.Values[string](activate, "onClass")...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" })
}
