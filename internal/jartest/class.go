package jartest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

// Access flags of classes and members.
const (
	Public         = 0x0001
	Private        = 0x0002
	Static         = 0x0008
	Transient      = 0x0080
	Interface      = 0x0601 // With public and abstract.
	Enum           = 0x4001 // With public.
	AnnotationType = 0x2601 // With those of an interface.
)

// Class describes a class file. Classes are named by binary names ("a.B$C");
// descriptors and signatures are written as in a class file.
type Class struct {
	Name string
	// Major defaults to 61, which is Java 17.
	Major, Minor int
	// Super defaults to java.lang.Object, and Flags to Public.
	Super       string
	Flags       uint16
	Interfaces  []string
	Signature   string
	Fields      []Member
	Methods     []Member
	Components  []Member // Makes the class a record.
	Permitted   []string
	Nested      []string
	SourceFile  string
	Annotations []Annotation
	Strings     []string
	Calls       []MethodRef
}

// MethodRef is a method that a class calls.
type MethodRef struct{ Class, Name string }

// Member is a field, a method or a record component. Flags default to Public.
type Member struct {
	Name, Descriptor, Signature string
	Flags                       uint16
	Exceptions                  []string
	Annotations                 []Annotation
	// Code is the body of a method, if it has one.
	Code []Instruction
}

// Annotation is one use of an annotation. A value is a string, bool, int, ClassValue, EnumValue or
// Annotation, or a []any of those.
type Annotation struct {
	Type   string
	Values map[string]any
	// Invisible says that it has CLASS retention.
	Invisible bool
}

// ClassValue is a class literal, by binary name.
type ClassValue string

// EnumValue is an enum constant.
type EnumValue struct{ Type, Name string }

// Bytes returns the class file.
func (c Class) Bytes() []byte {
	p := &pool{indexes: map[string]int{}}
	for _, text := range c.Strings {
		p.add(append([]byte{8}, p.utf8(text)...))
	}
	for _, call := range c.Calls {
		p.method(call.Class, call.Name, "()V")
	}
	attributes := p.commonAttributes(c.Signature, c.Annotations)
	super := cmp.Or(c.Super, "java.lang.Object")
	if c.Components != nil {
		super = "java.lang.Record"
		attributes = append(attributes, p.attribute("Record", table(c.Components, p.component)))
	}
	if c.Permitted != nil {
		attributes = append(attributes, p.attribute("PermittedSubclasses", table(c.Permitted, p.class)))
	}
	if c.Nested != nil {
		attributes = append(attributes, p.attribute("InnerClasses", table(c.Nested, func(name string) []byte {
			return slices.Concat(p.class(name), p.class(c.Name), p.utf8(strings.TrimPrefix(name, c.Name+"$")), u2(Static))
		})))
	}
	if c.SourceFile != "" {
		attributes = append(attributes, p.attribute("SourceFile", p.utf8(c.SourceFile)))
	}
	body := slices.Concat(u2(int(cmp.Or(c.Flags, Public))), p.class(c.Name), p.class(super), table(c.Interfaces, p.class),
		table(c.Fields, p.member), table(c.Methods, p.member), table(attributes, slices.Clone))
	return slices.Concat([]byte{0xCA, 0xFE, 0xBA, 0xBE}, u2(c.Minor), u2(cmp.Or(c.Major, 61)), u2(len(p.indexes)+1), p.content, body)
}

// pool is a constant pool. Its methods return the two bytes of an index, or a whole structure.
type pool struct {
	content []byte
	indexes map[string]int
}

func (p *pool) add(constant []byte) []byte {
	if p.indexes[string(constant)] == 0 {
		p.indexes[string(constant)] = len(p.indexes) + 1
		p.content = append(p.content, constant...)
	}
	return u2(p.indexes[string(constant)])
}

// utf8 writes Java's modified UTF-8.
func (p *pool) utf8(text string) []byte {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		switch {
		case unit > 0 && unit < 0x80:
			encoded = append(encoded, byte(unit))
		case unit < 0x800:
			encoded = append(encoded, 0xC0|byte(unit>>6), 0x80|byte(unit&0x3F))
		default:
			encoded = append(encoded, 0xE0|byte(unit>>12), 0x80|byte(unit>>6&0x3F), 0x80|byte(unit&0x3F))
		}
	}
	return p.add(slices.Concat([]byte{1}, u2(len(encoded)), encoded))
}

func (p *pool) class(name string) []byte {
	return p.add(append([]byte{7}, p.utf8(internalName(name))...))
}

func (p *pool) descriptor(name string) []byte { return p.utf8("L" + internalName(name) + ";") }

func (p *pool) integer(value int) []byte {
	return p.add(binary.BigEndian.AppendUint32([]byte{3}, uint32(value)))
}

func (p *pool) member(m Member) []byte {
	return append(u2(int(cmp.Or(m.Flags, Public))), p.component(m)...)
}

func (p *pool) component(m Member) []byte {
	attributes := p.commonAttributes(m.Signature, m.Annotations)
	if m.Exceptions != nil {
		attributes = append(attributes, p.attribute("Exceptions", table(m.Exceptions, p.class)))
	}
	if m.Code != nil {
		attributes = append(attributes, p.attribute("Code", p.code(m.Code)))
	}
	return slices.Concat(p.utf8(m.Name), p.utf8(m.Descriptor), table(attributes, slices.Clone))
}

func (p *pool) commonAttributes(signature string, annotations []Annotation) (attributes [][]byte) {
	if signature != "" {
		attributes = append(attributes, p.attribute("Signature", p.utf8(signature)))
	}
	for i, name := range []string{"RuntimeVisibleAnnotations", "RuntimeInvisibleAnnotations"} {
		some := slices.DeleteFunc(slices.Clone(annotations), func(a Annotation) bool { return a.Invisible == (i == 0) })
		if len(some) > 0 {
			attributes = append(attributes, p.attribute(name, table(some, p.annotation)))
		}
	}
	return attributes
}

func (p *pool) attribute(name string, content []byte) []byte {
	return append(binary.BigEndian.AppendUint32(p.utf8(name), uint32(len(content))), content...)
}

func (p *pool) annotation(a Annotation) []byte {
	return append(p.descriptor(a.Type), table(slices.Sorted(maps.Keys(a.Values)), func(name string) []byte {
		return append(p.utf8(name), p.value(a.Values[name])...)
	})...)
}

func (p *pool) value(value any) []byte {
	switch value := value.(type) {
	case string:
		return append([]byte{'s'}, p.utf8(value)...)
	case bool:
		return append([]byte{'Z'}, p.integer(map[bool]int{true: 1}[value])...)
	case int:
		return append([]byte{'I'}, p.integer(value)...)
	case ClassValue:
		return append([]byte{'c'}, p.descriptor(string(value))...)
	case EnumValue:
		return slices.Concat([]byte{'e'}, p.descriptor(value.Type), p.utf8(value.Name))
	case Annotation:
		return append([]byte{'@'}, p.annotation(value)...)
	case []any:
		return append([]byte{'['}, table(value, p.value)...)
	}
	panic(fmt.Sprintf("an annotation cannot hold a %T", value))
}

func table[T any](items []T, encode func(T) []byte) []byte {
	content := u2(len(items))
	for _, item := range items {
		content = append(content, encode(item)...)
	}
	return content
}

func u2(value int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(value)) }

func internalName(name string) string { return strings.ReplaceAll(name, ".", "/") }
