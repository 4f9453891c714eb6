package dataflow

import (
	"math"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// upperHalf fills the second slot of a long or a double.
const upperHalf Source = math.MaxInt32

// interpreter runs the code until the frame at the start of each block has settled. A frame is the
// local variables followed by the stack.
type interpreter struct {
	*classfile.Code
	operands [][]Value
	// sources has each instruction's index, so that a value with one source needs no allocation.
	sources []Source
	starts  []bool
	frames  map[int][]Value
	pending []int
	queued  map[int]bool
	work    int
	failed  bool
}

func newInterpreter(code *classfile.Code) *interpreter {
	size := len(code.Instructions)
	in := &interpreter{
		Code: code, operands: make([][]Value, size), sources: make([]Source, size+1), starts: make([]bool, size+1),
		frames: map[int][]Value{}, queued: map[int]bool{},
	}
	for i, instruction := range code.Instructions {
		in.sources[i] = Source(i)
		for _, target := range instruction.Targets {
			in.starts[target] = true
		}
	}
	in.sources[size] = upperHalf
	for _, handler := range code.Handlers {
		in.starts[handler.Start], in.starts[handler.End], in.starts[handler.Target] = true, true, true
	}
	return in
}

func (in *interpreter) run(method classfile.Member) bool {
	sizes, _ := classfile.Slots(method.Descriptor)
	if !method.Flags.Has(classfile.Static) {
		sizes = slices.Insert(sizes, 0, 1)
	}
	var frame []Value
	for number, size := range sizes {
		frame = in.push(frame, Value{Parameter(number)}, size)
	}
	if len(frame) > in.MaxLocals {
		return false
	}
	in.enter(0, append(frame, make([]Value, in.MaxLocals-len(frame))...))
	for len(in.pending) > 0 && !in.failed {
		start := in.pending[0]
		in.pending, in.queued[start] = in.pending[1:], false
		in.block(start, slices.Clone(in.frames[start]))
	}
	return !in.failed
}

func (in *interpreter) push(frame []Value, v Value, slots int) []Value {
	return append(frame, []Value{v, in.sources[len(in.Instructions):]}[:slots]...)
}

func (in *interpreter) spend(work int) {
	in.work += work
	in.failed = in.failed || in.work > maxWork
}

// enter merges a frame into that of the block at start, which runs again if that adds something.
func (in *interpreter) enter(start int, frame []Value) {
	in.spend(len(frame) + 1)
	known, seen := in.frames[start]
	if in.failed = in.failed || seen && len(known) != len(frame); in.failed {
		return
	}
	changed := !seen
	if !seen {
		in.frames[start] = slices.Clone(frame)
	}
	for i, old := range known {
		if known[i] = union(old, frame[i]); len(known[i]) != len(old) {
			changed = true
		}
	}
	if changed && !in.queued[start] {
		in.pending, in.queued[start] = append(in.pending, start), true
	}
}

func union(a, b Value) Value {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	if slices.Equal(a, b) {
		return a
	}
	both := slices.Concat(a, b)
	slices.Sort(both)
	if both = slices.Compact(both); len(both) > MaxSources {
		return nil
	}
	return both
}

func (in *interpreter) block(start int, frame []Value) {
	in.throw(start, frame)
	for i := start; !in.failed; i++ {
		instruction := &in.Instructions[i]
		in.spend(1 + instruction.Pops)
		if len(frame)-instruction.Pops < in.MaxLocals || instruction.Op == classfile.JSR || instruction.Op == classfile.Ret {
			in.failed = true
			return
		}
		frame = in.step(i, instruction, frame)
		for _, target := range instruction.Targets {
			in.enter(target, frame)
		}
		if !instruction.Op.FallsThrough() {
			return
		}
		if in.starts[i+1] {
			in.enter(i+1, frame)
			return
		}
	}
}

// throw gives the local variables to each handler of an instruction.
func (in *interpreter) throw(at int, frame []Value) {
	in.spend(len(in.Handlers))
	for _, handler := range in.Handlers {
		if handler.Start <= at && at < handler.End && !in.failed {
			in.enter(handler.Target, append(frame[:in.MaxLocals:in.MaxLocals], nil))
		}
	}
}

func (in *interpreter) step(i int, instruction *classfile.Instruction, frame []Value) []Value {
	op, base := instruction.Op, len(frame)-instruction.Pops
	popped := frame[base:]
	switch {
	case op.IsLoad():
		return append(frame, frame[instruction.Number:instruction.Number+instruction.Pushes]...)
	case op >= classfile.Dup && op <= classfile.Dup2X2:
		copies := instruction.Pushes - instruction.Pops
		return slices.Insert(frame, base, slices.Clone(frame[len(frame)-copies:])...)
	case op == classfile.Swap:
		slices.Reverse(popped)
		return frame
	}
	in.operands[i] = slices.DeleteFunc(append(in.operands[i][:0], popped...), func(v Value) bool { return len(v) == 1 && v[0] == upperHalf })
	if op.IsStore() {
		copy(frame[instruction.Number:], popped)
		in.throw(i, frame)
	} else if op == classfile.IInc {
		frame[instruction.Number] = nil
		in.throw(i, frame)
	}
	return in.push(frame[:base], in.sources[i:i+1:i+1], instruction.Pushes)
}
