package classfile

import (
	"errors"
	"fmt"
	"slices"
)

// MaxNesting is how deeply annotations, and type arguments, may nest.
const MaxNesting = 256

// ErrMalformed is wrapped by every error of this package.
var ErrMalformed = errors.New("malformed class file")

// Parse reads a class file of any version. It skips attributes that it does not know, and does not
// verify code.
func Parse(content []byte) (*Class, error) {
	c := &Class{}
	r := &reader{rest: content, pool: &c.pool}
	if r.u4() != 0xCAFEBABE {
		return nil, fmt.Errorf("%w: it does not start with 0xCAFEBABE", ErrMalformed)
	}
	c.Minor, c.Major = r.u2(), r.u2()
	r.readPool()
	c.Flags, c.Name = Flags(r.u2()), r.class()
	if super := r.u2(); super != 0 {
		c.Super = r.classAt(super)
	}
	c.Interfaces = table(r, r.class)
	c.Fields = table(r, r.member)
	c.Methods = table(r, r.member)
	r.attributes(func(name string) {
		switch name {
		case "Signature":
			c.Signature = r.utf8()
		case "RuntimeVisibleAnnotations":
			c.Annotations = table(r, r.annotation)
		case "RuntimeInvisibleAnnotations":
			c.InvisibleAnnotations = table(r, r.annotation)
		case "SourceFile":
			c.SourceFile = r.utf8()
		case "BootstrapMethods":
			c.bootstraps = table(r, r.bootstrap)
		case "InnerClasses":
			c.Nested = r.nestedClasses(c.Name)
		case "Record":
			c.Components = table(r, r.component)
		case "PermittedSubclasses":
			c.PermittedSubclasses = table(r, r.class)
		}
	})
	c.Strings, c.Calls = r.stringsAndCalls()
	if r.err != nil {
		return nil, r.err
	}
	return c, nil
}

func table[T any](r *reader, item func() T) []T {
	count := r.u2()
	// No item is shorter than two bytes, so a false count cannot cost much.
	items := slices.Grow([]T(nil), min(count, len(r.rest)/2))
	for ; count > 0 && r.err == nil; count-- {
		items = append(items, item())
	}
	return items
}

// attributes calls visit for each attribute, with r confined to that attribute's content.
func (r *reader) attributes(visit func(name string)) {
	for count := r.u2(); count > 0 && r.err == nil; count-- {
		name := r.utf8()
		content := r.take(int64(r.u4()))
		after := r.rest
		r.rest = content
		visit(name)
		r.rest = after
	}
}

// nestedClasses picks the members of outer from a table of all nested classes that it mentions.
func (r *reader) nestedClasses(outer string) (names []string) {
	for count := r.u2(); count > 0 && r.err == nil; count-- {
		if inner, enclosing := r.class(), r.u2(); enclosing != 0 && r.classAt(enclosing) == outer {
			names = append(names, inner)
		}
		r.u4() // The simple name and the flags.
	}
	return names
}

func (r *reader) member() Member {
	flags := Flags(r.u2())
	m := r.component()
	m.Flags = flags
	return m
}

func (r *reader) component() Member {
	m := Member{Name: r.utf8(), Descriptor: r.utf8()}
	r.attributes(func(name string) {
		switch name {
		case "Signature":
			m.Signature = r.utf8()
		case "RuntimeVisibleAnnotations":
			m.Annotations = table(r, r.annotation)
		case "Exceptions":
			m.Exceptions = table(r, r.class)
		case "ConstantValue":
			m.Constant = r.constantValue()
		case "Code":
			m.Code = r.rest
		case "RuntimeInvisibleAnnotations":
			m.InvisibleAnnotations = table(r, r.annotation)
		}
	})
	return m
}

func (r *reader) annotation() Annotation {
	a := Annotation{Type: r.descriptor().Name}
	for count := r.u2(); count > 0 && r.err == nil; count-- {
		if a.Values == nil {
			a.Values = map[string]any{}
		}
		name := r.utf8()
		a.Values[name] = r.elementValue()
	}
	return a
}

func (r *reader) elementValue() any {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > MaxNesting {
		r.fail("annotations nest more than %d deep", MaxNesting)
	}
	switch tag := r.u1(); tag {
	case 'B', 'C', 'S', 'I', 'J', 'F', 'D':
		return r.constantValue()
	case 'Z':
		return r.constantValue() != int32(0)
	case 's':
		return r.utf8()
	case 'e':
		return EnumValue{Type: r.descriptor().Name, Name: r.utf8()}
	case 'c':
		return r.descriptor()
	case '@':
		return r.annotation()
	case '[':
		return table(r, r.elementValue)
	default:
		r.fail("an annotation has a value of the unknown kind %q", tag)
		return nil
	}
}
