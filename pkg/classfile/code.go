package classfile

import (
	"cmp"
	"fmt"
)

// MaxCodeSize is the Java Virtual Machine's limit on the bytes of one method's instructions.
const MaxCodeSize = 65535

// Code is the body of a method. Places in it are indexes into Instructions.
type Code struct {
	MaxLocals    int
	Instructions []Instruction
	// Handlers are in the order in which they are tried.
	Handlers []Handler
	// Variables are the local variables of generic types, if the compiler recorded them.
	Variables []Variable
}

// Instruction is one operation with its operands.
type Instruction struct {
	Op Opcode
	// Pops and Pushes count slots of the stack, of which a long or a double fills two.
	Pops, Pushes int
	// Line is in the class's source file, or 0 if the compiler did not record it.
	Line int
	// Number is the local variable of a load, a store, IInc or Ret, or the value of SIPush.
	Number int
	// Targets are where a jump or a switch may lead, the default first.
	Targets []int
	// Constant is a [*Ref] for a field or a call, a [*Dynamic] for InvokeDynamic, and a [Type] for
	// New, ANewArray, CheckCast, InstanceOf and MultiANewArray. For LDC and LDC2 it is one of the
	// values that [Dynamic.Arguments] can hold.
	Constant any
}

// Handler catches exceptions of the instructions from Start to before End.
type Handler struct {
	Start, End, Target int
	// Class is empty if it catches everything, as for finally.
	Class string
}

// Variable is a local variable that has a value from Start to before End.
type Variable struct {
	Start, End, Slot int
	Signature        string
}

// Decode returns the code of one of the class's methods, or nil if it has none. It checks that
// constants, local variables and jumps exist, but not what is on the stack. It must not be called
// for one class from several goroutines at once.
func (c *Class) Decode(method Member) (*Code, error) {
	if method.Code == nil {
		return nil, nil
	}
	d := decoder{rest: method.Code, pool: &c.pool, bootstraps: c.bootstraps}
	d.u2() // The stack's size.
	d.MaxLocals = d.u2()
	size := int64(d.u4())
	if size == 0 || size > MaxCodeSize {
		d.fail("the code has %d bytes, and must have 1 to %d", size, MaxCodeSize)
	}
	d.instructions(d.take(size))
	d.Handlers = table(&d.reader, d.handler)
	d.attributes(func(name string) {
		switch name {
		case "LineNumberTable":
			table(&d.reader, d.line)
		case "LocalVariableTypeTable":
			d.Variables = append(d.Variables, table(&d.reader, d.variable)...)
		}
	})
	if d.err != nil {
		return nil, fmt.Errorf("in the method %s: %w", method.Name, d.err)
	}
	for i := 1; i < len(d.Instructions); i++ {
		d.Instructions[i].Line = cmp.Or(d.Instructions[i].Line, d.Instructions[i-1].Line)
	}
	return &d.Code, nil
}

type decoder struct {
	reader
	Code
	// places has, for each offset in the code and for its end, one more than the index of the
	// instruction that starts there, or else 0.
	places []int32
}

func (d *decoder) instructions(code []byte) {
	after := d.rest
	d.rest, d.places, d.Instructions = code, make([]int32, len(code)+1), make([]Instruction, 0, len(code)/2+1)
	for len(d.rest) > 0 && d.err == nil {
		offset := len(code) - len(d.rest)
		d.Instructions = append(d.Instructions, d.instruction(offset))
		d.places[offset] = int32(len(d.Instructions))
	}
	d.rest, d.places[len(code)] = after, int32(len(d.Instructions)+1)
	for i := range d.Instructions {
		in := &d.Instructions[i]
		for n, offset := range in.Targets {
			in.Targets[n] = d.target(offset)
		}
		if i == len(d.Instructions)-1 && in.Op.FallsThrough() && in.Op != JSR {
			d.fail("the code runs past its end")
		}
	}
}

// place returns the index of the instruction at an offset. It is lenient, for debug information.
func (d *decoder) place(offset int) (int, bool) {
	if offset < 0 || offset >= len(d.places) || d.places[offset] == 0 {
		return 0, false
	}
	return int(d.places[offset]) - 1, true
}

func (d *decoder) target(offset int) int {
	index, ok := d.place(offset)
	if !ok || index == len(d.Instructions) {
		d.fail("no instruction starts at offset %d", offset)
	}
	return index
}

