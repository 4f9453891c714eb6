package metadata

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Union returns the canonical form of hints: sorted, with one spelling of each type, and with
// the hints of one identity joined, members and origins included. Hints of different dialects or
// conditions are never joined. The result does not depend on the order of hints or on repeats.
// It leaves hints unchanged, but shares parts with them.
func Union(hints ...*aotv1.Hint) []*aotv1.Hint {
	copies := make([]*aotv1.Hint, len(hints))
	for i, hint := range hints {
		copies[i] = copyHint(hint)
	}
	return Unite(copies)
}

// Unite is [Union] in half the memory: it builds its result out of hints, which the caller must not
// use again. No two of them may share a body or a member, and those from [Parse] do not.
func Unite(hints []*aotv1.Hint) []*aotv1.Hint {
	type keyed struct {
		key  string
		hint *aotv1.Hint
	}
	sorted := make([]keyed, len(hints))
	var id identity
	for i, hint := range hints {
		normalize(hint)
		id = id[:0]
		id.hint(hint)
		sorted[i] = keyed{string(id), hint}
	}
	var group []*aotv1.Hint
	sorted = joinMembers(sorted, func(a, b keyed) int { return strings.Compare(a.key, b.key) }, func(same []keyed) {
		group = group[:0]
		for _, one := range same {
			group = append(group, one.hint)
		}
		join(group)
	})
	united := make([]*aotv1.Hint, len(sorted))
	for i, first := range sorted {
		united[i] = first.hint
	}
	return united
}

// copyHint copies all that Unite changes.
func copyHint(hint *aotv1.Hint) *aotv1.Hint {
	copied := &aotv1.Hint{Kind: hint.GetKind()}
	if a := Access(hint); a != nil {
		copied = accessHint(copyAccess(a), hint.GetJni() != nil)
	} else if s := hint.GetSerialization(); s != nil {
		copied = serializationHint(proto.CloneOf(s))
	}
	copied.Dialect, copied.Condition, copied.Origins = hint.GetDialect(), hint.GetCondition(), hint.GetOrigins()
	copied.Extras, copied.ConditionExtras = hint.GetExtras(), hint.GetConditionExtras()
	return copied
}

func copyAccess(a *access) *access {
	copied := &access{Type: a.GetType(), Methods: cloneEach(a.GetMethods()), QueriedMethods: cloneEach(a.GetQueriedMethods()), Fields: cloneEach(a.GetFields())}
	for _, flag := range accessFlags {
		*flag.of(copied) = *flag.of(a)
	}
	return copied
}

func cloneEach[M proto.Message](members []M) (clones []M) {
	for _, member := range members {
		clones = append(clones, proto.CloneOf(member))
	}
	return clones
}

// normalize gives hint one spelling, and its members their origins.
func normalize(hint *aotv1.Hint) {
	hint.Dialect, hint.Condition = dialectOf(hint), TypeName(hint.GetCondition())
	if hint.Condition == "java.lang.Object" {
		hint.Condition = ""
	}
	if s := hint.GetSerialization(); s != nil {
		s.Type = normalizeType(s.GetType())
	}
	a := Access(hint)
	if a == nil {
		return
	}
	a.Type = normalizeType(a.GetType())
	for _, methods := range [][]*aotv1.Method{a.Methods, a.QueriedMethods} {
		for _, method := range methods {
			if slices.ContainsFunc(method.GetParameterTypes().GetNames(), func(name string) bool { return strings.HasPrefix(name, "[") }) {
				method.ParameterTypes = mapNames(method.GetParameterTypes(), TypeName)
			}
			method.Origins = ownOr(method.GetOrigins(), hint.GetOrigins())
		}
	}
	for _, field := range a.Fields {
		field.Origins = ownOr(field.GetOrigins(), hint.GetOrigins())
	}
}

func mapNames(list *aotv1.TypeList, rename func(string) string) *aotv1.TypeList {
	mapped := &aotv1.TypeList{}
	for _, name := range list.GetNames() {
		mapped.Names = append(mapped.Names, rename(name))
	}
	return mapped
}

func normalizeType(typ *aotv1.Type) *aotv1.Type {
	if name := TypeName(typ.GetName()); typ == nil || name != typ.GetName() {
		return &aotv1.Type{Name: name}
	}
	return typ
}

func ownOr(own, inherited []uint32) []uint32 {
	if len(own) > 0 {
		return own
	}
	return inherited
}

// join makes the first of group stand for all.
func join(group []*aotv1.Hint) {
	joined := group[0]
	origins := joinOrigins(group)
	joined.Origins = origins
	a := Access(joined)
	if a == nil {
		return
	}
	for _, hint := range group[1:] {
		other := Access(hint)
		a.Methods = append(a.Methods, other.Methods...)
		a.QueriedMethods = append(a.QueriedMethods, other.QueriedMethods...)
		a.Fields = append(a.Fields, other.Fields...)
		for _, flag := range accessFlags {
			*flag.of(a) = joinFlags(*flag.of(a), *flag.of(other))
		}
	}
	joinMethods := func(same []*aotv1.Method) { same[0].Origins = unlessEqual(joinOrigins(same), origins) }
	a.Methods = joinMembers(a.Methods, compareMethods, joinMethods)
	a.QueriedMethods = joinMembers(a.QueriedMethods, compareMethods, joinMethods)
	a.Fields = joinMembers(a.Fields, compareFields, func(same []*aotv1.Field) {
		same[0].Origins = unlessEqual(joinOrigins(same), origins)
		for _, other := range same[1:] {
			same[0].AllowWrite = joinFlags(same[0].AllowWrite, other.AllowWrite)
			same[0].AllowUnsafeAccess = joinFlags(same[0].AllowUnsafeAccess, other.AllowUnsafeAccess)
		}
	})
}

