package metadata

import (
	"fmt"
	"regexp"

	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	legacy  = aotv1.Dialect_DIALECT_LEGACY
	unified = aotv1.Dialect_DIALECT_UNIFIED
)

// Parse returns the hints of a JSON file, without origins. Predefined classes lack their bytes,
// which are at [ClassDataPath]. Like GraalVM it reads plain UTF-8 only: pass a user's file through
// [Decode] first. An error is a [*diag.Error] with at, a line and a column.
func Parse(kind Kind, content []byte, at diag.Position) ([]*aotv1.Hint, error) {
	if len(content) > MaxFileSize {
		return nil, tooLarge(MaxFileSize, at)
	}
	r := reader{text: string(content), at: at, kind: kind}
	if root := parseJSON(&r.source); r.fault == nil {
		r.file(&root)
	}
	if r.fault != nil {
		return nil, r.fault
	}
	return r.hints, nil
}

func (r *reader) file(root *value) {
	shape := jsonArray
	serialization := r.kind == Serialization || r.kind == SerializationDeny
	if r.kind == Unified || r.kind == Resource || serialization && root.typ != jsonArray {
		shape = jsonObject
	}
	if root.typ != shape {
		r.fail(root, fmt.Sprintf("%s must hold %s, not %s", r.kind, shape, root.typ), "")
		return
	}
	switch r.kind {
	case Unified:
		r.unifiedFile(root)
	case Reflect, JNI:
		r.each(root, func(entry *value) {
			r.typeAccess(entry, &aotv1.Type{Name: r.string(r.require(entry, "name"))}, r.kind == JNI)
		})
	case Resource:
		r.resourceFile(root)
	case Proxy:
		r.proxies(root, proxyHint)
	case Serialization, SerializationDeny:
		r.serializationFile(root)
	case PredefinedClasses:
		r.each(root, r.predefinedClasses)
	default:
		r.fail(root, fmt.Sprintf("%q is not a JSON format of GraalVM", r.kind), "")
	}
}

func (r *reader) unifiedFile(root *value) {
	for _, section := range []string{"reflection", "jni", "serialization"} {
		r.each(r.takeNullable(root, section), func(entry *value) {
			typ := r.typeDescriptor(r.require(entry, "type"))
			switch {
			case typ == nil:
				r.addVerbatim(entry, true, section)
			case section == "serialization":
				r.serialization(entry, &aotv1.Serialization{Type: typ})
			default:
				r.typeAccess(entry, typ, section == "jni")
			}
		})
	}
	r.each(r.takeNullable(root, "resources"), func(entry *value) {
		switch {
		case !r.is(entry, jsonObject):
		case entry.get("glob") != nil:
			r.glob(entry)
		case entry.get("bundle") != nil:
			r.bundle(entry, "bundle")
		default:
			r.addVerbatim(entry, true, "resources")
		}
	})
	r.each(r.takeNullable(root, "bundles"), func(entry *value) { r.bundle(entry, "name") })
	r.foreign(r.takeNullable(root, "foreign"))
	r.addUntaken(root)
}

func isUnknownType(v *value) bool {
	return v.typ == jsonObject && v.get("proxy") == nil && v.get("lambda") == nil
}

// typeDescriptor returns nil for a form that [aotv1.Type] cannot hold whole.
func (r *reader) typeDescriptor(v *value) *aotv1.Type {
	if v == nil || isUnknownType(v) {
		return nil
	}
	if v.typ != jsonObject {
		return &aotv1.Type{Name: r.string(v)}
	}
	typ := &aotv1.Type{Proxy: r.typeList(r.take(v, "proxy"))}
	if typ.Proxy == nil {
		if typ.Lambda = r.lambda(r.take(v, "lambda")); typ.Lambda == nil {
			return nil
		}
	}
	if untaken(v) != nil {
		return nil
	}
	return typ
}

