package spring

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	myBatisPackage = "org.apache.ibatis."
	mapperFactory  = "org.mybatis.spring.mapper.MapperFactoryBean"
	bootVFS        = "org.mybatis.spring.boot.autoconfigure.SpringBootVFS"
)

var (
	// parameterOption matches an option of a parameter, as in #{tags,typeHandler=a.B}.
	parameterOption = regexp.MustCompile(`\b(javaType|typeHandler)\s*=\s*([\w.$]+)`)
	// staticMember matches the class in an expression such as @a.B@isBlank(name).
	staticMember = regexp.MustCompile(`@([a-z]\w*(?:\.[\w$]+)+)@`)
)

// myBatis collects what mappers name, in their XML, their annotations and their signatures.
type myBatis struct {
	path    *classpath.Path
	mappers []string
	// data holds the names or aliases of parameter and result types, and helpers those of classes that
	// MyBatis creates or calls.
	data, helpers map[string]bool
	// near holds the entries in which to look for aliases and type handlers.
	near   map[*classpath.Entry]bool
	caches bool
	// scanned holds the packages that MyBatis may scan.
	scanned map[string]bool
	hints   []*aotv1.Hint
}

func myBatisHints(ctx context.Context, classPath *classpath.Path, beans []bean) ([]*aotv1.Hint, error) {
	if !classPath.HasClass(myBatisPackage + "session.SqlSession") {
		return nil, nil
	}
	m := &myBatis{path: classPath, data: map[string]bool{}, helpers: map[string]bool{bootVFS: true}, near: map[*classpath.Entry]bool{}, scanned: map[string]bool{}}
	for _, bean := range beans {
		if isMapper, err := m.extends(bean.factory, mapperFactory); err != nil {
			return nil, err
		} else if isMapper {
			m.mappers = append(m.mappers, bean.class)
		}
	}
	for _, entry := range classPath.Entries() {
		m.near[entry] = entry.Own
		if err := m.readXML(entry); err != nil {
			return nil, err
		}
	}
	bound, serialized := hints.NewWalker(classPath, hints.DataBinding), hints.NewWalker(classPath, hints.Serialization)
	for _, mapper := range slices.Compact(slices.Sorted(slices.Values(m.mappers))) {
		if err := m.readMapper(mapper); err != nil {
			return nil, err
		}
		bound.AddService(mapper)
		serialized.AddService(mapper)
	}
	classes, err := m.resolveNames(ctx)
	if err != nil {
		return nil, err
	}
	for _, class := range classes {
		bound.AddClass(class)
		serialized.AddClass(class)
	}
	walkers := []*hints.Walker{bound}
	if m.caches { // The second-level cache copies lists of results by serializing them.
		serialized.AddClass("java.util.ArrayList")
		walkers = append(walkers, serialized)
	}
	carried, err := walk(ctx, walkers...)
	return append(m.hints, carried...), err
}

func (m *myBatis) extends(class, super string) (bool, error) {
	family, err := hierarchy.Read(m.path, class)
	return slices.ContainsFunc(family.Classes, func(c *classfile.Class) bool { return c.Name == super }), err
}

func (m *myBatis) readMapper(name string) error {
	family, err := hierarchy.Read(m.path, name)
	file, found := m.path.FindClass(name)
	if err != nil || !found || !family.Classes[0].Flags.Has(classfile.Interface) {
		return err
	}
	m.near[file.Entry] = true
	// The second proxy is Spring's around MyBatis's, for @Repository, @Transactional or @Cacheable.
	m.hints = append(m.hints, proxyHint(name),
		proxyHint(name, "org.springframework.aop.SpringProxy", "org.springframework.aop.framework.Advised", "org.springframework.core.DecoratingProxy"))
	for _, class := range family.Classes {
		m.hints = append(m.hints, reflectionHint(class.Name, &aotv1.TypeAccess{AllDeclaredMethods: new(true), AllPublicMethods: new(true)}))
		annotations := slices.Clone(class.Annotations)
		for _, method := range class.Methods {
			annotations = append(annotations, method.Annotations...)
		}
		if lazy := m.readAnnotations(annotations); lazy {
			return lazyLoadingError(file.Entry.Position(strings.ReplaceAll(name, ".", "/") + ".class"))
		}
	}
	return nil
}

// readAnnotations also reports whether one asks for lazy loading.
func (m *myBatis) readAnnotations(annotations []classfile.Annotation) (lazy bool) {
	for _, annotation := range annotations {
		name, isOurs := strings.CutPrefix(annotation.Type, myBatisPackage+"annotations.")
		if !isOurs {
			continue
		}
		m.caches = m.caches || name == "CacheNamespace"
		for element := range annotation.Values {
			m.readSQL(strings.Join(classfile.Values[string](annotation, element), " "))
			for _, t := range classfile.Values[classfile.Type](annotation, element) {
				if element == "javaType" || name == "ResultType" || name == "Case" {
					m.data[t.Name] = true
				} else {
					m.helpers[t.Name] = true
				}
			}
			isLazy := element == "fetchType" && slices.ContainsFunc(classfile.Values[classfile.EnumValue](annotation, element), func(v classfile.EnumValue) bool { return v.Name == "LAZY" })
			lazy = m.readAnnotations(classfile.Values[classfile.Annotation](annotation, element)) || lazy || isLazy
		}
	}
	return lazy
}

func (m *myBatis) readSQL(text string) {
	for _, option := range parameterOption.FindAllStringSubmatch(text, -1) {
		if option[1] == "javaType" {
			m.data[option[2]] = true
		} else {
			m.helpers[option[2]] = true
		}
	}
	for _, use := range staticMember.FindAllStringSubmatch(text, -1) {
		m.helpers[use[1]] = true
	}
}
