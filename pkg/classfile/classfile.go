// Package classfile reads Java class files: their declarations, and on request their code.
//
// Classes are named by their binary names, such as "java.util.Map$Entry".
package classfile

import "slices"

// Flags are the access flags of a class or a member.
type Flags uint16

// The flags of the Java Virtual Machine Specification, sections 4.1, 4.5 and 4.6.
const (
	Public         Flags = 0x0001
	Private        Flags = 0x0002
	Protected      Flags = 0x0004
	Static         Flags = 0x0008
	Final          Flags = 0x0010
	Bridge         Flags = 0x0040 // On a method.
	Transient      Flags = 0x0080 // On a field.
	Native         Flags = 0x0100
	Interface      Flags = 0x0200
	Abstract       Flags = 0x0400
	Synthetic      Flags = 0x1000
	AnnotationType Flags = 0x2000
	Enum           Flags = 0x4000
	Module         Flags = 0x8000
)

// Has reports whether all of flags are set.
func (f Flags) Has(flags Flags) bool { return f&flags == flags }

// Class is a class, an interface or a module descriptor.
type Class struct {
	// Major is 44 more than the Java release that the class needs.
	Major, Minor int
	Flags        Flags
	Name         string
	// Super is empty for java.lang.Object and for a module.
	Super      string
	Interfaces []string
	// Signature is empty unless the class or its super types are generic. See [Class.Generics].
	Signature string
	Fields    []Member
	Methods   []Member
	// Components are those of a record. They have no flags.
	Components          []Member
	PermittedSubclasses []string
	// Nested are the classes that are declared as members of this one.
	Nested      []string
	Annotations Annotations
	// InvisibleAnnotations are those with CLASS retention.
	InvisibleAnnotations Annotations
	// SourceFile is a name without a directory, or empty if the compiler did not record it.
	SourceFile string
	// Strings are the string constants that the class's code and fields use.
	Strings []string
	// Calls are the methods that the class's code calls or takes handles of, one for each overload.
	Calls []MethodRef

	pool       pool
	bootstraps []bootstrap
}

// DropCode keeps only the declarations, so that the file's bytes can be freed.
func (c *Class) DropCode() {
	c.Strings, c.Calls, c.pool, c.bootstraps = nil, nil, pool{}, nil
	for i := range c.Methods {
		c.Methods[i].Code = nil
	}
}

// MethodRef names a method, by the class through which code refers to it.
type MethodRef struct{ Class, Name string }

// Member is a field, a method or a record component.
type Member struct {
	Flags      Flags
	Name       string
	Descriptor string
	// Signature is empty unless the member's type is generic. See [Member.Type] and [Member.MethodType].
	Signature string
	// Exceptions are in a method's throws clause.
	Exceptions  []string
	Annotations Annotations
	// InvisibleAnnotations are those with CLASS retention.
	InvisibleAnnotations Annotations
	// Constant is the value of a constant field: an int32, int64, float32, float64 or string.
	Constant any
	// Code is a method's Code attribute, for [Class.Decode]. It shares memory with the input of [Parse].
	Code []byte
}

// Annotations are the annotations of a class or a member: unless said otherwise, those that are
// visible at run time.
type Annotations []Annotation

// Find returns the annotation of the named type.
func (as Annotations) Find(name string) (Annotation, bool) {
	if i := slices.IndexFunc(as, func(a Annotation) bool { return a.Type == name }); i >= 0 {
		return as[i], true
	}
	return Annotation{}, false
}

// Annotation is one use of an annotation type.
type Annotation struct {
	Type string
	// Values holds the elements that the use states; defaults are not in the class file. A value is
	// a bool, an int32 (also for byte, char and short), int64, float32, float64, string, [EnumValue],
	// [Type] (a class literal) or [Annotation], or an []any of one of those.
	Values map[string]any
}

// EnumValue is an enum constant in an annotation.
type EnumValue struct{ Type, Name string }

// Values returns the values of an element that have type T, whether the element is an array or not.
func Values[T any](a Annotation, element string) []T {
	items, isArray := a.Values[element].([]any)
	if !isArray {
		items = []any{a.Values[element]}
	}
	var values []T
	for _, item := range items {
		if value, ok := item.(T); ok {
			values = append(values, value)
		}
	}
	return values
}
