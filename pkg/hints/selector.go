package hints

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// dottedName is wider than Java's identifiers, since other JVM languages allow more.
var dottedName = regexp.MustCompile(`^[^\s./;,:*\[\]<>]+(\.[^\s./;,:*\[\]<>]+)*$`)

// selectTypes returns the sorted names of the selected types, with "[]" after arrays.
func (r *resolver) selectTypes(attribute string, selectors, jars []string) []string {
	names := r.marked[attribute]
	for _, selector := range selectors {
		if pkg, ok := strings.CutSuffix(selector, ".**"); ok {
			names = append(names, r.selectPackage(attribute, selector, pkg, true)...)
		} else if pkg, ok := strings.CutSuffix(selector, ".*"); ok {
			names = append(names, r.selectPackage(attribute, selector, pkg, false)...)
		} else {
			t := typeNamed(selector)
			if t.Kind != classfile.PrimitiveKind {
				r.requireClass(attribute, t.Name)
			}
			names = append(names, t.String())
		}
	}
	for _, jar := range jars {
		names = append(names, r.selectJar(attribute+"_jars", jar)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *resolver) selectPackage(attribute, selector, pkg string, withSubpackages bool) (names []string) {
	if !r.isName(attribute, pkg) {
		return nil
	}
	onlyInSubpackages := false
	for _, entry := range r.cp.UnderPackage(pkg + ".") {
		for _, name := range entry.Classes(pkg + ".") {
			if withSubpackages || !strings.Contains(name[len(pkg)+1:], ".") {
				names = append(names, name)
			} else {
				onlyInSubpackages = true
			}
		}
	}
	if names == nil && !r.optional {
		var fix string
		if onlyInSubpackages {
			fix = "write " + pkg + ".** to include subpackages"
		} else if access.InPlatform(pkg + ".") {
			fix = "name the JDK's classes one by one"
		}
		r.unmatched(attribute, selector, "matches no class on the class path", fix)
	}
	return names
}

func (r *resolver) selectJar(attribute, jar string) (names []string) {
	entries := r.index.locations()[filepath.Clean(jar)]
	for _, entry := range entries {
		names = append(names, entry.Classes("")...)
	}
	if entries == nil {
		r.unmatched(attribute, jar, "is not on the class path", "")
	}
	return names
}

func (r *resolver) isName(attribute, name string) bool {
	valid := dottedName.MatchString(name)
	if !valid {
		r.malformed(attribute, name, "is not the name of a class or a package", "write one name with dots, such as a.b.Outer$Inner")
	}
	return valid
}

func (r *resolver) exists(name string) bool {
	_, found := r.cp.FindClass(name)
	return found || access.InPlatform(name)
}

func (r *resolver) requireClass(attribute, name string) {
	if r.isName(attribute, name) && !r.optional && !r.exists(name) {
		r.unmatched(attribute, name, "is not a class on the class path", r.respelling(name))
	}
}

// respelling returns the fix for a package, or for a name that is near that of a class.
func (r *resolver) respelling(name string) string {
	for _, entry := range r.cp.UnderPackage(name + ".") {
		if entry.Classes(name+".") != nil {
			return "write " + name + ".** to select the package"
		}
	}
	if match, found := nearest.Classes(r.cp, name)[name]; found {
		return "write " + match.Name
	}
	return ""
}

// typeNamed reads "a.B", "a.B[]", "int[]", "[La.B;" or "[I".
func typeNamed(name string) classfile.Type {
	if strings.HasPrefix(name, "[") {
		if t, err := classfile.ParseType(strings.ReplaceAll(name, ".", "/")); err == nil && t.Kind != classfile.VariableKind {
			return t
		}
	}
	t := classfile.Type{Name: name}
	for strings.HasSuffix(t.Name, "[]") {
		t.Name, t.Dimensions = strings.TrimSuffix(t.Name, "[]"), t.Dimensions+1
	}
	if classfile.IsPrimitive(t.Name) {
		t.Kind = classfile.PrimitiveKind
	}
	return t
}
