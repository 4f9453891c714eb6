package hints

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// targetElements name the classes to register in place of the one that bears the annotation, as in
// the annotations of Quarkus, Spring and Micronaut.
var targetElements = []string{"targets", "classes", classNames}

const (
	classNames   = "classNames"
	ignoreNested = "ignoreNested"
	packageInfo  = "package-info"
)

// selectMarked returns, for each attribute, the classes that its annotations mark.
func (r *resolver) selectMarked(ctx context.Context, d *Declaration) (map[string][]string, error) {
	byAttribute := map[string][]string{
		"reflection": d.ReflectionAnnotations, "data_binding": d.DataBindingAnnotations, "serialization": d.SerializationAnnotations,
	}
	all := slices.Concat(d.ReflectionAnnotations, d.DataBindingAnnotations, d.SerializationAnnotations)
	if len(all) == 0 && len(d.ScanPackages) > 0 {
		r.malformed("scan_packages", d.ScanPackages[0], "has no effect", "name an annotation to search for, or remove it")
	}
	for _, pkg := range d.ScanPackages {
		if r.isName("scan_packages", pkg) {
			r.selectPackage("scan_packages", pkg, pkg, true)
		}
	}
	if len(all) == 0 {
		return nil, nil
	}
	s := newScan(r.index, d.ScanPackages)
	s.search(ctx, all)
	selected := map[string][]string{}
	for _, attribute := range slices.Sorted(maps.Keys(byAttribute)) {
		m := marking{resolver: r, scan: s, attribute: attribute + "_annotations", selected: map[string]bool{}, followed: map[string]bool{}}
		for _, annotation := range byAttribute[attribute] {
			if m.isUsable(annotation) {
				m.follow(ctx, annotation)
			}
		}
		selected[attribute] = slices.Collect(maps.Keys(m.selected))
	}
	return selected, s.err
}

// marking collects the classes of one attribute.
type marking struct {
	*resolver
	*scan
	attribute string
	// selected holds types, and followed the annotations and the classes whose members are in it.
	selected, followed map[string]bool
}

func (m *marking) isUsable(annotation string) bool {
	if !m.isName(m.attribute, annotation) {
		return false
	}
	class := m.load(annotation)
	// An annotation that is needed only to compile may be absent, but then something bears it.
	if class == nil && len(m.uses[annotation]) == 0 && !m.optional {
		m.unmatched(m.attribute, annotation, "is not an annotation on the class path, and marks nothing there", m.respelling(annotation))
	}
	if class != nil && !class.Flags.Has(classfile.AnnotationType) {
		m.malformed(m.attribute, annotation, "is not an annotation", "list it under "+strings.TrimSuffix(m.attribute, "_annotations"))
		return false
	}
	return true
}

func (m *marking) follow(ctx context.Context, annotation string) {
	if m.followed[annotation] {
		return
	}
	m.followed[annotation] = true
	var inherited bool
	if class := m.load(annotation); class != nil {
		_, inherited = class.Annotations.Find("java.lang.annotation.Inherited")
		retention, _ := class.Annotations.Find("java.lang.annotation.Retention")
		if policy, _ := retention.Values["value"].(classfile.EnumValue); policy.Name == "SOURCE" {
			m.malformed(m.attribute, annotation, "has SOURCE retention, so class files do not tell what it marks",
				"declare it with @Retention(RetentionPolicy.CLASS) or RUNTIME")
		}
	}
	for _, use := range m.uses[annotation] {
		nested := use.Values[ignoreNested] != true
		for _, name := range m.named(use) {
			m.add(name, nested)
		}
		pkg, isPackage := strings.CutSuffix(use.bearer, packageInfo)
		switch {
		case use.redirects():
		case use.composes:
			m.follow(ctx, use.bearer)
		case isPackage:
			m.addPackage(pkg)
		case inherited && !use.onMember:
			for _, name := range m.withSubclasses(ctx, use.bearer) {
				m.add(name, nested)
			}
		default:
			m.add(use.bearer, nested && !use.onMember)
		}
	}
}

// named returns the types that the elements of an annotation name.
func (m *marking) named(use use) (names []string) {
	for element := range use.Values {
		for _, t := range classfile.Values[classfile.Type](use.Annotation, element) {
			if t.Name != "void" {
				names = append(names, t.String())
			}
		}
	}
	for _, name := range classfile.Values[string](use.Annotation, classNames) {
		// A library may name a class of an optional dependency, and its user could not change that.
		if file, _ := m.cp.FindClass(use.bearer); file.Entry != nil && !isPublished(file.Entry) {
			m.requireClass(m.attribute+": "+classNames+" on "+use.bearer, typeNamed(name).Name)
		}
		names = append(names, typeNamed(name).String())
	}
	return slices.DeleteFunc(names, func(name string) bool {
		t := typeNamed(name)
		return t.Kind == classfile.ClassKind && !m.exists(t.Name)
	})
}

func (m *marking) add(name string, withNested bool) {
	m.selected[name] = true
	if !withNested || m.followed[name+"$"] {
		return
	}
	m.followed[name+"$"] = true
	if class := m.load(name); class != nil {
		for _, nested := range class.Nested {
			if m.exists(nested) {
				m.add(nested, true)
			}
		}
	}
}

// addPackage takes a package's name with the dot that follows it.
func (m *marking) addPackage(prefix string) {
	for _, entry := range m.cp.UnderPackage(prefix) {
		for _, name := range entry.Classes(prefix) {
			if !strings.Contains(name[len(prefix):], ".") {
				m.selected[name] = true
			}
		}
	}
}
