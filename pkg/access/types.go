package access

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func (j *judge) findsClass(name string) bool {
	element := Element(name)
	if !j.classes.exists(element) || j.predefined[name] ||
		j.any(j.types[name], atRunTime, always) || j.any(j.serializable[name], atRunTime, always) || j.classes.providers()[name] {
		return true
	}
	if cut := strings.LastIndexByte(name, '$'); cut > 0 && name == element && isMemberClass(name[cut+1:]) && j.namesNestedClasses(name[:cut], true) {
		return true
	}
	// The builder registers the types in the signatures of registered members, and the super types of
	// every class in the image.
	if j.inSignatures()[name] {
		return true
	}
	class := j.classes.load(name)
	return class != nil && !class.Flags.Has(classfile.Final) && j.classes.nearby(name, func(s survey) map[string]bool { return s.extended })
}

// isMemberClass tells from what follows the outer class's name that a class is not local or anonymous.
func isMemberClass(simpleName string) bool {
	return simpleName != "" && (simpleName[0] < '0' || simpleName[0] > '9') && !strings.Contains(simpleName, "$")
}

func (j *judge) namesNestedClasses(outer string, public bool) bool {
	return j.any(j.types[outer], atBuildTime, func(hint *aotv1.Hint) bool {
		return isUnified(hint) || hint.GetReflection().GetAllDeclaredClasses() || public && hint.GetReflection().GetAllPublicClasses()
	})
}

func (j *judge) listsNestedClasses(a Access) bool {
	file, found := j.classes.path.FindClass(a.Class)
	if !found || j.namesNestedClasses(a.Class, a.Public) {
		return true
	}
	return !slices.ContainsFunc(file.Entry.Classes(a.Class+"$"), func(name string) bool {
		class := j.classes.load(name)
		return class != nil && isMemberClass(name[len(a.Class)+1:]) && (!a.Public || class.Flags.Has(classfile.Public)) &&
			!j.any(j.types[name], atBuildTime, always) && !j.any(j.serializable[name], atBuildTime, always)
	})
}

// allocates holds for every class that the program may also create in the usual way.
func (j *judge) allocates(name string) bool {
	class := j.classes.load(name)
	return class == nil ||
		j.any(j.types[name], atRunTime, func(hint *aotv1.Hint) bool { return hint.GetReflection().GetUnsafeAllocated() }) ||
		slices.ContainsFunc(declared(class, Constructor), func(m member) bool { return j.has(m, true, name) }) ||
		j.classes.nearby(name, func(s survey) map[string]bool { return s.instantiated })
}

// createsArray holds if the array type is in the image for any reason. That can be told only for
// arrays of the user's own classes.
func (j *judge) createsArray(name string) bool {
	file, found := j.classes.path.FindClass(Element(name))
	return !found || !file.Entry.Own || j.classes.isAnnotation(file.Name) || j.any(j.types[name], atBuildTime, always) ||
		j.any(j.serializable[name], atBuildTime, always) || j.inSignatures()[name] ||
		j.classes.mentions()[file.Name+"[]"] || j.classes.createdArrays()[file.Name]
}

func isForLambdas(hint *aotv1.Hint) bool {
	return hint.GetSerialization().GetLambdaCapturing() ||
		hint.GetSerialization().GetType().GetLambda() != nil || hint.GetReflection().GetType().GetLambda() != nil
}

func (j *judge) serializes(name string) bool {
	hints := j.serializable[name]
	return !slices.ContainsFunc(hints, func(hint *aotv1.Hint) bool { return hint.GetSerialization().GetDeny() }) &&
		j.any(hints, atRunTime, func(hint *aotv1.Hint) bool { return !isForLambdas(hint) })
}

// implies reports whether the builder registers a member for another reason than a reflection hint.
func (j *judge) implies(m member, use bool) bool {
	return m.kind == Method && j.classes.isAnnotation(m.class) ||
		m.kind == Constructor && len(m.parameters) == 0 && m.flags.Has(classfile.Public) && j.classes.providers()[m.class] ||
		j.serializes(m.class) ||
		!use && m.kind == Method && j.isQueriedAccessor(m)
}

func (j *judge) isQueriedAccessor(m member) bool {
	return len(m.parameters) == 0 && j.any(j.types[m.class], atBuildTime, func(hint *aotv1.Hint) bool {
		class := j.classes.load(m.class)
		return hint.GetReflection().GetAllRecordComponents() && class != nil &&
			slices.ContainsFunc(class.Components, func(component classfile.Member) bool { return component.Name == m.name })
	})
}

// eachRegistered visits each class that has a hint, with itself and with each of its super types.
func (r *Registry) eachRegistered(visit func(name, super string)) {
	j := &judge{Registry: r}
	for _, index := range []map[string][]*aotv1.Hint{r.types, r.serializable} {
		for name, hints := range index {
			if j.any(hints, atBuildTime, always) {
				for _, super := range r.classes.hierarchy(name) {
					visit(name, super)
				}
			}
		}
	}
}

func (r *Registry) findHeirs() map[string][]string {
	heirs := map[string][]string{}
	r.eachRegistered(func(name, super string) {
		if super != name {
			heirs[super] = append(heirs[super], name)
		}
	})
	return heirs
}

// signatures holds the types that the declarations of registered classes and members name.
type signatures map[string]bool

func (r *Registry) findSignatures() signatures {
	found := signatures{}
	r.eachRegistered(func(name, super string) {
		if class := r.classes.load(super); class != nil {
			found.addSignatures(&judge{Registry: r}, name, class)
		}
	})
	return found
}

// addSignatures adds the types in those members of class that the hints for heir register.
func (found signatures) addSignatures(j *judge, heir string, class *classfile.Class) {
	generics, _ := class.Generics()
	found.addTypes(generics.Supers...)
	own := class.Name == heir
	for _, kind := range []Kind{Constructor, Method, Field} {
		inherited := kind != Constructor && j.any(j.types[heir], atBuildTime, func(hint *aotv1.Hint) bool { return j.opensPublic(hint, kind, false) })
		if !own && !inherited {
			continue
		}
		for _, m := range declared(class, kind) {
			registered := inherited && m.flags.Has(classfile.Public) || own && (j.serializes(heir) ||
				j.any(j.types[heir], atBuildTime, func(hint *aotv1.Hint) bool { return j.opensMember(hint, m, false) }))
			switch {
			case !registered:
			case kind == Field:
				t, _ := m.declaration.Type()
				found.addTypes(t)
			default:
				t, _ := m.declaration.MethodType()
				found.addTypes(slices.Concat(t.Parameters, t.Throws, []classfile.Type{t.Result})...)
				for _, name := range m.declaration.Exceptions {
					found[name] = true
				}
			}
		}
	}
}

func (found signatures) addTypes(types ...classfile.Type) {
	for _, t := range types {
		found[t.String()] = true
		if len(t.Arguments) > 0 { // Only a generic array brings its element.
			found[t.Name] = true
		}
		found.addTypes(t.Arguments...)
	}
}