func (d *decoder) instruction(offset int) Instruction {
	in := Instruction{Op: Opcode(d.u1())}
	isWide := in.Op == wide
	if isWide {
		in.Op = Opcode(d.u1())
	}
	index := func() int {
		if isWide {
			return d.u2()
		}
		return int(d.u1())
	}
	op := in.Op
	hasLocal := op.IsLoad() || op.IsStore() || op == IInc || op == Ret
	if op > jsrWide || isWide && !hasLocal {
		d.fail("the opcode %d at offset %d is unknown", op, offset)
		return in
	}
	in.Pops, in.Pushes = int(stackEffects[2*int(op)]-'0'), int(stackEffects[2*int(op)+1]-'0')
	switch {
	case hasLocal:
		if in.Number = index(); op == IInc {
			index()
		}
	case op >= iload0 && op <= aload3:
		in.Op, in.Number, hasLocal = ILoad+(op-iload0)/4, int(op-iload0)%4, true
	case op >= istore0 && op <= astore3:
		in.Op, in.Number, hasLocal = IStore+(op-istore0)/4, int(op-istore0)%4, true
	case op >= IfEq && op <= JSR || op == IfNull || op == IfNonNull:
		in.Targets = []int{offset + int(int16(d.u2()))}
	case op == gotoWide || op == jsrWide:
		in.Op, in.Targets = Goto+op-gotoWide, []int{offset + d.s4()}
	case op == TableSwitch || op == LookupSwitch:
		in.Targets = d.switchTargets(op, offset)
	case op >= GetStatic && op <= InvokeDynamic:
		d.access(&in)
	default:
		d.constantOperand(&in)
	}
	if hasLocal && in.Number+max(in.Pops, in.Pushes, 1) > d.MaxLocals {
		d.fail("there is no local variable %d", in.Number)
	}
	return in
}

func (d *decoder) s4() int { return int(int32(d.u4())) }

func (d *decoder) switchTargets(op Opcode, offset int) []int {
	d.take(int64(3 - offset%4))
	targets := []int{offset + d.s4()}
	count := int64(d.s4())
	if op == TableSwitch {
		count = int64(d.s4()) - count + 1
	}
	for ; count > 0 && d.err == nil; count-- {
		if op == LookupSwitch {
			d.u4()
		}
		targets = append(targets, offset+d.s4())
	}
	return targets
}

func (d *decoder) access(in *Instruction) {
	var ref *Ref
	if in.Op == InvokeDynamic {
		dynamic := d.dynamicAt(d.u2())
		in.Constant, ref = dynamic, &dynamic.Ref
	} else {
		ref = d.refAt(d.u2())
		in.Constant = ref
	}
	if in.Op >= InvokeInterface {
		d.u2()
	}
	if in.Pops += ref.parameterSlots; in.Op == PutStatic || in.Op == PutField {
		in.Pops += ref.resultSlots
	} else {
		in.Pushes = ref.resultSlots
	}
}

func (d *decoder) constantOperand(in *Instruction) {
	switch op := in.Op; op {
	case bipush:
		in.Op, in.Number = SIPush, int(int8(d.u1()))
	case SIPush:
		in.Number = int(int16(d.u2()))
	case LDC:
		in.Constant = d.loadableAt(int(d.u1()))
	case ldcWide:
		in.Op, in.Constant = LDC, d.loadableAt(d.u2())
	case LDC2:
		in.Constant = d.loadableAt(d.u2())
	case newArray:
		d.u1()
	case New, ANewArray, CheckCast, InstanceOf:
		in.Constant = d.typeAt(d.u2())
	case MultiANewArray:
		in.Constant, in.Pops = d.typeAt(d.u2()), int(d.u1())
	default:
		if op >= iconstMinus1 && op <= iconst5 {
			in.Op, in.Number = SIPush, int(op)-int(iconst0)
		}
	}
}

func (d *decoder) handler() Handler {
	h := Handler{Start: d.target(d.u2())}
	var ok bool
	if h.End, ok = d.place(d.u2()); !ok {
		d.fail("an exception handler's range ends inside an instruction")
	}
	h.Target = d.target(d.u2())
	if class := d.u2(); class != 0 {
		h.Class = d.classAt(class)
	}
	return h
}

func (d *decoder) line() (none struct{}) {
	index, ok := d.place(d.u2())
	if line := d.u2(); ok && index < len(d.Instructions) {
		d.Instructions[index].Line = line
	}
	return none
}

func (d *decoder) variable() (v Variable) {
	offset, length := d.u2(), d.u2()
	d.u2() // The name.
	v.Signature, v.Slot = d.utf8(), d.u2()
	if start, ok := d.place(offset); ok {
		v.Start = start
		v.End, _ = d.place(offset + length)
	}
	return v
}
