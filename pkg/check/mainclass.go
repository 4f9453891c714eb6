package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

const (
	withArguments = "([Ljava/lang/String;)"
	// instanceMainRelease is the first that takes any main method that is not private, without --enable-preview.
	instanceMainRelease = 25
	// cEntryPoint starts the descriptor of a main method that is itself the C entry point.
	cEntryPoint = "(ILorg/graalvm/nativeimage/c/type/CCharPointerPointer;)"
)

func (p *program) mainClass(context.Context) ([]*Finding, error) {
	name := p.Manifest.GetMainClass()
	file, found := p.ClassPath.FindClass(name)
	if name == "" || !found && access.InPlatform(name) {
		return nil, nil
	}
	if !found {
		return []*Finding{p.missingMainClass(name)}, nil
	}
	family, err := hierarchy.Read(p.ClassPath, name)
	if err != nil {
		return nil, err
	}
	finding := p.unusableMainClass(name, family)
	if finding == nil {
		return nil, nil
	}
	finding.Subject, finding.Position = name, file.Entry.Position(file.File)
	return []*Finding{finding}, nil
}

func (p *program) missingMainClass(name string) *Finding {
	finding := &Finding{
		ID:       "main-class-missing",
		Subject:  name,
		Message:  "the main class " + name + " is not on the class path",
		Fix:      "correct --main-class, or add the class's jar to --classpath",
		BazelFix: "correct main_class, or add the class's library to deps",
	}
	if match, found := nearest.Classes(p.ClassPath, name)[name]; found {
		finding.Message += "; the nearest is " + match.Name
		finding.Fix = "pass --main-class " + match.Name + ", or add the class's jar to --classpath"
		finding.BazelFix = fmt.Sprintf("set main_class = %q, or add the class's library to deps", match.Name)
	}
	return finding
}

func (p *program) unusableMainClass(name string, family hierarchy.Family) *Finding {
	unusable := func(problem, fix string) *Finding {
		return &Finding{ID: "main-class-unusable", Message: "the main class " + name + " " + problem, Fix: fix}
	}
	if actual := family.Classes[0].Name; actual != name {
		return unusable("is in a file that holds "+actual, "put the directory above its package on the class path, and name the class in full")
	}
	if i := slices.IndexFunc(family.Others, func(other string) bool { return !access.InPlatform(other) }); i >= 0 {
		finding := unusable("has the supertype "+family.Others[i]+", which is not on the class path", "add that class's jar to --classpath")
		finding.BazelFix = "add that class's library to deps, without neverlink"
		return finding
	}
	if p.hasOption("-H:Method=") || p.hasOption("-H:Class=") {
		return nil
	}
	flexible := p.release >= instanceMainRelease || p.previewEnabled()
	method, holder, named := findMain(family, flexible)
	switch {
	case !named:
		return &Finding{
			ID:       "main-method-missing",
			Message:  "the main class " + name + " has no main method",
			Fix:      "give --main-class the class that has it",
			BazelFix: "set main_class to the class that has it",
		}
	case holder == nil:
		fix := "declare public static void main(String[] args)"
		if _, later, _ := findMain(family, true); later != nil {
			fix += fmt.Sprintf(", or use GraalVM %d", instanceMainRelease)
		}
		return unusable(fmt.Sprintf("has no main method that GraalVM %d can call", p.release), fix)
	case method.Flags.Has(classfile.Static):
		return nil
	// Unlike the java command, the builder creates the class that declares the method.
	case holder.Flags.Has(classfile.Abstract):
		return unusable("has an instance main method in "+holder.Name+", which is abstract", "make the method static, or declare it in a class that is not abstract")
	case !hasPlainConstructor(holder):
		return unusable("has an instance main method, but "+holder.Name+" has no constructor without parameters", "add such a constructor, or make the method static")
	}
	return nil
}

// findMain returns the method that the builder calls with its class, and whether any is named main.
func findMain(family hierarchy.Family, flexible bool) (_ classfile.Member, _ *classfile.Class, named bool) {
	descriptors, needed, classes := []string{cEntryPoint + "I", withArguments + "V", "()V"}, classfile.Flags(0), family.Classes
	for _, class := range classes {
		named = named || slices.ContainsFunc(class.Methods, func(method classfile.Member) bool { return method.Name == "main" })
	}
	if !flexible {
		descriptors, needed, classes = descriptors[:2], classfile.Public|classfile.Static, classes[:1]
	}
	for _, descriptor := range descriptors {
		for i, class := range classes {
			for _, method := range class.Methods {
				// A class does not inherit the static methods of its interfaces.
				hidden := method.Flags.Has(classfile.Private) || i > 0 && class.Flags.Has(classfile.Interface) && method.Flags.Has(classfile.Static)
				if method.Name == "main" && method.Descriptor == descriptor && (strings.HasPrefix(descriptor, cEntryPoint) || method.Flags.Has(needed) && !hidden) {
					return method, class, true
				}
			}
		}
	}
	return classfile.Member{}, nil, named
}

// hasOption reports whether the user's own arguments, which come last, have one with that start.
func (p *program) hasOption(prefix string) bool {
	return slices.ContainsFunc(p.extra, func(word string) bool { return strings.HasPrefix(word, prefix) })
}
