package hints

import aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"

const legacy = aotv1.Dialect_DIALECT_LEGACY

func lookupOnly(name string) *aotv1.TypeAccess {
	return &aotv1.TypeAccess{Type: &aotv1.Type{Name: name}}
}

func declaredMembers(name string) *aotv1.TypeAccess {
	access := lookupOnly(name)
	access.AllDeclaredConstructors, access.AllDeclaredMethods, access.AllDeclaredFields = new(true), new(true), new(true)
	access.AllPublicConstructors, access.AllPublicFields = new(true), new(true)
	return access
}

// allMembers also opens the public methods that the type inherits.
func allMembers(name string) *aotv1.TypeAccess {
	access := declaredMembers(name)
	access.AllPublicMethods = new(true)
	return access
}

// withAllQueries lets the getters of java.lang.Class answer. Some of these flags crash the builder
// in a JNI hint.
func withAllQueries(access *aotv1.TypeAccess) *aotv1.TypeAccess {
	access.QueryAllPublicMethods, access.AllDeclaredClasses, access.AllPublicClasses = new(true), new(true), new(true)
	access.AllRecordComponents, access.AllPermittedSubclasses = new(true), new(true)
	return access
}

func reflectionHint(access *aotv1.TypeAccess) *aotv1.Hint {
	return &aotv1.Hint{Dialect: legacy, Kind: &aotv1.Hint_Reflection{Reflection: access}}
}

func serializationHint(name string, forLambdas bool) *aotv1.Hint {
	serialization := &aotv1.Serialization{Type: &aotv1.Type{Name: name}, LambdaCapturing: forLambdas}
	return &aotv1.Hint{Dialect: legacy, Kind: &aotv1.Hint_Serialization{Serialization: serialization}}
}

func globHint(glob string) *aotv1.Hint {
	return &aotv1.Hint{Dialect: legacy, Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: glob}}}
}

func patternHint(regex string) *aotv1.Hint {
	return &aotv1.Hint{Dialect: legacy, Kind: &aotv1.Hint_Pattern{Pattern: &aotv1.Pattern{Regex: regex}}}
}

func bundleHint(name string) *aotv1.Hint {
	return &aotv1.Hint{Dialect: legacy, Kind: &aotv1.Hint_Bundle{Bundle: &aotv1.Bundle{Name: name}}}
}
