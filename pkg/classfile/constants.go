package classfile

import (
	"encoding/binary"
	"strings"
)

// Ref names a field or a method, by the class through which code refers to it.
type Ref struct {
	Class, Name, Descriptor string

	parameterSlots, resultSlots int
}

// Handle is a method handle constant.
type Handle struct {
	// Op is the operation that the handle stands for, or New for a constructor.
	Op Opcode
	*Ref
}

// MethodDescriptor is a method type constant, such as "(I)V".
type MethodDescriptor string

// Dynamic is a call that a bootstrap method links, as for a lambda or a string concatenation.
type Dynamic struct {
	// Ref has no class.
	Ref
	Bootstrap Handle
	// Arguments are each an int32, int64, float32, float64, string, [Type], [Handle] or
	// [MethodDescriptor], or nil for a constant that is computed at run time.
	Arguments []any
}

// bootstrap is an entry of the BootstrapMethods attribute, which many calls may share.
type bootstrap struct {
	handle  int
	indexes []int
	// arguments are decoded on first use.
	arguments []any
}

// handleOps is indexed by the reference kinds of the specification's section 5.4.3.5.
var handleOps = [...]Opcode{1: GetField, GetStatic, PutField, PutStatic, InvokeVirtual, InvokeStatic, InvokeSpecial, New, InvokeInterface}

func (r *reader) bootstrap() bootstrap { return bootstrap{handle: r.u2(), indexes: table(r, r.u2)} }

// cached decodes a constant once, so that many uses of one cost no more than one.
func cached[T any](r *reader, c constant, decode func() T) T {
	if r.err != nil {
		return decode()
	}
	value, known := r.values[c.value].(T)
	if !known {
		if value = decode(); r.err == nil {
			r.values[c.value] = value
		}
	}
	return value
}

func (r *reader) typeAt(index int) any {
	return cached(r, r.constantAt(index, tagClass), func() any {
		name := r.classAt(index)
		if !strings.HasPrefix(name, "[") {
			return Type{Name: name}
		}
		t, err := ParseType(strings.ReplaceAll(name, ".", "/"))
		if err != nil {
			r.fail("%.200q is not an array type", name)
		}
		return t
	})
}

func (r *reader) refAt(index int) *Ref {
	tag := r.tagAt(index)
	if tag != tagField && tag != tagInterfaceMethod {
		tag = tagMethod
	}
	c := r.constantAt(index, tag)
	return cached(r, c, func() *Ref {
		ref := r.nameAndType(c)
		ref.Class = r.classAt(c.first())
		return &ref
	})
}

func (r *reader) nameAndType(of constant) Ref {
	c := r.constantAt(of.second(), tagNameAndType)
	return cached(r, c, func() Ref {
		ref := Ref{Name: r.utf8At(c.first()), Descriptor: r.utf8At(c.second())}
		eachSlot(ref.Descriptor, func(size int) { ref.parameterSlots += size }, &ref.resultSlots)
		return ref
	})
}

func (r *reader) handleAt(index int) Handle {
	c := r.constantAt(index, tagHandle)
	if kind := int(c.content[0]); kind > 0 && kind < len(handleOps) {
		return Handle{Op: handleOps[kind], Ref: r.refAt(int(binary.BigEndian.Uint16(c.content[1:])))}
	}
	r.fail("constant %d is a method handle of an unknown kind", index)
	return Handle{}
}

func (r *reader) dynamicAt(index int) *Dynamic {
	c := r.constantAt(index, tagInvokeDynamic)
	return cached(r, c, func() *Dynamic {
		if c.first() >= len(r.bootstraps) {
			r.fail("there is no bootstrap method %d", c.first())
			return &Dynamic{}
		}
		b := &r.bootstraps[c.first()]
		if b.arguments == nil {
			var arguments []any
			for _, index := range b.indexes {
				arguments = append(arguments, r.loadableAt(index))
			}
			if r.err == nil {
				b.arguments = arguments
			}
		}
		return &Dynamic{Ref: r.nameAndType(c), Bootstrap: r.handleAt(b.handle), Arguments: b.arguments}
	})
}

func (r *reader) loadableAt(index int) any {
	switch r.tagAt(index) {
	case tagClass:
		return r.typeAt(index)
	case tagHandle:
		return r.handleAt(index)
	case tagMethodType:
		return MethodDescriptor(r.textOf(r.at(index)))
	case tagDynamic:
		return nil
	}
	return r.constantValueAt(index)
}
