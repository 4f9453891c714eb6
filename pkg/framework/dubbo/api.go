package dubbo

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// configPackage holds ServiceConfig, ReferenceConfig and, below it, their builders.
const configPackage = group + ".config."

// interfaceSetters are the methods by which those are told a service's interface.
var interfaceSetters = []string{"setInterface", "setInterfaceName", "interfaceClass", "interfaceName"}

// programmedServices finds the services that code sets up through Dubbo's API. Each interface that such a
// class names counts, as do those of the classes that call it with a class or a string, since a needless
// hint costs little.
func (s *scanner) programmedServices(candidates []*classfile.Class) []service {
	helpers := map[classfile.MethodRef]bool{}
	setsInterface := func(call classfile.MethodRef) bool {
		return helpers[call] || strings.HasPrefix(call.Class, configPackage) && slices.Contains(interfaceSetters, call.Name)
	}
	apis := map[string]bool{}
	for len(candidates) > 0 {
		var markers [][]byte
		for _, class := range candidates {
			if isDubboClass(class.Name) && !s.isOwn(class.Name) || !slices.ContainsFunc(class.Calls, setsInterface) {
				continue
			}
			literals, passing := s.readCode(class, setsInterface)
			for _, name := range slices.Concat(literals, class.Strings) {
				if s.isServiceInterface(name) {
					apis[name] = true
				}
			}
			for _, helper := range passing {
				if !helpers[helper] {
					helpers[helper], markers = true, append(markers, []byte(strings.ReplaceAll(class.Name, ".", "/")))
				}
			}
		}
		candidates = nil
		if len(markers) > 0 {
			for _, name := range s.classesMentioning(slices.CompactFunc(markers, bytes.Equal)) {
				if class := s.class(name); class != nil {
					candidates = append(candidates, class)
				}
			}
		}
	}
	return s.eitherSide(slices.Sorted(maps.Keys(apis)))
}

// readCode returns a class's class literals, and its methods that may pass an argument on as the interface.
func (s *scanner) readCode(class *classfile.Class, setsInterface func(classfile.MethodRef) bool) (literals []string, passing []classfile.MethodRef) {
	for _, method := range class.Methods {
		code, _ := class.Decode(method) // Broken code is for the builder to report.
		if code == nil {
			continue
		}
		parameters, _, _ := strings.Cut(method.Descriptor, ")")
		takesName := strings.Contains(parameters, "Ljava/lang/Class;") || strings.Contains(parameters, "Ljava/lang/String;")
		for _, instruction := range code.Instructions {
			switch constant := instruction.Constant.(type) {
			case classfile.Type:
				if instruction.Op == classfile.LDC {
					literals = append(literals, constant.Name)
				}
			case *classfile.Ref:
				if takesName && method.Name != "main" && setsInterface(classfile.MethodRef{Class: constant.Class, Name: constant.Name}) {
					passing = append(passing, classfile.MethodRef{Class: class.Name, Name: method.Name})
				}
			}
		}
	}
	return literals, passing
}

func (s *scanner) isOwn(class string) bool {
	file, found := s.path.FindClass(class)
	return found && file.Entry.Own && !file.Entry.Has(classFile(coreClass))
}

func (s *scanner) isServiceInterface(name string) bool {
	if !s.namesClass(name) {
		return false
	}
	class := s.class(name)
	return class != nil && class.Flags.Has(classfile.Interface) && !class.Flags.Has(classfile.AnnotationType)
}

// eitherSide returns services that may be exported or called.
func (s *scanner) eitherSide(apis []string) []service {
	var services []service
	for _, api := range apis {
		services = append(services, service{api: classfile.Type{Name: api}, anyImplementation: true, proxies: append(s.genericProxies(api), []string{api, echoService, destroyable})})
	}
	return services
}
