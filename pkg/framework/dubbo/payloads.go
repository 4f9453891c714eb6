package dubbo

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// allowList names the classes that Dubbo will deserialize although no service's signature does.
const allowList = "security/serialize.allowlist"

// jdkThrowable goes by the name, since the JDK's classes are not on the class path.
var jdkThrowable = regexp.MustCompile(`^javax?\..*(Exception|Error|\.Throwable)$`)

// payloadHints registers what crosses the wire: the types that the services' methods carry, their
// subclasses and the exceptions in the user's code and beside the services, and the allow lists.
func (s *scanner) payloadHints(services []service) []*aotv1.Hint {
	walker := hints.NewWalker(s.path, hints.DataBinding)
	// Whatever a service throws reaches its caller, with these inside.
	all := []*aotv1.Hint{
		reflection("java.lang.Throwable", &aotv1.TypeAccess{AllDeclaredConstructors: new(true), AllDeclaredFields: new(true), AllPublicMethods: new(true)}),
		reflection("java.lang.StackTraceElement", &aotv1.TypeAccess{AllDeclaredConstructors: new(true), AllDeclaredFields: new(true), AllPublicMethods: new(true)}),
		reflection("java.lang.StackTraceElement[]", &aotv1.TypeAccess{}),
	}
	for _, service := range services {
		all = append(all, s.addService(walker, service)...)
	}
	all = append(all, s.addAllowed(walker)...)
	carried := s.walkWithSubclasses(walker, s.neighbours(services))
	for _, hint := range carried {
		if class := hint.GetReflection().GetType().GetName(); s.path.HasClass(class) {
			all = append(all, s.besideBinding(class)...)
		}
	}
	return append(all, carried...)
}

// addService starts the walk from a service, and returns the hints for the JDK's exceptions that it declares.
func (s *scanner) addService(walker *hints.Walker, service service) []*aotv1.Hint {
	walker.AddService(service.api.Name)
	arguments := service.api.Arguments
	// "class Users implements Store<User>" alone says what Store's methods carry.
	for _, name := range s.supertypes(service.implementation) {
		if class := s.class(name); class != nil {
			generics, _ := class.Generics() // The JVM, too, runs a class whose signature is broken.
			for _, super := range generics.Supers {
				if slices.Contains(s.supertypes(super.Name), service.api.Name) {
					arguments = slices.Concat(arguments, super.Arguments)
				}
			}
		}
	}
	for _, argument := range arguments {
		walker.AddType(argument)
	}
	var declared []string
	for _, name := range s.supertypes(service.api.Name) {
		if class := s.class(name); class != nil {
			for _, method := range class.Methods {
				declared = append(declared, method.Exceptions...)
			}
		}
	}
	return jdkExceptionHints(declared)
}

func jdkExceptionHints(classes []string) []*aotv1.Hint {
	var all []*aotv1.Hint
	for _, class := range classes {
		if jdkThrowable.MatchString(class) {
			all = append(all, reflection(class, &aotv1.TypeAccess{AllDeclaredConstructors: new(true), AllDeclaredFields: new(true)}))
		}
	}
	return all
}

// addAllowed starts the walk from the allow lists, and returns the hints for the JDK's classes in them.
// Of Dubbo's own classes it takes the exceptions: the others lead to the whole framework.
func (s *scanner) addAllowed(walker *hints.Walker) []*aotv1.Hint {
	var all []*aotv1.Hint
	for _, entry := range s.path.Entries() {
		if !entry.Has(allowList) {
			continue
		}
		lines := s.lines(entry, allowList)
		all = append(all, jdkExceptionHints(lines)...)
		for _, line := range lines {
			switch {
			case strings.HasPrefix(line, "java.") && !strings.HasSuffix(line, "."):
				// A serializer finds these by the name on the wire, and has its own code for their content.
				all = append(all, reflection(line, &aotv1.TypeAccess{}))
				if strings.HasPrefix(line, "java.util.") { // Hessian tries a collection's constructor first.
					all = append(all, reflection(line, &aotv1.TypeAccess{AllDeclaredConstructors: new(true)}))
				}
				walker.AddClass(line)
			case !isFrameworkJar(entry) && !isDubboClass(line):
				s.addByPrefix(walker, line)
			case s.isThrowable(line):
				walker.AddClass(line)
			}
		}
	}
	return all
}

// addByPrefix adds the serializable classes that a line of an allow list admits.
func (s *scanner) addByPrefix(walker *hints.Walker, prefix string) {
	for _, entry := range s.path.Entries() {
		for _, class := range entry.Classes(prefix) {
			if class == prefix || s.isThrowable(class) || slices.Contains(s.supertypes(class), "java.io.Serializable") {
				walker.AddClass(class)
			}
		}
	}
}

func (s *scanner) isThrowable(class string) bool {
	return slices.ContainsFunc(s.supertypes(class), jdkThrowable.MatchString)
}

// neighbours returns the classes of the user's entries and of those that declare a service.
func (s *scanner) neighbours(services []service) []string {
	declares := map[*classpath.Entry]bool{}
	for _, service := range services {
		if api, found := s.path.FindClass(service.api.Name); found && !isFrameworkJar(api.Entry) {
			declares[api.Entry] = true
		}
	}
	var classes []string
	for _, entry := range s.path.Entries() {
		// A jar that holds Dubbo itself is a merged one, whose classes are mostly libraries'.
		if (entry.Own || declares[entry]) && !entry.Has(classFile(coreClass)) {
			classes = append(classes, entry.Classes("")...)
		}
	}
	return classes
}

func (s *scanner) walk(walker *hints.Walker) []*aotv1.Hint {
	found, err := walker.Hints(s.ctx)
	s.err = cmp.Or(s.err, err)
	return found
}

// walkWithSubclasses ends the walk, adding those candidates that are exceptions or extend what it found.
func (s *scanner) walkWithSubclasses(walker *hints.Walker, candidates []string) []*aotv1.Hint {
	for {
		found := s.walk(walker)
		if s.stopped() {
			return nil
		}
		carried := map[string]bool{}
		for _, hint := range found {
			class := hint.GetReflection().GetType().GetName()
			carried[class] = s.path.HasClass(class)
		}
		before := len(candidates)
		candidates = slices.DeleteFunc(candidates, func(class string) bool {
			travels := slices.ContainsFunc(s.supertypes(class), func(super string) bool { return carried[super] || jdkThrowable.MatchString(super) })
			if travels {
				walker.AddClass(class)
			}
			return travels
		})
		if len(candidates) == before {
			return found
		}
	}
}

// besideBinding returns what a class needs on the wire beyond data binding. For an exception, that is
// the fields of its superclass in the JDK. And where fastjson2 must call a constructor with
// arguments, it reads their names from the class file.
func (s *scanner) besideBinding(name string) []*aotv1.Hint {
	class := s.class(name)
	if class == nil {
		return nil
	}
	all := jdkExceptionHints([]string{class.Super})
	takesArguments := func(method classfile.Member) bool { return method.Name == "<init>" && method.Descriptor != "()V" }
	if s.isThrowable(name) && slices.ContainsFunc(class.Methods, takesArguments) {
		all = append(all, resource(classFile(name)))
	}
	return all
}
