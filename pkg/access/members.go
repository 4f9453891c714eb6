package access

import (
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// member is a constructor, method or field in the class that declares it.
type member struct {
	kind        Kind
	class, name string
	parameters  []string
	// anyParameters is for a member of a class that cannot be read.
	anyParameters bool
	flags         classfile.Flags
	declaration   classfile.Member
}

// declared returns the members of one kind, without the static initializer.
func declared(class *classfile.Class, kind Kind) []member { return named(class, kind, "") }

// named is declared for one name, or for all if that is empty.
func named(class *classfile.Class, kind Kind, name string) (members []member) {
	all := class.Methods
	if kind == Field {
		all = class.Fields
	}
	for _, m := range all {
		if name != "" && m.Name != name || m.Name == "<clinit>" || kind != Field && (m.Name == constructorName) != (kind == Constructor) {
			continue
		}
		found := member{kind: kind, class: class.Name, name: m.Name, flags: m.Flags, declaration: m}
		if kind != Field {
			t, _ := classfile.ParseMethodType(m.Descriptor)
			for _, parameter := range t.Parameters {
				found.parameters = append(found.parameters, parameter.String())
			}
		}
		members = append(members, found)
	}
	return members
}

// resolve returns the members that a may mean. There are none if a JVM finds none either.
func (c *classes) resolve(a Access) []member {
	names := []string{a.Class}
	if a.Kind != Constructor {
		names = c.hierarchy(a.Class)
	}
	var unseen []member
	for _, name := range names {
		class := c.load(name)
		if class == nil {
			if InPlatform(name) && (name == a.Class || name != "java.lang.Object" || slices.Contains(objectMethods, a.Name)) {
				unseen = append(unseen, member{kind: a.Kind, class: name, name: a.memberName(),
					parameters: a.Parameters, anyParameters: a.AnyParameters, flags: classfile.Public})
			}
			continue
		}
		matches := slices.DeleteFunc(named(class, a.Kind, a.memberName()), func(m member) bool {
			return !a.AnyParameters && !slices.Equal(m.parameters, a.Parameters)
		})
		if len(matches) > 0 {
			return matches
		}
	}
	return unseen
}

var objectMethods = []string{"equals", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"}

func (j *judge) allowsMember(a Access) bool {
	members := j.classes.resolve(a)
	return len(members) == 0 || slices.ContainsFunc(members, func(m member) bool { return j.has(m, a.Use, a.Class) })
}

// has reports whether the member can be looked up or used. The class via is known to inherit it.
func (j *judge) has(m member, use bool, via string) bool {
	when := moment(use)
	if j.any(j.types[m.class], when, func(hint *aotv1.Hint) bool { return j.opensMember(hint, m, use) }) || j.implies(m, use) {
		return true
	}
	if m.kind == Constructor || !m.flags.Has(classfile.Public) {
		return false
	}
	inherits := func(hint *aotv1.Hint) bool { return j.opensPublic(hint, m.kind, use) }
	return j.any(j.types[via], when, inherits) || slices.ContainsFunc(j.heirs()[m.class], func(heir string) bool {
		return j.any(j.types[heir], when, inherits) && !j.overrides(heir, m)
	})
}

// overrides reports whether getMethods on the heir gives another method in place of m.
func (j *judge) overrides(heir string, m member) bool {
	found := j.classes.resolve(Access{Kind: m.kind, Class: heir, Name: m.name, Parameters: m.parameters})
	return m.kind == Method && len(found) > 0 && !slices.ContainsFunc(found, func(other member) bool {
		return other.class == m.class || other.declaration.Descriptor != m.declaration.Descriptor
	})
}

// opensMember reports whether a hint for the member's own class registers it.
func (r *Registry) opensMember(hint *aotv1.Hint, m member, use bool) bool {
	a := hint.GetReflection()
	if r.opensDeclared(hint, m.kind, use) || m.flags.Has(classfile.Public) && r.opensPublic(hint, m.kind, use) {
		return true
	}
	if m.kind == Field {
		return slices.ContainsFunc(a.GetFields(), func(field *aotv1.Field) bool { return field.GetName() == m.name })
	}
	names := func(method *aotv1.Method) bool {
		types := method.GetParameterTypes()
		return method.GetName() == m.name && (types == nil || m.anyParameters || slices.Equal(types.GetNames(), m.parameters))
	}
	return slices.ContainsFunc(a.GetMethods(), names) || !use && slices.ContainsFunc(a.GetQueriedMethods(), names)
}

func (r *Registry) opensDeclared(hint *aotv1.Hint, kind Kind, use bool) bool {
	a := hint.GetReflection()
	switch kind {
	case Constructor:
		return a.GetAllDeclaredConstructors() || !use && (a.GetQueryAllDeclaredConstructors() || isUnified(hint))
	case Method:
		return a.GetAllDeclaredMethods() || !use && (a.GetQueryAllDeclaredMethods() || isUnified(hint))
	default:
		return a.GetAllDeclaredFields() || !use && r.listsFields(hint)
	}
}

func (r *Registry) opensPublic(hint *aotv1.Hint, kind Kind, use bool) bool {
	a := hint.GetReflection()
	switch kind {
	case Constructor:
		return a.GetAllPublicConstructors() || !use && (a.GetQueryAllPublicConstructors() || isUnified(hint))
	case Method:
		return a.GetAllPublicMethods() || !use && (a.GetQueryAllPublicMethods() || isUnified(hint))
	default:
		return a.GetAllPublicFields() || !use && r.listsFields(hint)
	}
}

// listsFields is false for an old GraalVM, whose files cannot list a field without opening it.
func (r *Registry) listsFields(hint *aotv1.Hint) bool {
	return isUnified(hint) && r.major >= firstUnified
}

var listed = map[Kind]Kind{Constructors: Constructor, Methods: Method, Fields: Field}

// Member is a constructor, method or field, with the access that looks it up.
type Member struct {
	classfile.Member
	Lookup Access
}

// Listed returns those members in a JVM's answer to the access list that class itself declares.
func Listed(class *classfile.Class, list Access) (members []Member) {
	kind, found := listed[list.Kind]
	for _, m := range declared(class, kind) {
		if found && (!list.Public || m.flags.Has(classfile.Public)) {
			members = append(members, Member{m.declaration, Access{Kind: kind, Class: m.class, Name: m.name, Parameters: m.parameters}})
		}
	}
	return members
}

// listsMembers does not miss what a compiler made up, nor what a class inherits from the platform.
func (j *judge) listsMembers(a Access) bool {
	kind := listed[a.Kind]
	if j.any(j.types[a.Class], atBuildTime, func(hint *aotv1.Hint) bool {
		return a.Public && j.opensPublic(hint, kind, false) || (!a.Public || kind == Constructor) && j.opensDeclared(hint, kind, false)
	}) {
		return true
	}
	if j.classes.load(a.Class) == nil {
		return !InPlatform(a.Class) || a.Class != Element(a.Class)
	}
	names := []string{a.Class}
	if a.Public && kind != Constructor {
		names = j.classes.hierarchy(a.Class)
	}
	for _, name := range names {
		class := j.classes.load(name)
		if class != nil && slices.ContainsFunc(declared(class, kind), func(m member) bool {
			hidden := m.flags.Has(classfile.Synthetic) || a.Public && (!m.flags.Has(classfile.Public) || name != a.Class && j.overrides(a.Class, m))
			return !hidden && !j.has(m, false, a.Class)
		}) {
			return false
		}
	}
	return true
}

func (j *judge) listsRecordComponents(name string) bool {
	class := j.classes.load(name)
	return class == nil ||
		j.any(j.types[name], atBuildTime, func(hint *aotv1.Hint) bool { return hint.GetReflection().GetAllRecordComponents() }) ||
		!slices.ContainsFunc(class.Components, func(component classfile.Member) bool {
			return !j.allowsMember(Access{Kind: Method, Class: name, Name: component.Name})
		})
}

// binds asks for little, since the libraries differ: that the class has no data, or that some
// field or accessor can be used.
func (j *judge) binds(name string) bool {
	class := j.classes.load(name)
	if class == nil || class.Flags.Has(classfile.Interface) {
		return true
	}
	if class.Flags.Has(classfile.Enum) {
		return j.listsMembers(Access{Kind: Fields, Class: name, Public: true})
	}
	holdsData := func(m member) bool { return m.flags&(classfile.Static|classfile.Synthetic|classfile.Transient) == 0 }
	isUsable := func(m member) bool { return holdsData(m) && j.has(m, true, name) }
	fields := declared(class, Field)
	return !slices.ContainsFunc(fields, holdsData) || slices.ContainsFunc(fields, isUsable) || slices.ContainsFunc(declared(class, Method), isUsable)
}
