package metadata

import (
	"cmp"
	"slices"
	"strings"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

type access = aotv1.TypeAccess

type accessFlag struct {
	key string
	// only is the one dialect that has the flag, or zero for both.
	only aotv1.Dialect
	// crashesJNI holds if the builder fails on the flag in jni-config.json.
	crashesJNI bool
	of         func(*access) **bool
}

func (f accessFlag) existsIn(dialect aotv1.Dialect) bool { return f.only == 0 || f.only == dialect }

func (f accessFlag) isTrue(a *access) bool { return *f.of(a) != nil && **f.of(a) }

var accessFlags = []accessFlag{
	{"allDeclaredConstructors", 0, false, func(a *access) **bool { return &a.AllDeclaredConstructors }},
	{"allPublicConstructors", 0, false, func(a *access) **bool { return &a.AllPublicConstructors }},
	{"allDeclaredMethods", 0, false, func(a *access) **bool { return &a.AllDeclaredMethods }},
	{"allPublicMethods", 0, false, func(a *access) **bool { return &a.AllPublicMethods }},
	{"allDeclaredFields", 0, false, func(a *access) **bool { return &a.AllDeclaredFields }},
	{"allPublicFields", 0, false, func(a *access) **bool { return &a.AllPublicFields }},
	{"unsafeAllocated", 0, false, func(a *access) **bool { return &a.UnsafeAllocated }},
	{"serializable", unified, false, func(a *access) **bool { return &a.Serializable }},
	{"jniAccessible", unified, false, func(a *access) **bool { return &a.JniAccessible }},
	{"queryAllDeclaredConstructors", legacy, false, func(a *access) **bool { return &a.QueryAllDeclaredConstructors }},
	{"queryAllPublicConstructors", legacy, false, func(a *access) **bool { return &a.QueryAllPublicConstructors }},
	{"queryAllDeclaredMethods", legacy, false, func(a *access) **bool { return &a.QueryAllDeclaredMethods }},
	{"queryAllPublicMethods", legacy, false, func(a *access) **bool { return &a.QueryAllPublicMethods }},
	{"allDeclaredClasses", legacy, false, func(a *access) **bool { return &a.AllDeclaredClasses }},
	{"allPublicClasses", legacy, false, func(a *access) **bool { return &a.AllPublicClasses }},
	{"allRecordComponents", legacy, true, func(a *access) **bool { return &a.AllRecordComponents }},
	{"allPermittedSubclasses", legacy, true, func(a *access) **bool { return &a.AllPermittedSubclasses }},
	{"allNestMembers", legacy, true, func(a *access) **bool { return &a.AllNestMembers }},
	{"allSigners", legacy, true, func(a *access) **bool { return &a.AllSigners }},
}

// Flags returns the JSON keys of the flags that are true.
func Flags(a *aotv1.TypeAccess) []string {
	var keys []string
	for _, flag := range accessFlags {
		if a != nil && flag.isTrue(a) {
			keys = append(keys, flag.key)
		}
	}
	return keys
}

// Access returns the body of a reflection or JNI hint, and nil for other hints.
func Access(hint *aotv1.Hint) *aotv1.TypeAccess { return cmp.Or(hint.GetReflection(), hint.GetJni()) }

func accessHint(a *access, jni bool) *aotv1.Hint {
	if jni {
		return &aotv1.Hint{Kind: &aotv1.Hint_Jni{Jni: a}}
	}
	return &aotv1.Hint{Kind: &aotv1.Hint_Reflection{Reflection: a}}
}

func patternHint(regex string, exclude bool) *aotv1.Hint {
	return &aotv1.Hint{Kind: &aotv1.Hint_Pattern{Pattern: &aotv1.Pattern{Regex: regex, Exclude: exclude}}}
}

func proxyHint(interfaces *aotv1.TypeList) *aotv1.Hint {
	return &aotv1.Hint{Kind: &aotv1.Hint_Proxy{Proxy: interfaces}}
}

func serializationHint(s *aotv1.Serialization) *aotv1.Hint {
	return &aotv1.Hint{Kind: &aotv1.Hint_Serialization{Serialization: s}}
}

// needs reports whether hint has a part that exists only in that dialect.
func needs(hint *aotv1.Hint, dialect aotv1.Dialect) bool {
	if a := Access(hint); a != nil {
		if slices.ContainsFunc(accessFlags, func(f accessFlag) bool { return f.only == dialect && f.isTrue(a) }) {
			return true
		}
		if dialect == legacy {
			return len(a.GetQueriedMethods()) > 0
		}
		return !isNamed(a.GetType())
	}
	if verbatim := hint.GetVerbatim(); verbatim != nil {
		return (Kind(verbatim.GetFile()) == Unified) == (dialect == unified)
	}
	s := hint.GetSerialization()
	if dialect == unified {
		return s.GetType().GetLambda() != nil
	}
	return hint.GetPattern() != nil || hint.GetProxy() != nil || hint.GetPredefinedClass() != nil || s.GetLambdaCapturing() || s.GetDeny()
}

func dialectOf(hint *aotv1.Hint) aotv1.Dialect {
	if hint.GetDialect() != aotv1.Dialect_DIALECT_UNSPECIFIED {
		return hint.GetDialect()
	}
	if needs(hint, legacy) && !needs(hint, unified) {
		return legacy
	}
	return unified
}

func isNamed(typ *aotv1.Type) bool { return typ.GetProxy() == nil && typ.GetLambda() == nil }

// Describe returns what sort of hint this is, such as "reflection", and what it is about.
func Describe(hint *aotv1.Hint) (sort, subject string) {
	switch kind := hint.GetKind().(type) {
	case *aotv1.Hint_Reflection:
		return "reflection", describeType(kind.Reflection.GetType())
	case *aotv1.Hint_Jni:
		return "jni", describeType(kind.Jni.GetType())
	case *aotv1.Hint_Glob:
		if module := kind.Glob.GetModule(); module != "" {
			return "resource", module + ":" + kind.Glob.GetGlob()
		}
		return "resource", kind.Glob.GetGlob()
	case *aotv1.Hint_Pattern:
		if kind.Pattern.GetExclude() {
			return "resource-exclude", kind.Pattern.GetRegex()
		}
		return "resource-pattern", kind.Pattern.GetRegex()
	case *aotv1.Hint_Bundle:
		return "bundle", kind.Bundle.GetName()
	case *aotv1.Hint_Proxy:
		return "proxy", strings.Join(kind.Proxy.GetNames(), ", ")
	case *aotv1.Hint_Serialization:
		sort, subject = "serialization", describeType(kind.Serialization.GetType())
		if kind.Serialization.GetDeny() {
			sort = "serialization-deny"
		}
		if kind.Serialization.GetLambdaCapturing() {
			subject = "lambdas in " + subject
		}
		return sort, subject
	case *aotv1.Hint_PredefinedClass:
		return "predefined-class", cmp.Or(kind.PredefinedClass.GetNameInfo(), kind.PredefinedClass.GetHash())
	case *aotv1.Hint_Verbatim:
		sort, path := "verbatim", kind.Verbatim.GetPath()
		if len(path) > 0 && path[0] == "foreign" {
			sort = "foreign"
		}
		return sort, strings.Join(path, ".") + " " + kind.Verbatim.GetJson()
	}
	return "unknown", ""
}

func describeType(typ *aotv1.Type) string {
	if proxy := typ.GetProxy(); proxy != nil {
		return "proxy of " + strings.Join(proxy.GetNames(), ", ")
	}
	if lambda := typ.GetLambda(); lambda != nil {
		return "lambda of " + strings.Join(lambda.GetInterfaces(), ", ") + " in " + lambda.GetDeclaringClass()
	}
	return typ.GetName()
}

// TypeName spells an array type as Java source does: "[I" becomes "int[]". Other names stay.
func TypeName(name string) string {
	element := strings.TrimLeft(name, "[")
	dimensions := len(name) - len(element)
	if dimensions == 0 || element == "" {
		return name
	}
	if i := strings.Index("BCDFIJSZ", element); i >= 0 && len(element) == 1 {
		element = [...]string{"byte", "char", "double", "float", "int", "long", "short", "boolean"}[i]
	} else if len(element) > 2 && element[0] == 'L' && strings.IndexAny(element, ";[/") == len(element)-1 && strings.HasSuffix(element, ";") {
		element = element[1 : len(element)-1]
	} else {
		return name
	}
	return element + strings.Repeat("[]", dimensions)
}
