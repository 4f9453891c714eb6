package classfile

import (
	"cmp"
	"fmt"
	"strings"
)

// Type is a Java type as a descriptor or a generic signature gives it.
type Type struct {
	// Name is a binary name, a keyword such as "int" or "void", or the name of a type variable.
	// For an array it names the innermost element.
	Name       string
	Kind       Kind
	Dimensions int
	// Arguments are the type arguments, those of enclosing classes first.
	Arguments []Type
	// Wildcard is '+' for "? extends", '-' for "? super", '*' for a bare "?", and otherwise 0.
	// The rest of the Type is the bound, which for a bare "?" is java.lang.Object.
	Wildcard byte
}

// Kind says what the name of a [Type] is.
type Kind int

// The kinds of name.
const (
	ClassKind Kind = iota
	PrimitiveKind
	VariableKind
)

// String returns the name with "[]" for each dimension, and no type arguments.
func (t Type) String() string { return t.Name + strings.Repeat("[]", t.Dimensions) }

// TypeParameter declares a type variable.
type TypeParameter struct {
	Name   string
	Bounds []Type
}

// MethodType is the type of a method.
type MethodType struct {
	TypeParameters []TypeParameter
	Parameters     []Type
	Result         Type
	Throws         []Type
}

// Generics are the type parameters of a class, and its super types with their type arguments.
type Generics struct {
	TypeParameters []TypeParameter
	// Supers holds the superclass, if there is one, and then the interfaces.
	Supers []Type
}

// Type returns the generic type of a field or a record component.
func (m Member) Type() (Type, error) { return ParseType(cmp.Or(m.Signature, m.Descriptor)) }

// MethodType returns the generic type of a method. For the erased one, give [Member.Descriptor]
// to [ParseMethodType].
func (m Member) MethodType() (MethodType, error) {
	t, err := ParseMethodType(cmp.Or(m.Signature, m.Descriptor))
	if t.Throws == nil { // A signature lists exceptions only if one of them is generic.
		t.Throws = classTypes(m.Exceptions)
	}
	return t, err
}

// Generics returns the class's type parameters and super types.
func (c *Class) Generics() (Generics, error) {
	if c.Signature == "" {
		names := c.Interfaces
		if c.Super != "" {
			names = append([]string{c.Super}, names...)
		}
		return Generics{Supers: classTypes(names)}, nil
	}
	s := &scanner{rest: c.Signature}
	g := Generics{TypeParameters: s.typeParameters()}
	for s.rest != "" {
		g.Supers = append(g.Supers, s.javaType(0))
	}
	return g, s.finish(c.Signature)
}

func classTypes(names []string) []Type {
	var types []Type
	for _, name := range names {
		types = append(types, Type{Name: name})
	}
	return types
}

// ParseType reads a field's descriptor or signature, such as "[I" or "Ljava/util/List<TT;>;".
func ParseType(signature string) (Type, error) {
	s := &scanner{rest: signature}
	t := s.javaType(0)
	return t, s.finish(signature)
}

// ParseMethodType reads a method's descriptor or signature, such as "(IJ)V".
func ParseMethodType(signature string) (MethodType, error) {
	s := &scanner{rest: signature}
	t := MethodType{TypeParameters: s.typeParameters()}
	s.expect('(')
	for s.before(')') {
		t.Parameters = append(t.Parameters, s.javaType(0))
	}
	t.Result = s.javaType(0)
	for s.accept('^') {
		t.Throws = append(t.Throws, s.javaType(0))
	}
	return t, s.finish(signature)
}

// scanner drops the rest of its input at the first error, which ends every loop.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) fail() { s.rest, s.failed = "", true }

func (s *scanner) finish(signature string) error {
	if s.failed || s.rest != "" {
		return fmt.Errorf("%w: %.200q is not a signature, or nests more than %d deep", ErrMalformed, signature, MaxNesting)
	}
	return nil
}

func (s *scanner) accept(c byte) bool {
	found := s.rest != "" && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.fail()
	}
}

// before reports whether a list goes on. If not, it takes the character that closes it.
func (s *scanner) before(closing byte) bool {
	if s.rest == "" {
		s.fail()
	}
	return !s.failed && !s.accept(closing)
}

func (s *scanner) name(delimiters string) string {
	end := strings.IndexAny(s.rest, delimiters)
	if end <= 0 {
		s.fail()
		return ""
	}
	name := s.rest[:end]
	s.rest = s.rest[end:]
	return name
}

func (s *scanner) typeParameters() []TypeParameter {
	if !s.accept('<') {
		return nil
	}
	var parameters []TypeParameter
	for s.before('>') {
		p := TypeParameter{Name: s.name(":")}
		for s.accept(':') {
			if !strings.HasPrefix(s.rest, ":") { // The class bound is empty before an interface bound.
				p.Bounds = append(p.Bounds, s.javaType(0))
			}
		}
		parameters = append(parameters, p)
	}
	return parameters
}

var primitives = map[byte]string{
	'B': "byte", 'C': "char", 'D': "double", 'F': "float", 'I': "int", 'J': "long", 'S': "short", 'V': "void", 'Z': "boolean",
}

// IsPrimitive reports whether name is that of a primitive type, such as "int". "void" is none.
func IsPrimitive(name string) bool {
	switch name {
	case "boolean", "byte", "char", "double", "float", "int", "long", "short":
		return true
	}
	return false
}

func (s *scanner) javaType(depth int) Type {
	var t Type
	for s.accept('[') {
		t.Dimensions++
	}
	switch {
	case s.rest == "" || depth > MaxNesting:
		s.fail()
	case s.accept('T'):
		t.Name, t.Kind = s.name(";"), VariableKind
		s.expect(';')
	case s.accept('L'):
		var nested []string
		for more := true; more; more = s.accept('.') {
			nested = append(nested, s.name("<.;"))
			t.Arguments = append(t.Arguments, s.typeArguments(depth+1)...)
		}
		t.Name = strings.ReplaceAll(strings.Join(nested, "$"), "/", ".")
		s.expect(';')
	case primitives[s.rest[0]] != "":
		t.Name, t.Kind, s.rest = primitives[s.rest[0]], PrimitiveKind, s.rest[1:]
	default:
		s.fail()
	}
	return t
}

func (s *scanner) typeArguments(depth int) []Type {
	if !s.accept('<') {
		return nil
	}
	var arguments []Type
	for s.before('>') {
		argument, wildcard := Type{Name: "java.lang.Object"}, s.rest[0]
		if !s.accept('*') {
			if !s.accept('+') && !s.accept('-') {
				wildcard = 0
			}
			argument = s.javaType(depth)
		}
		argument.Wildcard = wildcard
		arguments = append(arguments, argument)
	}
	return arguments
}
