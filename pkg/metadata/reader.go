package metadata

import (
	"fmt"
	"slices"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// reader turns the JSON of one file into hints. Its methods take nil for an absent value, and
// return zero values after a fault.
type reader struct {
	source
	kind  Kind
	hints []*aotv1.Hint
}

func (r *reader) dialect() aotv1.Dialect {
	if r.kind == Unified {
		return unified
	}
	return legacy
}

func (r *reader) fail(v *value, message, fix string) {
	r.failAt(int(v.offset), "invalid-metadata", message, fix)
}

// is reports whether v is present and of that type. Another type is a fault.
func (r *reader) is(v *value, typ jsonType) bool {
	if v == nil || v.typ == typ {
		return v != nil
	}
	subject, found := "this item", v.typ.String()
	if v.key != "" {
		subject = fmt.Sprintf("%q", v.key)
	}
	if v.typ == jsonBool {
		found = v.text
	}
	r.fail(v, fmt.Sprintf("%s must be %s, not %s", subject, typ, found), "")
	return false
}

// take returns an object's member, or nil, and marks its key as understood.
func (r *reader) take(object *value, key string) *value {
	if !r.is(object, jsonObject) {
		return nil
	}
	var last *value
	for i := range object.items {
		if object.items[i].key == key {
			last = &object.items[i]
			last.taken = true
		}
	}
	return last
}

// takeNullable is take for the keys where GraalVM reads null as absent.
func (r *reader) takeNullable(object *value, key string) *value {
	if member := r.take(object, key); member != nil && member.typ != jsonNull {
		return member
	}
	return nil
}

func (r *reader) require(object *value, key string) *value {
	member := r.take(object, key)
	if member != nil || object == nil {
		return member
	}
	fix := ""
	if key == "name" && object.get("type") != nil && r.kind != Unified {
		fix = fmt.Sprintf(`write "name": "type" belongs in %s`, Unified)
	} else if key == "type" && object.get("name") != nil && r.kind == Unified {
		fix = `write "type": "name" belongs in the legacy files`
	}
	r.fail(object, fmt.Sprintf("this object needs the key %q", key), fix)
	return nil
}

func (r *reader) string(v *value) string {
	if !r.is(v, jsonString) {
		return ""
	}
	return v.text
}

func (r *reader) flag(v *value) *bool {
	if !r.is(v, jsonBool) {
		return nil
	}
	return new(v.text == "true")
}

func (r *reader) each(array *value, read func(item *value)) {
	if !r.is(array, jsonArray) {
		return
	}
	for i := 0; i < len(array.items) && r.fault == nil; i++ {
		read(&array.items[i])
	}
}

func (r *reader) strings(array *value) []string {
	var texts []string
	r.each(array, func(item *value) { texts = append(texts, r.string(item)) })
	return texts
}

func (r *reader) typeList(array *value) *aotv1.TypeList {
	if array == nil {
		return nil
	}
	return &aotv1.TypeList{Names: r.strings(array)}
}

func untaken(object *value) []value {
	if object == nil || object.typ != jsonObject || !slices.ContainsFunc(object.items, func(v value) bool { return !v.taken }) {
		return nil
	}
	return slices.DeleteFunc(lastByKey(object.items), func(v value) bool { return v.taken })
}

func extras(object *value) []*aotv1.Extra {
	var all []*aotv1.Extra
	for _, member := range untaken(object) {
		all = append(all, &aotv1.Extra{Key: member.key, Json: member.canonical()})
	}
	return all
}

// add completes hint with its entry's condition and with every key that was not taken.
func (r *reader) add(entry *value, hint *aotv1.Hint) {
	if condition := r.takeNullable(entry, "condition"); r.is(condition, jsonObject) {
		hint.Condition = r.condition(condition)
		hint.ConditionExtras = extras(condition)
	}
	hint.Extras = extras(entry)
	r.addBare(hint)
}

func (r *reader) addBare(hint *aotv1.Hint) {
	hint.Dialect = r.dialect()
	r.hints = append(r.hints, hint)
}

// ConditionKey returns the JSON key of a condition in that dialect.
func ConditionKey(dialect aotv1.Dialect) string {
	if dialect == unified {
		return "typeReached"
	}
	return "typeReachable"
}

func (r *reader) condition(condition *value) string {
	key := ConditionKey(r.dialect())
	for _, other := range []string{ConditionKey(legacy), ConditionKey(unified)} {
		if wrong := condition.get(other); wrong != nil && other != key {
			r.fail(wrong, fmt.Sprintf("%s does not allow %q", r.kind, other), fmt.Sprintf("write %q", key))
		}
	}
	name := condition.get(key)
	if name == nil || isUnknownType(name) || name.typ == jsonString && name.text == "" {
		return "" // Left untaken, it is written back as it came.
	}
	return r.string(r.take(condition, key))
}

func (r *reader) addVerbatim(v *value, element bool, path ...string) {
	verbatim := &aotv1.Verbatim{File: string(r.kind), Path: path, Json: v.canonical(), Element: element}
	r.addBare(&aotv1.Hint{Kind: &aotv1.Hint_Verbatim{Verbatim: verbatim}})
}

// addUntaken keeps the unknown keys of an object that is not an entry. Arrays are kept by the
// element, so that those of several files can be joined.
func (r *reader) addUntaken(object *value, path ...string) {
	for _, member := range untaken(object) {
		memberPath := append(slices.Clone(path), member.key)
		if member.typ == jsonArray && len(member.items) > 0 {
			r.each(&member, func(item *value) { r.addVerbatim(item, true, memberPath...) })
		} else {
			r.addVerbatim(&member, isRemark(memberPath), memberPath...)
		}
	}
}

// isRemark holds for the top-level keys that are meant for people.
func isRemark(path []string) bool {
	return len(path) == 1 && (path[0] == "comment" || path[0] == "reason")
}
