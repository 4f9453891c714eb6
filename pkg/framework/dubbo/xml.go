package dubbo

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/xmlnames"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	springSchemas = "http://www.springframework.org/schema/"
	// xmlReader is in the image only if the program can read bean files at run time.
	xmlReader = "org.springframework.beans.factory.xml.XmlBeanDefinitionReader"
)

var dubboSchemas = []string{"http://dubbo.apache.org/schema/dubbo", "http://code.alibabatech.com/schema/dubbo"}

// springBeans are those that Dubbo and the elements of Spring's context and util namespaces define, and
// a helper that Dubbo calls by reflection.
var springBeans = []string{
	"beans.factory.annotation.AutowiredAnnotationBeanPostProcessor",
	"beans.factory.config.FieldRetrievingFactoryBean", "beans.factory.config.ListFactoryBean", "beans.factory.config.MapFactoryBean",
	"beans.factory.config.PropertiesFactoryBean", "beans.factory.config.PropertyPathFactoryBean", "beans.factory.config.SetFactoryBean",
	"context.annotation.CommonAnnotationBeanPostProcessor", "context.annotation.ConfigurationClassPostProcessor",
	"context.event.DefaultEventListenerFactory", "context.event.EventListenerMethodProcessor",
	"context.support.PropertySourcesPlaceholderConfigurer",
	"core.annotation.AnnotatedElementUtils",
}

// beanFiles is what Spring's XML files on the class path say.
type beanFiles struct {
	// files, interfaces, classes and namespaces are sets.
	files, interfaces, classes, namespaces map[string]bool
	usesDubbo                              bool
	// scan is the first element in the user's files that searches the class path.
	scan *diag.Error
}

// readBeanFiles returns nothing unless one of the files uses Dubbo's elements.
func (s *scanner) readBeanFiles() beanFiles {
	beans := beanFiles{files: map[string]bool{}, interfaces: map[string]bool{}, classes: map[string]bool{}, namespaces: map[string]bool{}}
	for _, entry := range s.path.Entries() {
		if isFrameworkJar(entry) {
			continue
		}
		for file := range entry.Files("") {
			if !xmlnames.InFile(file) {
				continue
			}
			if content := s.text(entry, file); bytes.Contains(content, []byte(springSchemas+"beans")) {
				// A library's broken file is one that the program cannot be using.
				if err := beans.read(entry, file, content); err != nil && entry.Own && bytes.Contains(content, []byte("/schema/dubbo")) {
					s.err = err
				}
			}
		}
	}
	if !beans.usesDubbo {
		return beanFiles{}
	}
	// Spring Boot's step reads the files at build time, where a search works.
	if beans.scan != nil && !s.stopped() && !s.path.HasClass(bootClass) {
		s.err = beans.scan
	}
	return beans
}

func (b *beanFiles) read(entry *classpath.Entry, file string, content []byte) error {
	decoder := xmlnames.NewDecoder(content)
	b.files[file] = true
	for {
		token, err := decoder.Token()
		position := entry.Position(file)
		position.Line, _ = decoder.InputPos()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return &diag.Error{ID: "dubbo-bad-xml", Position: position, Message: err.Error(), Fix: "correct the file", Cause: err}
		}
		if element, isStart := token.(xml.StartElement); isStart && b.add(element) && entry.Own && b.scan == nil {
			b.scan = &diag.Error{
				ID:       "dubbo-xml-scan",
				Position: position,
				Message:  fmt.Sprintf("<%s> would find nothing, since an executable has no class files to search", element.Name.Local),
				Fix:      "declare the beans in the file, or load it with @ImportResource in a Spring Boot application",
			}
		}
	}
}

// add reports whether the element searches the class path.
func (b *beanFiles) add(element xml.StartElement) (scans bool) {
	isDubbo, kind := slices.Contains(dubboSchemas, element.Name.Space), element.Name.Local
	b.namespaces[element.Name.Space] = true
	b.usesDubbo = b.usesDubbo || isDubbo
	for _, attribute := range element.Attr {
		switch value := strings.TrimSpace(attribute.Value); attribute.Name {
		case xml.Name{Local: "class"}:
			b.classes[value] = true
		case xml.Name{Local: "interface"}:
			b.interfaces[value] = b.interfaces[value] || isDubbo
		}
	}
	return isDubbo && kind == "annotation" || element.Name == xml.Name{Space: springSchemas + "context", Local: "component-scan"}
}

func (s *scanner) xmlServices(beans beanFiles) []service {
	apis := slices.Sorted(maps.Keys(beans.interfaces))
	return s.eitherSide(slices.DeleteFunc(apis, func(api string) bool { return !beans.interfaces[api] || !s.path.HasClass(api) }))
}

// xmlHints lets Spring read the files at run time and create their beans.
func (s *scanner) xmlHints(beans beanFiles) []*aotv1.Hint {
	if !beans.usesDubbo {
		return nil
	}
	var hints []*aotv1.Hint
	for file := range beans.files {
		hints = append(hints, resource(file))
	}
	for class := range beans.classes {
		// Injection and the callbacks reach private members too, and Spring reads annotations from the class file.
		for _, name := range s.supertypes(class) {
			if name == class && strings.HasPrefix(name, "java.") {
				hints = append(hints, extensionHint(name))
			} else if s.path.HasClass(name) {
				hints = append(hints, extensionHint(name), reflection(name, declaredMembers()), resource(classFile(name)))
			}
		}
	}
	for _, class := range springBeans {
		if class = "org.springframework." + class; s.path.HasClass(class) {
			hints = append(hints, extensionHint(class))
		}
	}
	for _, entry := range s.path.Entries() {
		hints = append(hints, s.namespaceHints(entry, beans.namespaces)...)
		for _, class := range entry.Classes(configPackage + "spring") {
			if s.isSpringBean(class) {
				hints = append(hints, extensionHint(class))
			}
		}
	}
	return onlyWith(xmlReader, hints)
}

// isSpringBean tells Dubbo's beans from the rest of its Spring support.
func (s *scanner) isSpringBean(class string) bool {
	isSpring := func(name string) bool { return strings.HasPrefix(name, "org.springframework.") }
	return strings.HasSuffix(class, ".ServicePackagesHolder") || !strings.Contains(class, "$") && slices.ContainsFunc(s.supertypes(class), isSpring)
}

// namespaceHints registers the handlers and schemas that an entry has for the namespaces in use.
func (s *scanner) namespaceHints(entry *classpath.Entry, namespaces map[string]bool) []*aotv1.Hint {
	const handlers, schemas = "META-INF/spring.handlers", "META-INF/spring.schemas"
	hints := []*aotv1.Hint{resource(handlers), resource(schemas)}
	if !entry.Has(handlers) || !entry.Has(schemas) {
		return nil
	}
	for namespace, handler := range s.properties(entry, handlers) {
		if namespaces[namespace] {
			hints = append(hints, extensionHint(handler))
		}
	}
	// Schemas import each other, and are small.
	for _, file := range s.properties(entry, schemas) {
		hints = append(hints, resource(file))
	}
	return hints
}
