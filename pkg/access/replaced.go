package access

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

const annotationPackage = "com.oracle.svm.core.annotate."

// substitutionMarks are in the names that libraries give their substitutions. To read every
// class would take seconds.
var substitutionMarks = []string{"Target_", "Substitut", ".svm.", ".graal"}

// Runs reports whether the executable has a method as the class path has it. It does not if a
// substitution replaces the method, or an option takes its class away from ServiceLoader.
func (r *Registry) Runs(class, method string) bool {
	replaced := r.replaced()
	return !replaced[class] && !replaced[class+"."+method]
}

func (r *Registry) findReplaced() map[string]bool {
	replaced := map[string]bool{}
	for _, provider := range r.parts.excludedProviders {
		replaced[provider] = true
	}
	for _, entry := range r.classes.path.Entries() {
		for _, service := range r.parts.excludedServices {
			for _, provider := range entry.Providers(service) {
				replaced[provider] = true
			}
		}
		for _, name := range entry.Classes("") {
			if !slices.ContainsFunc(substitutionMarks, func(mark string) bool { return strings.Contains(name, mark) }) {
				continue
			}
			if class := r.classes.load(name); class != nil {
				addSubstitutions(replaced, class)
			}
		}
	}
	return replaced
}

func addSubstitutions(replaced map[string]bool, class *classfile.Class) {
	annotation, _ := class.Annotations.Find(annotationPackage + "TargetClass")
	targets := classfile.Values[string](annotation, "className")
	for _, t := range classfile.Values[classfile.Type](annotation, "value") {
		targets = append(targets, t.Name)
	}
	for _, target := range targets {
		target = strings.Join(append([]string{target}, classfile.Values[string](annotation, "innerClass")...), "$")
		for _, method := range class.Methods {
			if _, found := method.Annotations.Find(annotationPackage + "Substitute"); found {
				replaced[target+"."+method.Name] = true
			}
		}
	}
}