func (r *reader) lambda(v *value) *aotv1.Lambda {
	lambda := &aotv1.Lambda{
		DeclaringClass: r.string(r.require(v, "declaringClass")),
		Interfaces:     r.strings(r.require(v, "interfaces")),
	}
	if len(lambda.Interfaces) == 0 {
		r.fail(v, "a lambda needs at least one interface", "")
	}
	if method := r.take(v, "declaringMethod"); method != nil {
		r.is(r.require(method, "parameterTypes"), jsonArray)
		lambda.DeclaringMethod = r.method(method)
	}
	if untaken(v) != nil {
		return nil
	}
	return lambda
}

func (r *reader) typeAccess(entry *value, typ *aotv1.Type, jni bool) {
	access := &aotv1.TypeAccess{Type: typ, Methods: r.methods(r.take(entry, "methods"))}
	if r.dialect() == legacy {
		access.QueriedMethods = r.methods(r.take(entry, "queriedMethods"))
	}
	r.each(r.take(entry, "fields"), func(field *value) {
		access.Fields = append(access.Fields, &aotv1.Field{
			Name:              r.string(r.require(field, "name")),
			AllowWrite:        r.flag(r.take(field, "allowWrite")),
			AllowUnsafeAccess: r.unreadFlag(field, "allowUnsafeAccess"),
			Extras:            extras(field),
		})
	})
	for _, flag := range accessFlags {
		if flag.existsIn(r.dialect()) {
			*flag.of(access) = r.flag(r.take(entry, flag.key))
		}
	}
	r.add(entry, accessHint(access, jni))
}

// unreadFlag reads a flag whose type GraalVM never checks.
func (r *reader) unreadFlag(object *value, key string) *bool {
	if member := object.get(key); member == nil || member.typ != jsonBool {
		return nil
	}
	return r.flag(r.take(object, key))
}

func (r *reader) methods(array *value) []*aotv1.Method {
	var methods []*aotv1.Method
	r.each(array, func(item *value) { methods = append(methods, r.method(item)) })
	return methods
}

func (r *reader) method(v *value) *aotv1.Method {
	return &aotv1.Method{
		Name:           r.string(r.require(v, "name")),
		ParameterTypes: r.typeList(r.takeNullable(v, "parameterTypes")),
		Extras:         extras(v),
	}
}

func (r *reader) resourceFile(root *value) {
	if resources := r.takeNullable(root, "resources"); resources != nil && resources.typ == jsonObject {
		r.patterns(r.require(resources, "includes"), false)
		r.patterns(r.takeNullable(resources, "excludes"), true)
		r.addUntaken(resources, "resources")
	} else {
		r.patterns(resources, false)
	}
	r.each(r.takeNullable(root, "globs"), r.glob)
	r.each(r.takeNullable(root, "bundles"), func(entry *value) { r.bundle(entry, "name") })
	r.addUntaken(root)
}

func (r *reader) patterns(array *value, exclude bool) {
	r.each(array, func(entry *value) {
		text := r.require(entry, "pattern")
		regex := r.string(text)
		if fault := regexFault(regex); fault != "" {
			r.fail(text, fmt.Sprintf("the pattern %#q %s", regex, fault), "write .* for any text, and put literal text between \\\\Q and \\\\E")
		}
		r.add(entry, patternHint(regex, exclude))
	})
}

func (r *reader) glob(entry *value) {
	text := r.require(entry, "glob")
	glob := &aotv1.Glob{Glob: r.string(text), Module: r.string(r.takeNullable(entry, "module"))}
	if fault := globFault(glob.Glob); fault != "" {
		r.fail(text, fmt.Sprintf("the glob %#q %s", glob.Glob, fault), "")
	}
	r.add(entry, &aotv1.Hint{Kind: &aotv1.Hint_Glob{Glob: glob}})
}

