package metadata

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Exported is a directory for -H:ConfigurationFileDirectories.
type Exported struct {
	// Files maps slash-separated paths to content. A kind without hints has no file.
	Files map[string][]byte
	// Notes lists each way in which the files differ from the hints.
	Notes []Note
}

// Export writes hints, in any order, as the files that GraalVM of that major version reads.
// From 25 on each hint stays in its dialect, and the files mean exactly what the hints do.
func Export(hints []*aotv1.Hint, major int) (*Exported, error) {
	if major < oldestGraalVM {
		return nil, unsupportedVersion(strconv.Itoa(major))
	}
	c := converter{major: major, notes: map[change][]string{}}
	for _, hint := range Union(hints...) {
		if fault := hintFault(hint); fault != "" {
			return nil, invalidHint(hint, fault)
		}
		c.convert(hint)
	}
	w := writer{major: major, documents: map[Kind]*document{}, files: map[string][]byte{}}
	for _, hint := range Union(c.hints...) {
		if err := w.write(hint); err != nil {
			return nil, err
		}
	}
	for kind, document := range w.documents {
		root := document.value()
		w.files[string(kind)] = append(root.appendJSON(nil, 0), '\n')
	}
	return &Exported{Files: w.files, Notes: c.sortedNotes()}, nil
}

// Validate finds what GraalVM would refuse in hints that a program made. The error joins a
// [*diag.Error] at the given position for each.
func Validate(hints []*aotv1.Hint, at diag.Position) error {
	var faults []error
	for _, hint := range hints {
		if fault := hintFault(hint); fault != "" {
			invalid := invalidHint(hint, fault)
			invalid.Position = at
			faults = append(faults, invalid)
		}
	}
	return errors.Join(faults...)
}

func invalidHint(hint *aotv1.Hint, fault string) *diag.Error {
	sort, subject := Describe(hint)
	return &diag.Error{ID: "invalid-hint", Message: fmt.Sprintf("the %s hint %q %s", sort, subject, fault)}
}

func hintFault(hint *aotv1.Hint) string {
	verbatim, dialect := hint.GetVerbatim(), dialectOf(hint)
	switch {
	case hint.GetKind() == nil:
		return "is of a sort that this release does not know"
	case dialect == legacy && needs(hint, unified), dialect != legacy && Access(hint) == nil && needs(hint, legacy):
		return "has no form in its dialect"
	case hint.GetPredefinedClass() != nil && !hashSyntax.MatchString(hint.GetPredefinedClass().GetHash()):
		return "has no valid hash"
	case verbatim != nil && (len(verbatim.GetPath()) == 0 || !json.Valid([]byte(verbatim.GetJson())) ||
		!slices.Contains([]Kind{Unified, Resource, Serialization, SerializationDeny}, Kind(verbatim.GetFile()))):
		return "is not JSON with a place in a metadata file"
	}
	if pattern := hint.GetPattern(); pattern != nil {
		return regexFault(pattern.GetRegex())
	}
	return globFault(hint.GetGlob().GetGlob())
}

// document is a file under construction: an object of documents, or the values at one path.
type document struct {
	members map[string]*document
	items   []value
	// isArray is false while the only item is a whole value.
	isArray bool
}

func (d *document) at(path ...string) *document {
	for _, key := range path {
		if d.members == nil {
			d.members = map[string]*document{}
		}
		if d.members[key] == nil {
			d.members[key] = &document{}
		}
		d = d.members[key]
	}
	return d
}

func (d *document) add(item value) { d.items, d.isArray = append(d.items, item), true }

func (d *document) value() value {
	if d.members != nil {
		object := objectValue()
		for _, key := range slices.Sorted(maps.Keys(d.members)) {
			object.put(key, d.members[key].value())
		}
		return object
	}
	if len(d.items) == 1 && !d.isArray {
		return d.items[0]
	}
	return value{typ: jsonArray, items: d.items}
}

type writer struct {
	major     int
	documents map[Kind]*document
	files     map[string][]byte
}

// file returns a kind's document with the keys that the builder insists on.
func (w *writer) file(kind Kind) *document {
	if w.documents[kind] == nil {
		file := &document{}
		switch kind {
		case Resource:
			file.at("resources", "includes")
		case Serialization, SerializationDeny:
			file.at("types")
			file.at("lambdaCapturingTypes")
		}
		w.documents[kind] = file
	}
	return w.documents[kind]
}

func (w *writer) write(hint *aotv1.Hint) error {
	entry := objectValue()
	if hint.GetCondition() != "" || len(hint.GetConditionExtras()) > 0 {
		condition := objectValue()
		condition.putNonEmpty(ConditionKey(hint.GetDialect()), hint.GetCondition())
		condition.putExtras(hint.GetConditionExtras())
		entry.put("condition", condition)
	}
	// in picks the hint's place by its dialect.
	in := func(section string, kind Kind, path ...string) *document {
		if hint.GetDialect() == unified {
			return w.file(Unified).at(section)
		}
		return w.file(kind).at(path...)
	}

	var list *document
	switch kind := hint.GetKind().(type) {
	case *aotv1.Hint_Reflection:
		putAccess(&entry, kind.Reflection, hint.GetDialect())
		list = in("reflection", Reflect)
	case *aotv1.Hint_Jni:
		putAccess(&entry, kind.Jni, hint.GetDialect())
		list = in("jni", JNI)
	case *aotv1.Hint_Glob:
		entry.putNonEmpty("module", kind.Glob.GetModule())
		entry.put("glob", stringValue(kind.Glob.GetGlob()))
		list = in("resources", Resource, "globs")
	case *aotv1.Hint_Pattern:
		entry.put("pattern", stringValue(kind.Pattern.GetRegex()))
		list = w.file(Resource).at("resources", choose(kind.Pattern.GetExclude(), "excludes", "includes"))
	case *aotv1.Hint_Bundle:
		asResource := w.bundleIsResource(hint)
		putBundle(&entry, choose(asResource, "bundle", "name"), kind.Bundle)
		list = in(choose(asResource, "resources", "bundles"), Resource, "bundles")
	case *aotv1.Hint_Proxy:
		entry.put("interfaces", stringArray(kind.Proxy.GetNames()))
		list = w.file(Proxy)
	case *aotv1.Hint_Serialization:
		section := putSerialization(&entry, kind.Serialization, hint.GetDialect())
		list = in("serialization", choose(kind.Serialization.GetDeny(), SerializationDeny, Serialization), section)
	case *aotv1.Hint_PredefinedClass:
		return w.writePredefinedClass(hint)
	case *aotv1.Hint_Verbatim:
		list = w.file(Kind(kind.Verbatim.GetFile())).at(kind.Verbatim.GetPath()...)
		list.items = append(list.items, rawValue(kind.Verbatim.GetJson()))
		list.isArray = list.isArray || kind.Verbatim.GetElement()
		return nil
	}
	entry.putExtras(hint.GetExtras())
	list.add(entry)
	return nil
}

