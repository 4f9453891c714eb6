// Package dataflow finds, for each operand of a method's instructions, where its value comes from.
// It sees through local variables and the stack, and does not look beyond the method.
package dataflow

import (
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// Source is the index of the instruction that pushes a value or, if negative, a parameter.
type Source int

// Parameter returns the number of the parameter, counting the receiver as the first.
func (s Source) Parameter() (number int, ok bool) { return int(-s - 1), s < 0 }

// Parameter returns the source that a parameter is.
func Parameter(number int) Source { return Source(-number - 1) }

// Value holds the sorted sources that reach an operand, over all paths. It is empty if they are not
// known, as for a caught exception, or more than [MaxSources].
type Value []Source

const (
	// MaxSources bounds a [Value].
	MaxSources = 16
	// maxWork bounds the slots that the analysis of one method visits. It is several times what the
	// largest methods of the JDK need.
	maxWork = 1 << 24
)

// Flow is the result for one method.
type Flow struct {
	*classfile.Code
	operands [][]Value
	users    map[Source][]int
}

// Analyze follows the values of a method. If the code has subroutines, which no compiler has written
// since Java 6, or would not verify, or is too intricate, then no operand is known.
func Analyze(method classfile.Member, code *classfile.Code) *Flow {
	in := newInterpreter(code)
	if !in.run(method) {
		clear(in.operands)
	}
	return &Flow{Code: code, operands: in.operands}
}

// Operands returns what an instruction pops, the deepest first: for a call, the receiver and then
// the arguments. Operations that only copy, such as dup and loads, have none.
func (f *Flow) Operands(instruction int) []Value { return f.operands[instruction] }

// Operand returns one of the [Flow.Operands], which is unknown if there are fewer.
func (f *Flow) Operand(instruction, n int) Value {
	if operands := f.operands[instruction]; n >= 0 && n < len(operands) {
		return operands[n]
	}
	return nil
}

// Users returns the instructions that have the source in an operand, in order.
func (f *Flow) Users(source Source) []int {
	if f.users == nil {
		f.users = map[Source][]int{}
		for i, operands := range f.operands {
			for _, s := range slices.Concat(operands...) {
				if list := f.users[s]; len(list) == 0 || list[len(list)-1] != i {
					f.users[s] = append(list, i)
				}
			}
		}
	}
	return f.users[source]
}

// Elements returns the content of the array that an ANewArray instruction makes, if its length is a
// constant and the method stores into each element once.
func (f *Flow) Elements(array int) ([]Value, bool) {
	length, known := f.number(f.Operand(array, 0))
	if !known || length < 0 || length > len(f.Users(Source(array))) {
		return nil, false
	}
	elements, stored := make([]Value, length), map[int]bool{}
	for _, user := range f.Users(Source(array)) {
		if f.Instructions[user].Op != classfile.AAStore || !slices.Contains(f.Operand(user, 0), Source(array)) {
			continue
		}
		index, known := f.number(f.Operand(user, 1))
		if !known || index < 0 || index >= length || stored[index] {
			return nil, false
		}
		elements[index], stored[index] = f.Operand(user, 2), true
	}
	return elements, len(stored) == length
}

func (f *Flow) number(v Value) (int, bool) {
	if len(v) != 1 || v[0] < 0 || f.Instructions[v[0]].Op != classfile.SIPush {
		return 0, false
	}
	return f.Instructions[v[0]].Number, true
}
