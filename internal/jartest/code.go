package jartest

import (
	"encoding/binary"
	"slices"
)

// Instruction is a piece of a method's code. The nth piece is on line n.
type Instruction struct{ encode func(*pool) []byte }

// Raw is an instruction that needs no constant, as its bytes.
func Raw(bytes ...byte) Instruction { return Instruction{func(*pool) []byte { return bytes }} }

// Instructions without operands.
var (
	Null   = Raw(1)
	Pop    = Raw(87)
	Dup    = Raw(89)
	Return = Raw(177)
)

func withConstant(opcode byte, constant func(*pool) []byte) Instruction {
	return Instruction{func(p *pool) []byte { return append([]byte{opcode}, constant(p)...) }}
}

// Text pushes a string.
func Text(text string) Instruction {
	return withConstant(19, func(p *pool) []byte { return p.add(append([]byte{8}, p.utf8(text)...)) })
}

// Literal pushes a class literal.
func Literal(class string) Instruction {
	return withConstant(19, func(p *pool) []byte { return p.class(class) })
}

// New pushes an object that is not initialized.
func New(class string) Instruction {
	return withConstant(187, func(p *pool) []byte { return p.class(class) })
}

// CallVirtual calls an instance method of a class.
func CallVirtual(class, name, descriptor string) Instruction {
	return withConstant(182, func(p *pool) []byte { return p.method(class, name, descriptor) })
}

// CallStatic calls a static method of a class.
func CallStatic(class, name, descriptor string) Instruction {
	return withConstant(184, func(p *pool) []byte { return p.method(class, name, descriptor) })
}

// Main returns a main method that returns after the code.
func Main(code ...Instruction) Member {
	return Member{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: Public | Static, Code: append(code[:len(code):len(code)], Return)}
}

func (p *pool) method(class, name, descriptor string) []byte {
	nameAndType := p.add(slices.Concat([]byte{12}, p.utf8(name), p.utf8(descriptor)))
	return p.add(slices.Concat([]byte{10}, p.class(class), nameAndType))
}

func (p *pool) code(instructions []Instruction) []byte {
	const slots = 300 // Of the stack and of the local variables: enough for wide instructions.
	var (
		code  []byte
		lines [][]byte
	)
	for i, instruction := range instructions {
		lines = append(lines, append(u2(len(code)), u2(i+1)...))
		code = append(code, instruction.encode(p)...)
	}
	return slices.Concat(u2(slots), u2(slots), binary.BigEndian.AppendUint32(nil, uint32(len(code))), code,
		u2(0), u2(1), p.attribute("LineNumberTable", table(lines, slices.Clone)))
}
