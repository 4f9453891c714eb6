package classfile

// Opcode is an operation of the Java Virtual Machine.
type Opcode byte

// The opcodes that have names here. A decoded [Instruction] has the general form of its operation:
// aload_0 and wide aload are ALoad, iconst_1 and bipush are SIPush, ldc_w is LDC, goto_w is Goto.
const (
	AConstNull      Opcode = 1
	SIPush          Opcode = 17
	LDC             Opcode = 18
	LDC2            Opcode = 20
	ILoad           Opcode = 21
	ALoad           Opcode = 25
	IStore          Opcode = 54
	AStore          Opcode = 58
	AAStore         Opcode = 83
	Dup             Opcode = 89
	Dup2X2          Opcode = 94
	Swap            Opcode = 95
	IInc            Opcode = 132
	IfEq            Opcode = 153
	IfACmpEq        Opcode = 165
	IfACmpNe        Opcode = 166
	Goto            Opcode = 167
	JSR             Opcode = 168
	Ret             Opcode = 169
	TableSwitch     Opcode = 170
	LookupSwitch    Opcode = 171
	IReturn         Opcode = 172
	AReturn         Opcode = 176
	Return          Opcode = 177
	GetStatic       Opcode = 178
	PutStatic       Opcode = 179
	GetField        Opcode = 180
	PutField        Opcode = 181
	InvokeVirtual   Opcode = 182
	InvokeSpecial   Opcode = 183
	InvokeStatic    Opcode = 184
	InvokeInterface Opcode = 185
	InvokeDynamic   Opcode = 186
	New             Opcode = 187
	ANewArray       Opcode = 189
	AThrow          Opcode = 191
	CheckCast       Opcode = 192
	InstanceOf      Opcode = 193
	MultiANewArray  Opcode = 197
	IfNull          Opcode = 198
	IfNonNull       Opcode = 199
)

// The forms that decoding replaces, or whose operand it drops.
const (
	iconstMinus1 Opcode = 2
	iconst0      Opcode = 3
	iconst5      Opcode = 8
	bipush       Opcode = 16
	ldcWide      Opcode = 19
	iload0       Opcode = 26
	aload3       Opcode = 45
	istore0      Opcode = 59
	astore3      Opcode = 78
	newArray     Opcode = 188
	wide         Opcode = 196
	gotoWide     Opcode = 200
	jsrWide      Opcode = 201
)

// stackEffects has two digits for each opcode: the slots that it pops and pushes. Where a descriptor
// adds to them, they count only the receiver.
const stackEffects = "" +
	"00" + "0101010101010101" + "0202" + "010101" + "0202" + "0101" + "010102" + // 0: nop and constants
	"0102010201" + "01010101" + "02020202" + "01010101" + "02020202" + "01010101" + // 21: loads
	"2122212221212121" + // 46: loads from arrays
	"1020102010" + "10101010" + "20202020" + "10101010" + "20202020" + "10101010" + // 54: stores
	"3040304030303030" + // 79: stores into arrays
	"1020" + "122334" + "243546" + "22" + // 87: pop, dup and swap
	"21422142" + "21422142" + "21422142" + "21422142" + "21422142" + "11221122" + // 96: arithmetic
	"213221322132" + "214221422142" + "00" + // 120: shifts, bits and iinc
	"121112" + "212122" + "111212" + "212221" + "111111" + // 133: conversions
	"4121214141" + "101010101010" + "2020202020202020" + // 148: comparisons
	"000100" + "1010" + "102010201000" + // 167: jumps, switches and returns
	"00001010" + "1010001000" + // 178: fields and calls
	"01111111" + "10" + "1111" + "1010" + "00" + "01" + "1010" + "0001" // 187: objects and the rest

// IsLoad reports whether the operation pushes a local variable.
func (op Opcode) IsLoad() bool { return op >= ILoad && op <= ALoad }

// IsStore reports whether the operation pops into a local variable.
func (op Opcode) IsStore() bool { return op >= IStore && op <= AStore }

// IsReturn reports whether the operation returns from the method.
func (op Opcode) IsReturn() bool { return op >= IReturn && op <= Return }

// IsCall reports whether the operation calls the method that a [Ref] names.
func (op Opcode) IsCall() bool { return op >= InvokeVirtual && op <= InvokeInterface }

// FallsThrough reports whether the next instruction may follow.
func (op Opcode) FallsThrough() bool {
	return op != Goto && op != AThrow && (op < Ret || op > Return)
}

// Slots returns the size on the stack of each parameter of a method's descriptor, and that of its
// result or of a field. It is 2 for long and double, 0 for void, and otherwise 1.
func Slots(descriptor string) (parameters []int, result int) {
	eachSlot(descriptor, func(size int) { parameters = append(parameters, size) }, &result)
	return parameters, result
}

func eachSlot(descriptor string, parameter func(size int), result *int) {
	inParameters, inArray, inName := false, false, false
	for i := range len(descriptor) {
		size := 1
		switch c := descriptor[i]; {
		case inName:
			inName = c != ';'
			continue
		case c == '(' || c == ')':
			inParameters = c == '('
			continue
		case c == '[':
			inArray = true
			continue
		case c == 'L':
			inName = true
		case c == 'V':
			size = 0
		case !inArray && (c == 'J' || c == 'D'):
			size = 2
		}
		if inArray = false; !inParameters {
			*result = size
			return
		}
		parameter(size)
	}
}
