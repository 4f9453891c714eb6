package dubbo

import (
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	spiAnnotation      = group + ".common.extension.SPI"
	adaptiveAnnotation = group + ".common.extension.Adaptive"
)

// extensionHint lets Dubbo create an extension or a wrapper, and inject it through its setters.
func extensionHint(class string) *aotv1.Hint {
	return reflection(class, &aotv1.TypeAccess{AllPublicConstructors: new(true), AllPublicMethods: new(true)})
}

// extensionHints registers the extension lists outside Dubbo's jars, and the classes that they name.
func (s *scanner) extensionHints() []*aotv1.Hint {
	var hints []*aotv1.Hint
	for _, entry := range s.path.Entries() {
		if isFrameworkJar(entry) {
			continue
		}
		lists := slices.Collect(entry.Files("META-INF/dubbo/"))
		for file := range entry.Files("META-INF/services/") {
			// The builder itself serves the lists that only ServiceLoader reads.
			if isExtensionPoint(s.class(path.Base(file))) {
				lists = append(lists, file)
			}
		}
		for _, file := range lists {
			hints = append(hints, resource(file))
			// Dubbo reads a list under a com.alibaba name only if it finds that interface.
			if point := path.Base(file); s.path.HasClass(point) {
				hints = append(hints, reflection(point, &aotv1.TypeAccess{}))
			}
			for _, line := range s.lines(entry, file) {
				class := strings.TrimSpace(line[strings.IndexByte(line, '=')+1:])
				// The processor knows which of Dubbo's own have their optional dependencies.
				if s.path.HasClass(class) && (entry.Own && !entry.Has(classFile(coreClass)) || !isDubboClass(class)) {
					hints = append(hints, extensionHint(class))
				}
			}
		}
	}
	return hints
}

func classFile(class string) string { return strings.ReplaceAll(class, ".", "/") + ".class" }

func isExtensionPoint(class *classfile.Class) bool {
	if class == nil {
		return false
	}
	_, annotated := class.Annotations.Find(spiAnnotation)
	return annotated && class.Flags.Has(classfile.Interface)
}

// extensionPoints returns the @SPI interfaces with an @Adaptive method that the processor does not scan.
// Dubbo cannot generate the adaptive class of a nested interface, on a JVM either.
func (s *scanner) extensionPoints(classes []*classfile.Class) []string {
	isAdaptive := func(method classfile.Member) bool {
		_, annotated := method.Annotations.Find(adaptiveAnnotation)
		return annotated
	}
	declaresAdaptive := func(name string) bool {
		class := s.class(name)
		return class != nil && slices.ContainsFunc(class.Methods, isAdaptive)
	}
	var points []string
	for _, class := range classes {
		if isExtensionPoint(class) && !strings.HasPrefix(class.Name, group+".") && !strings.Contains(class.Name, "$") &&
			slices.ContainsFunc(s.supertypes(class.Name), declaresAdaptive) {
			points = append(points, class.Name)
		}
	}
	return points
}
