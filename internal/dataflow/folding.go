package dataflow

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// foldedCalls are those that native-image makes itself if their operands are constants. They are
// from its ReflectionPlugins.
var foldedCalls = map[string]string{
	"java.lang.Class": " forName getClassLoader getField getMethod getConstructor getDeclaredField getDeclaredMethod getDeclaredConstructor ",
	"java.lang.invoke.MethodHandles": " lookup publicLookup privateLookupIn arrayConstructor arrayLength arrayElementGetter " +
		"arrayElementSetter arrayElementVarHandle byteArrayViewVarHandle byteBufferViewVarHandle ",
	"java.lang.invoke.MethodHandles$Lookup": " in findStatic findVirtual findConstructor findClass accessClass findSpecial findGetter " +
		"findSetter findVarHandle findStaticGetter findStaticSetter findStaticVarHandle unreflect unreflectSpecial " +
		"unreflectConstructor unreflectGetter unreflectSetter unreflectVarHandle ",
	"java.lang.invoke.MethodType": " methodType genericMethodType changeParameterType insertParameterTypes appendParameterTypes " +
		"dropParameterTypes changeReturnType erase generic wrap unwrap parameterType parameterCount returnType lastParameterType ",
	"java.lang.invoke.MethodHandle": " asType ",
	"java.lang.String":              " valueOf ",
}

// IsFolded reports whether native-image replaces a call by its result if the operands are constants.
func IsFolded(call *classfile.Ref) bool {
	return strings.Contains(foldedCalls[call.Class], " "+call.Name+" ") && !strings.HasPrefix(call.Descriptor, "(Ljava/lang/Module;")
}

// Folds reports whether native-image sees constants in the values, given that the returned
// parameters are constants, as they can be where it inlines the method.
//
// The method alone does not tell that for a static field, for getClass, or for the result of another
// call with constant operands. For these, beyond is asked with the instruction's index.
func (f *Flow) Folds(beyond func(instruction int) bool, values ...Value) (parameters []int, ok bool) {
	pending, seen := slices.Clone(values), map[Source]bool{}
	var doubtful []int
	for ; len(pending) > 0; pending = pending[1:] {
		if len(pending[0]) != 1 {
			return nil, false
		}
		source := pending[0][0]
		if seen[source] {
			continue
		}
		seen[source] = true
		if number, isParameter := source.Parameter(); isParameter {
			parameters = append(parameters, number)
			continue
		}
		inputs, foldable, sure := f.inputs(int(source))
		if !foldable {
			return nil, false
		}
		if pending = append(pending, inputs...); !sure {
			doubtful = append(doubtful, int(source))
		}
	}
	if slices.ContainsFunc(doubtful, func(i int) bool { return !beyond(i) }) {
		return nil, false
	}
	slices.Sort(parameters)
	return parameters, true
}

// inputs returns what must be constant for an instruction's result to be so, and whether that is enough.
func (f *Flow) inputs(i int) (inputs []Value, foldable, sure bool) {
	instruction := f.Instructions[i]
	ref, _ := instruction.Constant.(*classfile.Ref)
	switch op := instruction.Op; {
	case op >= classfile.AConstNull && op <= classfile.LDC2 || op == classfile.CheckCast:
		return f.Operands(i), true, true
	case op == classfile.ANewArray:
		inputs, foldable = f.Elements(i)
		return inputs, foldable, true
	case op == classfile.GetStatic:
		return nil, true, ref.Name == "TYPE" && strings.HasPrefix(ref.Class, "java.lang.") // As for int.class.
	case !op.IsCall():
		return nil, false, false
	case ref.Name == "getClass":
		receiver := f.Operand(i, 0)
		return nil, true, len(receiver) == 1 && receiver[0] >= 0 && f.Instructions[receiver[0]].Op == classfile.New
	case ref.Name == "forName" && IsFolded(ref) && len(f.Operands(i)) == 3:
		return f.Operands(i)[:2], true, true // The class loader makes no difference.
	default:
		return f.Operands(i), true, IsFolded(ref)
	}
}