// joinFlags ranks true over absent over false: some builder options make absent mean true.
func joinFlags(a, b *bool) *bool {
	if a != nil && *a || b != nil && !*b {
		return a
	}
	return b
}

func joinOrigins[T interface{ GetOrigins() []uint32 }](items []T) []uint32 {
	if first := items[0].GetOrigins(); len(items) == 1 && len(first) == 1 {
		return slices.Clip(first)
	}
	var origins []uint32
	for _, item := range items {
		origins = append(origins, item.GetOrigins()...)
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

func unlessEqual(own, inherited []uint32) []uint32 {
	if slices.Equal(own, inherited) {
		return nil
	}
	return own
}

// joinMembers sorts members and keeps the first of each run of equals, after merge has seen the run.
func joinMembers[T any](members []T, compare func(a, b T) int, merge func(same []T)) []T {
	slices.SortFunc(members, compare)
	joined := members[:0]
	for len(members) > 0 {
		end := 1
		for end < len(members) && compare(members[0], members[end]) == 0 {
			end++
		}
		merge(members[:end])
		joined, members = append(joined, members[0]), members[end:]
	}
	return joined
}

func compareMethods(a, b *aotv1.Method) int {
	if order := strings.Compare(a.GetName(), b.GetName()); order != 0 {
		return order
	}
	if (a.GetParameterTypes() == nil) != (b.GetParameterTypes() == nil) {
		if a.GetParameterTypes() == nil {
			return -1
		}
		return 1
	}
	return cmp.Or(slices.Compare(a.GetParameterTypes().GetNames(), b.GetParameterTypes().GetNames()), compareExtras(a.GetExtras(), b.GetExtras()))
}

func compareFields(a, b *aotv1.Field) int {
	return cmp.Or(strings.Compare(a.GetName(), b.GetName()), compareExtras(a.GetExtras(), b.GetExtras()))
}

func compareExtras(a, b []*aotv1.Extra) int {
	return slices.CompareFunc(a, b, func(a, b *aotv1.Extra) int {
		return cmp.Or(strings.Compare(a.GetKey(), b.GetKey()), strings.Compare(a.GetJson(), b.GetJson()))
	})
}

// identity is a key that two hints share only if they may be joined. Keys sort by sort and subject.
type identity []byte

func (id *identity) hint(hint *aotv1.Hint) {
	id.texts(Describe(hint))
	id.texts(strconv.Itoa(int(hint.GetDialect())), hint.GetCondition())
	id.extras(hint.GetExtras())
	id.extras(hint.GetConditionExtras())
	switch kind := hint.GetKind().(type) {
	case *aotv1.Hint_Reflection, *aotv1.Hint_Jni:
		id.typ(Access(hint).GetType())
		// The flag opens only its own entry's members to JNI.
		id.flag(Access(hint).GetJniAccessible())
	case *aotv1.Hint_Glob:
		id.texts(kind.Glob.GetModule())
	case *aotv1.Hint_Bundle:
		id.list(kind.Bundle.GetLocales() != nil, kind.Bundle.GetLocales().GetTags())
		id.typeList(kind.Bundle.GetClassNames())
	case *aotv1.Hint_Proxy:
		id.typeList(kind.Proxy)
	case *aotv1.Hint_Serialization:
		id.typ(kind.Serialization.GetType())
		id.flag(kind.Serialization.GetLambdaCapturing())
		id.texts(kind.Serialization.GetCustomTargetConstructorClass())
	case *aotv1.Hint_PredefinedClass:
		class := kind.PredefinedClass
		id.texts(class.GetHash(), class.GetNameInfo(), string(class.GetData()))
		id.extras(class.GetGroupExtras())
	case *aotv1.Hint_Verbatim:
		id.texts(kind.Verbatim.GetFile())
		id.list(kind.Verbatim.GetElement(), kind.Verbatim.GetPath())
	}
}

func (id *identity) typ(typ *aotv1.Type) {
	id.typeList(typ.GetProxy())
	lambda := typ.GetLambda()
	if id.list(lambda != nil, lambda.GetInterfaces()); lambda != nil {
		id.texts(lambda.GetDeclaringClass(), lambda.GetDeclaringMethod().GetName())
		id.typeList(lambda.GetDeclaringMethod().GetParameterTypes())
		id.extras(lambda.GetDeclaringMethod().GetExtras())
	}
}

// texts ends each text with a zero byte and its length, so that no content can pass for a boundary.
func (id *identity) texts(texts ...string) {
	for _, text := range texts {
		*id = append(strconv.AppendInt(append(append(*id, text...), 0), int64(len(text)), 10), 0)
	}
}

func (id *identity) flag(set bool) { *id = strconv.AppendBool(*id, set) }

func (id *identity) list(present bool, texts []string) {
	id.flag(present)
	id.texts(texts...)
	*id = append(*id, 1)
}

func (id *identity) typeList(list *aotv1.TypeList) { id.list(list != nil, list.GetNames()) }

func (id *identity) extras(extras []*aotv1.Extra) {
	for _, extra := range extras {
		id.texts(extra.GetKey(), extra.GetJson())
	}
	*id = append(*id, 1)
}