func (r *reader) bundle(entry *value, nameKey string) {
	bundle := &aotv1.Bundle{
		Name:       r.string(r.require(entry, nameKey)),
		ClassNames: r.typeList(r.takeNullable(entry, "classNames")),
	}
	if locales := r.takeNullable(entry, "locales"); locales != nil {
		bundle.Locales = &aotv1.Bundle_Locales{Tags: r.strings(locales)}
	}
	r.add(entry, &aotv1.Hint{Kind: &aotv1.Hint_Bundle{Bundle: bundle}})
}

func (r *reader) proxies(array *value, hint func(*aotv1.TypeList) *aotv1.Hint) {
	r.each(array, func(entry *value) {
		switch {
		case entry.typ != array.items[0].typ:
			r.fail(entry, "proxies must be all arrays of interfaces or all objects", `write each as {"interfaces": [...]}`)
		case entry.typ == jsonObject:
			r.add(entry, hint(r.typeList(r.require(entry, "interfaces"))))
		default:
			r.addBare(hint(r.typeList(entry)))
		}
	})
}

func (r *reader) serializationFile(root *value) {
	deny := r.kind == SerializationDeny
	types := func(array *value, lambdaCapturing bool) {
		r.each(array, func(entry *value) {
			typ := &aotv1.Type{Name: r.string(r.require(entry, "name"))}
			r.serialization(entry, &aotv1.Serialization{Type: typ, LambdaCapturing: lambdaCapturing, Deny: deny})
		})
	}
	if root.typ == jsonArray {
		types(root, false)
		return
	}
	types(r.require(root, "types"), false)
	types(r.require(root, "lambdaCapturingTypes"), true)
	r.proxies(r.take(root, "proxies"), func(interfaces *aotv1.TypeList) *aotv1.Hint {
		return serializationHint(&aotv1.Serialization{Type: &aotv1.Type{Proxy: interfaces}, Deny: deny})
	})
	r.addUntaken(root)
}

func (r *reader) serialization(entry *value, serialization *aotv1.Serialization) {
	serialization.CustomTargetConstructorClass = r.string(r.takeNullable(entry, "customTargetConstructorClass"))
	r.add(entry, serializationHint(serialization))
}

// hashSyntax keeps a hash from naming a file outside [ClassDataDirectory].
var hashSyntax = regexp.MustCompile(`^[\w-]{1,200}$`)

func (r *reader) predefinedClasses(group *value) {
	if typ := r.require(group, "type"); r.is(typ, jsonString) && typ.text != "agent-extracted" {
		r.fail(typ, `"type" must be "agent-extracted"`, "")
	}
	classes := r.require(group, "classes")
	groupExtras := extras(group)
	r.each(classes, func(entry *value) {
		class := &aotv1.PredefinedClass{
			Hash:        r.string(r.require(entry, "hash")),
			NameInfo:    r.string(r.takeNullable(entry, "nameInfo")),
			GroupExtras: groupExtras,
		}
		if !hashSyntax.MatchString(class.Hash) {
			r.fail(entry, fmt.Sprintf("%q is not a hash", class.Hash), "")
		}
		r.addBare(&aotv1.Hint{Extras: extras(entry), Kind: &aotv1.Hint_PredefinedClass{PredefinedClass: class}})
	})
}

func (r *reader) foreign(foreign *value) {
	for _, section := range []string{"downcalls", "upcalls", "directUpcalls"} {
		r.each(r.take(foreign, section), func(call *value) {
			direct := section == "directUpcalls"
			if direct {
				r.string(r.require(call, "class"))
				r.string(r.require(call, "method"))
			}
			if !direct || r.takeNullable(call, "returnType") != nil || r.takeNullable(call, "parameterTypes") != nil {
				r.string(r.require(call, "returnType"))
				r.strings(r.require(call, "parameterTypes"))
			}
			r.is(r.take(call, "options"), jsonObject)
			r.addVerbatim(call, true, "foreign", section)
		})
	}
	r.addUntaken(foreign, "foreign")
}
