package dubbo

import (
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	referenceBean  = group + ".config.spring.ReferenceBean"
	genericService = group + ".rpc.service.GenericService"
	// formerGenericService is in the all-in-one jar, for programs that were written for Dubbo 2.6.
	formerGenericService = "com.alibaba.dubbo.rpc.service.GenericService"
	// Every proxy of a reference has these two interfaces.
	echoService = group + ".rpc.service.EchoService"
	destroyable = group + ".rpc.service.Destroyable"
)

var (
	serviceAnnotations = []string{
		group + ".config.annotation.DubboService", group + ".config.annotation.Service", "com.alibaba.dubbo.config.annotation.Service",
	}
	referenceAnnotations = []string{
		group + ".config.annotation.DubboReference", group + ".config.annotation.Reference", "com.alibaba.dubbo.config.annotation.Reference",
	}
)

// service is one place that exports or calls a service.
type service struct {
	// api is the interface, with the type arguments that the place gives it.
	api classfile.Type
	// implementation is the exported class, if it is known.
	implementation string
	// anyImplementation says that it may be exported with a class that is not known.
	anyImplementation bool
	// proxies lists the interfaces of each proxy class that the place needs.
	proxies [][]string
}

// services finds what is annotated as a service or a reference: classes, fields, setters and @Bean methods.
func (s *scanner) services(classes []*classfile.Class) []service {
	var services []service
	for _, class := range classes {
		if annotation, found := s.findAnnotation(class.Annotations, serviceAnnotations); found && !class.Flags.Has(classfile.AnnotationType) {
			services = append(services, s.exported(annotation, classfile.Type{Name: class.Name})...)
		}
		for _, field := range class.Fields {
			if annotation, found := s.findAnnotation(field.Annotations, referenceAnnotations); found {
				if declared, err := field.Type(); err == nil {
					services = append(services, s.referenced(annotation, declared)...)
				}
			}
		}
		for _, method := range class.Methods {
			services = append(services, s.servicesOfMethod(method)...)
		}
	}
	return services
}

func (s *scanner) servicesOfMethod(method classfile.Member) []service {
	signature, err := method.MethodType()
	if err != nil {
		return nil
	}
	if annotation, found := s.findAnnotation(method.Annotations, serviceAnnotations); found {
		return s.exported(annotation, signature.Result)
	}
	annotation, found := s.findAnnotation(method.Annotations, referenceAnnotations)
	switch result := signature.Result; {
	case !found:
		return nil
	case result.Name == referenceBean && len(result.Arguments) == 1:
		return s.referenced(annotation, result.Arguments[0])
	case result.Name != referenceBean && len(signature.Parameters) == 1:
		return s.referenced(annotation, signature.Parameters[0])
	default:
		return s.referenced(annotation, classfile.Type{})
	}
}

// findAnnotation also looks at the annotations' own annotations, as Spring does.
func (s *scanner) findAnnotation(annotations classfile.Annotations, names []string) (classfile.Annotation, bool) {
	seen := map[string]bool{}
	for queue := slices.Clone(annotations); len(queue) > 0; queue = queue[1:] {
		annotation := queue[0]
		if slices.Contains(names, annotation.Type) {
			return annotation, true
		}
		if class := s.class(annotation.Type); class != nil && !seen[annotation.Type] {
			queue, seen[annotation.Type] = append(queue, class.Annotations...), true
		}
	}
	return classfile.Annotation{}, false
}

// namedInterface returns the interface on the class path that an annotation names, or "".
func (s *scanner) namedInterface(annotation classfile.Annotation) string {
	names := classfile.Values[string](annotation, "interfaceName")
	for _, literal := range classfile.Values[classfile.Type](annotation, "interfaceClass") {
		names = append(names, literal.Name)
	}
	if i := slices.IndexFunc(names, s.path.HasClass); i >= 0 {
		return names[i]
	}
	return ""
}

// exported follows Dubbo: the interface is the one named, or else the first that the class or a superclass has.
func (s *scanner) exported(annotation classfile.Annotation, declared classfile.Type) []service {
	class := s.class(declared.Name)
	if class == nil {
		return nil
	}
	export := service{api: declared, anyImplementation: class.Flags.Has(classfile.Abstract)}
	if !class.Flags.Has(classfile.Interface) {
		export.implementation = class.Name
		// The bound stops a cycle of superclasses, which no compiler writes.
		for depth := 0; class != nil && len(class.Interfaces) == 0 && depth < classfile.MaxNesting; depth++ {
			class = s.class(class.Super)
		}
		if class != nil && len(class.Interfaces) > 0 {
			export.api = classfile.Type{Name: class.Interfaces[0]}
		}
	}
	if named := s.namedInterface(annotation); named != "" && named != export.api.Name {
		export.api = classfile.Type{Name: named}
	}
	return []service{export}
}

// referenced gives a service for the declared type and, if the annotation names another, for that too.
func (s *scanner) referenced(annotation classfile.Annotation, declared classfile.Type) []service {
	var services []service
	named := s.namedInterface(annotation)
	if named != "" && named != declared.Name {
		services = append(services, service{api: classfile.Type{Name: named}, proxies: [][]string{{named, echoService, destroyable}}})
	}
	if s.path.HasClass(declared.Name) {
		reference := service{api: declared, proxies: [][]string{{declared.Name, echoService, destroyable}}}
		if len(services) > 0 {
			// A generic reference: Spring's lazy proxy puts the real interface last.
			reference.proxies = slices.Concat(reference.proxies, s.genericProxies(named), [][]string{{declared.Name, echoService, destroyable, named}})
		}
		services = append(services, reference)
	}
	return services
}

// withImplementations adds, where the exported class is not known, each one beside the service that could be it.
func (s *scanner) withImplementations(services []service) []service {
	open := map[string]bool{}
	for _, service := range services {
		if service.anyImplementation {
			open[service.api.Name] = true
		}
	}
	if len(open) == 0 {
		return services
	}
	for _, class := range s.neighbours(services) {
		for _, super := range s.supertypes(class)[1:] {
			if open[super] {
				services = append(services, service{api: classfile.Type{Name: super}, implementation: class})
			}
		}
	}
	return services
}

// genericProxies returns the proxies that Dubbo makes for a generic reference to an interface that it can load.
func (s *scanner) genericProxies(api string) [][]string {
	proxies := [][]string{{api, genericService, echoService, destroyable}}
	if s.path.HasClass(formerGenericService) {
		proxies = append(proxies, []string{api, formerGenericService, genericService, echoService, destroyable}, []string{api, formerGenericService, echoService, destroyable})
	}
	return proxies
}

// serviceHints lets Dubbo list and call the services' methods, and create the proxies of references.
func (s *scanner) serviceHints(services []service) []*aotv1.Hint {
	var hints []*aotv1.Hint
	for _, service := range services {
		for _, class := range []string{service.api.Name, service.implementation} {
			if class != "" {
				hints = append(hints, reflection(class, &aotv1.TypeAccess{AllPublicMethods: new(true)}))
			}
		}
		hints = append(hints, s.stubHints(service.api.Name)...)
		for _, names := range service.proxies {
			interfaces := &aotv1.TypeList{Names: names}
			hints = append(hints, &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Kind: &aotv1.Hint_Proxy{Proxy: interfaces}})
		}
	}
	return hints
}