func choose[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// bundleIsResource reports whether a bundle goes into "resources", on which 23 and 24 fail.
func (w *writer) bundleIsResource(hint *aotv1.Hint) bool {
	clashes := slices.ContainsFunc(hint.GetExtras(), func(e *aotv1.Extra) bool { return e.GetKey() == "glob" || e.GetKey() == "bundle" })
	return hint.GetDialect() == unified && w.major >= 25 && !clashes
}

func putBundle(entry *value, nameKey string, bundle *aotv1.Bundle) {
	entry.put(nameKey, stringValue(bundle.GetName()))
	if locales := bundle.GetLocales(); locales != nil {
		entry.put("locales", stringArray(locales.GetTags()))
	}
	if classes := bundle.GetClassNames(); classes != nil {
		entry.put("classNames", stringArray(classes.GetNames()))
	}
}

// putSerialization returns the entry's section in a legacy file.
func putSerialization(entry *value, s *aotv1.Serialization, dialect aotv1.Dialect) string {
	if proxy := s.GetType().GetProxy(); proxy != nil && dialect == legacy {
		entry.put("interfaces", stringArray(proxy.GetNames()))
		return "proxies"
	}
	putType(entry, s.GetType(), dialect)
	entry.putNonEmpty("customTargetConstructorClass", s.GetCustomTargetConstructorClass())
	return choose(s.GetLambdaCapturing(), "lambdaCapturingTypes", "types")
}

func (w *writer) writePredefinedClass(hint *aotv1.Hint) error {
	class := hint.GetPredefinedClass()
	path := ClassDataPath(class.GetHash())
	if other, taken := w.files[path]; taken && !bytes.Equal(other, class.GetData()) {
		return invalidHint(hint, "shares its hash with a class of other bytes")
	}
	w.files[path] = class.GetData()

	entry, group := objectValue(), objectValue()
	entry.put("hash", stringValue(class.GetHash()))
	entry.putNonEmpty("nameInfo", class.GetNameInfo())
	entry.putExtras(hint.GetExtras())
	group.put("type", stringValue("agent-extracted"))
	group.put("classes", value{typ: jsonArray, items: []value{entry}})
	group.putExtras(class.GetGroupExtras())
	w.file(PredefinedClasses).add(group)
	return nil
}

func putType(entry *value, typ *aotv1.Type, dialect aotv1.Dialect) {
	descriptor := objectValue()
	if proxy := typ.GetProxy(); proxy != nil {
		descriptor.put("proxy", stringArray(proxy.GetNames()))
	} else if lambda := typ.GetLambda(); lambda != nil {
		object := objectValue()
		object.put("declaringClass", stringValue(lambda.GetDeclaringClass()))
		if method := lambda.GetDeclaringMethod(); method != nil {
			object.put("declaringMethod", methodValue(method))
		}
		object.put("interfaces", stringArray(lambda.GetInterfaces()))
		descriptor.put("lambda", object)
	} else {
		descriptor = stringValue(typ.GetName())
	}
	entry.put(choose(dialect == unified, "type", "name"), descriptor)
}

func putAccess(entry *value, a *access, dialect aotv1.Dialect) {
	putType(entry, a.GetType(), dialect)
	for _, flag := range accessFlags {
		if flag.existsIn(dialect) {
			entry.putFlag(flag.key, *flag.of(a))
		}
	}
	putMembers(entry, "fields", a.GetFields(), fieldValue)
	putMembers(entry, "methods", a.GetMethods(), methodValue)
	if dialect == legacy {
		putMembers(entry, "queriedMethods", a.GetQueriedMethods(), methodValue)
	}
}

func putMembers[T any](entry *value, key string, members []T, toValue func(T) value) {
	if len(members) == 0 {
		return
	}
	array := value{typ: jsonArray, items: make([]value, len(members))}
	for i, member := range members {
		array.items[i] = toValue(member)
	}
	entry.put(key, array)
}

func methodValue(method *aotv1.Method) value {
	object := objectValue()
	object.put("name", stringValue(method.GetName()))
	if parameters := method.GetParameterTypes(); parameters != nil {
		object.put("parameterTypes", stringArray(parameters.GetNames()))
	}
	object.putExtras(method.GetExtras())
	return object
}

func fieldValue(field *aotv1.Field) value {
	object := objectValue()
	object.put("name", stringValue(field.GetName()))
	object.putFlag("allowWrite", field.AllowWrite)
	object.putFlag("allowUnsafeAccess", field.AllowUnsafeAccess)
	object.putExtras(field.GetExtras())
	return object
}
