// Package access says whether a native executable would allow a dynamic access, and words the hints
// that would make it.
//
// It follows GraalVM 25 in its default mode, and GraalVM 21 where that differs. It knows nothing of
// call sites, so it is for the caller to leave out what the builder folds into a constant.
package access

import (
	"cmp"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// Kind is a sort of access. Its value is stable across releases.
type Kind string

// The kinds, each with the fields of [Access] that it uses besides Class.
const (
	// Class is a lookup by name, as by Class.forName.
	Class Kind = "class"
	// Constructor, Method and Field look a member up, by Name and Parameters, and may Use it.
	Constructor Kind = "constructor"
	Method      Kind = "method"
	Field       Kind = "field"
	// Constructors, Methods, Fields and NestedClasses list what a class declares or, with Public,
	// what is public in it. The executable leaves out in silence what is not registered.
	Constructors  Kind = "constructors"
	Methods       Kind = "methods"
	Fields        Kind = "fields"
	NestedClasses Kind = "nested-classes"
	// RecordComponents is Class.getRecordComponents.
	RecordComponents Kind = "record-components"
	// Allocation creates an object without a constructor, as by Unsafe.allocateInstance.
	Allocation Kind = "allocation"
	// Array creates an array of the type Class, as by Array.newInstance.
	Array Kind = "array"
	// Serialization describes a class for Java serialization, in either direction.
	Serialization Kind = "serialization"
	// LambdaSerialization writes or reads a lambda that Class declares.
	LambdaSerialization Kind = "lambda-serialization"
	// Binding is what Jackson, Gson or fastjson2 do to this one class: list its members and use them.
	Binding Kind = "data-binding"
	// Proxy creates a dynamic proxy of Interfaces. It has no Class.
	Proxy Kind = "proxy"
	// Resource opens the class path's file Name, or the directory if Name ends in a slash. It has no Class.
	Resource Kind = "resource"
	// Bundle loads the resource bundle Name for Locale. Class is set if that is no properties file.
	Bundle Kind = "bundle"
	// Charset, Locale and URLProtocol use a part of the JDK that only a builder option includes. They
	// have no Class, and the Name is canonical, such as "Shift_JIS", "de-CH" or "https".
	Charset     Kind = "charset"
	Locale      Kind = "locale"
	URLProtocol Kind = "url-protocol"
	// Definition makes a class from bytes at run time, which no hint allows.
	Definition Kind = "class-definition"
)

// Access is one thing that a program asks of its run time. Types are binary names, such as "a.B$C",
// with "[]" after arrays.
type Access struct {
	Kind Kind `json:"kind"`
	// Class declares the member or inherits it.
	Class string `json:"class,omitempty"`
	// Name is that of a method, a field, a bundle, or a resource without a leading slash.
	Name       string   `json:"name,omitempty"`
	Parameters []string `json:"parameters,omitempty"`
	// AnyParameters says that Parameters are unknown, so that any overload will do.
	AnyParameters bool `json:"anyParameters,omitempty"`
	// Use says that the member is called, read or written, and not only looked up.
	Use bool `json:"use,omitempty"`
	// Public restricts a list to public members, inherited ones included.
	Public     bool     `json:"public,omitempty"`
	Interfaces []string `json:"interfaces,omitempty"`
	// Locale is the suffix of a bundle's file, such as "de_CH". It is empty for the base bundle.
	Locale string `json:"locale,omitempty"`
}

// Subject returns what the access is about: a class, a Name, or a proxy's interfaces joined by commas.
func (a Access) Subject() string {
	switch a.Kind {
	case Proxy:
		return strings.Join(a.Interfaces, ",")
	case Resource, Bundle, Charset, Locale, URLProtocol:
		return a.Name
	default:
		return a.Class
	}
}

// String returns the access as a phrase that follows its caller, such as "calls a.B.run(int)".
func (a Access) String() string {
	switch a.Kind {
	case Class:
		return "looks up the class " + a.Class
	case Constructor:
		return a.verb("calls") + " the constructor " + a.Class + a.parameterList()
	case Method:
		return a.verb("calls") + " the method " + a.Class + "." + a.Name + a.parameterList()
	case Field:
		return a.verb("uses") + " the field " + a.Class + "." + a.Name
	case Constructors, Methods, Fields, NestedClasses, RecordComponents:
		what := strings.ReplaceAll(string(a.Kind), "-", " ")
		if a.Public {
			what = "public " + what
		}
		return "lists the " + what + " of " + a.Class
	case Allocation:
		return "creates a " + a.Class + " without a constructor"
	case Array:
		return "creates a " + a.Class + " by reflection"
	case Serialization:
		return "serializes or deserializes " + a.Class
	case LambdaSerialization:
		return "serializes or deserializes a lambda of " + a.Class
	case Binding:
		return "binds data to " + a.Class
	case Proxy:
		return "creates a proxy of " + strings.Join(a.Interfaces, ", ")
	case Resource:
		return "opens the resource " + a.Name
	case Bundle:
		return "loads the bundle " + a.bundleFile()
	case Charset, Locale, URLProtocol:
		return "uses the " + strings.Replace(string(a.Kind), "url-", "URL ", 1) + " " + a.Name
	case Definition:
		return "defines the class " + cmp.Or(a.Class, "of a lambda") + " at run time"
	}
	return string(a.Kind) + " " + a.Subject()
}

// HasHint reports whether any hint allows such an access.
func (a Access) HasHint() bool {
	return a.Kind != Definition && a.Kind != Charset && a.Kind != Locale && a.Kind != URLProtocol
}

func (a Access) verb(use string) string {
	if a.Use {
		return use
	}
	return "looks up"
}

func (a Access) parameterList() string {
	if a.AnyParameters {
		return "(...)"
	}
	return "(" + strings.Join(a.Parameters, ", ") + ")"
}

// bundleFile returns the name of the bundle with its locale, as a class is named.
func (a Access) bundleFile() string {
	if a.Locale == "" {
		return a.Name
	}
	return a.Name + "_" + a.Locale
}

// glob selects a resource, or all that is in a directory.
func (a Access) glob() string {
	if strings.HasSuffix(a.Name, "/") {
		return metadata.EscapeGlob(a.Name) + "**"
	}
	return metadata.EscapeGlob(a.Name)
}

func (a Access) bundleResource() string {
	return strings.ReplaceAll(a.bundleFile(), ".", "/") + ".properties"
}

// memberName returns the name that class files and hints give the member.
func (a Access) memberName() string {
	if a.Kind == Constructor {
		return constructorName
	}
	return a.Name
}

const constructorName = "<init>"

// Element returns the name of an array's innermost element, and any other name as it is.
func Element(class string) string { return strings.TrimRight(class, "[]") }
