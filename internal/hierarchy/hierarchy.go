// Package hierarchy reads a class together with its supertypes.
package hierarchy

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// Family is a class and its supertypes.
type Family struct {
	// Classes are those on the class path: the class, its superclasses in order, then the interfaces.
	Classes []*classfile.Class
	// Others name the rest, which the JDK supplies or nothing does.
	Others []string
}

// Read returns the family of the named class. A circle among damaged classes ends the walk.
func Read(path *classpath.Path, name string) (Family, error) {
	var family Family
	seen := map[string]bool{"": true}
	for queue := []string{name}; len(queue) > 0; {
		name, queue = queue[0], queue[1:]
		if seen[name] {
			continue
		}
		seen[name] = true
		file, found := path.FindClass(name)
		if !found {
			family.Others = append(family.Others, name)
			continue
		}
		class, err := file.Parse()
		if err != nil {
			return Family{}, err
		}
		family.Classes = append(family.Classes, class)
		queue = append(append([]string{class.Super}, queue...), class.Interfaces...)
	}
	return family, nil
}

// Loads reports whether Java can surely load the class: each supertype is at hand or in every JDK.
func (f Family) Loads() bool {
	return len(f.Classes) > 0 && !slices.ContainsFunc(f.Others, func(name string) bool { return !strings.HasPrefix(name, "java.") })
}
