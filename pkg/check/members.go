package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const constructor = "<init>"

// member is a field, method or constructor as a hint names it.
type member struct {
	kind access.Kind
	name string
	// parameters is nil for a field, and for every overload of a method.
	parameters *aotv1.TypeList
	origins    []uint32
}

func membersOf(hint *aotv1.Hint) (members []member) {
	body := metadata.Access(hint)
	for _, method := range slices.Concat(body.GetMethods(), body.GetQueriedMethods()) {
		m := member{access.Method, method.GetName(), method.GetParameterTypes(), method.GetOrigins()}
		if m.name == constructor {
			m.kind = access.Constructor
		}
		members = append(members, m)
	}
	for _, field := range body.GetFields() {
		members = append(members, member{access.Field, field.GetName(), nil, field.GetOrigins()})
	}
	for i := range members {
		if len(members[i].origins) == 0 {
			members[i].origins = hint.GetOrigins()
		}
	}
	return members
}

// peers returns the class's members of m's kind.
func (m member) peers(class *classfile.Class) []classfile.Member {
	if m.kind == access.Field {
		return class.Fields
	}
	return slices.DeleteFunc(slices.Clone(class.Methods), func(method classfile.Member) bool {
		return method.Name == "<clinit>" || (method.Name == constructor) != (m.kind == access.Constructor)
	})
}

func (m member) isIn(class *classfile.Class) bool {
	return slices.ContainsFunc(m.peers(class), func(peer classfile.Member) bool {
		return peer.Name == m.name && (m.parameters == nil || signature(peer) == m.String())
	})
}

func (m member) String() string {
	if m.parameters == nil {
		return m.name
	}
	var names []string
	for _, name := range m.parameters.GetNames() {
		names = append(names, metadata.TypeName(name))
	}
	return m.name + "(" + strings.Join(names, ", ") + ")"
}

func signature(method classfile.Member) string {
	return member{name: method.Name, parameters: &aotv1.TypeList{Names: parameterNames(method)}}.String()
}

func parameterNames(method classfile.Member) (names []string) {
	parsed, _ := classfile.ParseMethodType(method.Descriptor) // A damaged descriptor matches no hint.
	for _, parameter := range parsed.Parameters {
		names = append(names, parameter.String())
	}
	return names
}

// describe says how m misses the family's class, and returns the class that has what it may mean.
func (m member) describe(family hierarchy.Family) (_ miss, holder string) {
	class := family.Classes[0]
	result := miss{
		subject: class.Name + "#" + m.name,
		problem: fmt.Sprintf("%s declares no %s %s", class.Name, m.kind, m),
		texts:   []string{quoted(class.Name), quoted(m.name)},
		edit:    "remove it",
	}
	var names, overloads []string
	for _, peer := range m.peers(class) {
		if names = append(names, peer.Name); peer.Name == m.name {
			overloads = append(overloads, signature(peer))
		}
	}
	if i := slices.IndexFunc(family.Classes, m.isIn); i > 0 && m.kind != access.Constructor {
		holder = family.Classes[i].Name
		result.problem += ", but inherits it from " + holder
		result.edit = "name it in an entry for " + holder
		return result, holder
	}
	if overloads != nil {
		if result.nearest.Name = nearest.Among(m.String(), overloads).Name; result.nearest.Name == "" {
			result.nearest.Name = overloads[0]
		}
		result.edit = "give the parameterTypes of " + result.nearest.Name
	} else if result.nearest = nearest.Among(m.name, names); result.nearest.Name != "" {
		result.edit = ""
	}
	return result, ""
}

func (f *missFinder) findMembers(hint *aotv1.Hint) error {
	name := metadata.Access(hint).GetType().GetName()
	if f.usersPlaces(hint.GetOrigins()) == nil || !f.ClassPath.HasClass(name) {
		return nil
	}
	members := membersOf(hint)
	if members == nil {
		return nil
	}
	family, err := hierarchy.Read(f.ClassPath, name)
	if err != nil {
		return err
	}
	for _, m := range members {
		if m.isIn(family.Classes[0]) || f.isFatal(hint, m, family) {
			continue
		}
		found, holder := m.describe(family)
		served := func(class, name string) bool {
			return hint.GetReflection() != nil && f.registry().Allows(access.Access{Kind: m.kind, Class: class, Name: name, AnyParameters: true})
		}
		if holder != "" && served(holder, m.name) {
			continue
		}
		// A getter is no misspelling of its setter.
		misspelt := found.nearest.Misspelt && m.name != "" && strings.EqualFold(found.nearest.Name[:1], m.name[:1])
		found.lost = holder != "" || misspelt && !served(name, found.nearest.Name)
		for _, found.place = range f.usersPlaces(m.origins) {
			if found.place.GetKind() != aotv1.Origin_KIND_DECLARATION {
				f.misses = append(f.misses, found)
			}
		}
	}
	return nil
}
