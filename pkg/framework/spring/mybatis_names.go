package spring

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// builtInAliases are those of MyBatis's own that some library's class is likely to be named like.
var builtInAliases = strings.Fields("string byte char character long short int integer double float boolean date decimal object map hashmap list arraylist collection iterator resultset")

// resolveNames registers the helpers, and returns the classes of the data.
func (m *myBatis) resolveNames(ctx context.Context) (data []string, err error) {
	aliases, err := m.surveyNearClasses(ctx)
	if err != nil {
		return nil, err
	}
	classesOf := func(name string) []string {
		if m.path.HasClass(name) || strings.HasPrefix(name, "java.") {
			return []string{name}
		}
		classes := aliases[strings.ToLower(name)]
		for _, class := range classes {
			m.addToScan(class)
		}
		return classes
	}
	for _, name := range slices.Sorted(maps.Keys(m.data)) {
		for _, class := range classesOf(name) {
			data = append(data, class)
			m.hints = append(m.hints, reflectionHint(class, &aotv1.TypeAccess{})) // The walk skips the JDK's.
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.helpers)) {
		for _, class := range classesOf(name) {
			m.hints = append(m.hints, reflectionHint(class, &aotv1.TypeAccess{AllDeclaredConstructors: new(true), AllPublicMethods: new(true), AllPublicFields: new(true)}))
		}
	}
	return data, nil
}

// surveyNearClasses notes the type handlers, and returns the classes that each alias may stand for. Which
// packages are scanned is said at run time, in properties or code, so all candidates count.
func (m *myBatis) surveyNearClasses(ctx context.Context) (map[string][]string, error) {
	near, far := map[string][]string{}, map[string][]string{}
	wanted := map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(m.data)), slices.Collect(maps.Keys(m.helpers))) {
		wanted[strings.ToLower(name)] = !slices.Contains(builtInAliases, strings.ToLower(name))
	}
	for _, entry := range m.path.Entries() {
		for _, name := range entry.Classes("") {
			alias := strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])
			if !m.near[entry] {
				if wanted[alias] && !strings.HasPrefix(name, "org.springframework.") && !strings.HasPrefix(name, myBatisPackage) {
					far[alias] = append(far[alias], name)
				}
				continue
			}
			family, err := hierarchy.Read(m.path, name)
			if err != nil || ctx.Err() != nil {
				return nil, cmp.Or(err, ctx.Err())
			}
			for i, class := range family.Classes {
				if given, found := class.Annotations.Find(myBatisPackage + "type.Alias"); found && i == 0 {
					alias = strings.ToLower(strings.Join(classfile.Values[string](given, "value"), ""))
				}
				if class.Name == myBatisPackage+"type.TypeHandler" && i > 0 {
					m.helpers[name] = true
					m.addToScan(name)
				}
			}
			near[alias] = append(near[alias], name)
		}
	}
	maps.Copy(far, near)
	return far, nil
}

// addToScan lets MyBatis find the classes of a class's package. It lists their class files, and loads each.
func (m *myBatis) addToScan(class string) {
	prefix := class[:strings.LastIndexByte(class, '.')+1]
	if m.scanned[prefix] {
		return
	}
	m.scanned[prefix] = true
	for _, entry := range m.path.Entries() {
		for _, name := range entry.Classes(prefix) {
			if !strings.Contains(name[len(prefix):], ".") {
				m.hints = append(m.hints, reflectionHint(name, &aotv1.TypeAccess{}))
				m.addResource(strings.ReplaceAll(name, ".", "/") + ".class")
			}
		}
	}
}

// addResource includes a file, and the directories that a pattern must list to find it.
func (m *myBatis) addResource(file string) {
	for ; file != "." && file != "/"; file = path.Dir(file) {
		m.hints = append(m.hints, resourceHint(metadata.EscapeGlob(file)))
	}
}
