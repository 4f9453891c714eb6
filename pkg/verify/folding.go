package verify

import (
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// maxInlining is how many small methods a constant is followed through.
const maxInlining = 4

// inBuilder reports whether the access is part of a static initializer that the builder runs.
func (p *program) inBuilder(s sighting) bool {
	return slices.ContainsFunc(s.Stack, func(frame *recorder.Frame) bool {
		return frame.Method == "<clinit>" && p.origin(frame.Class) != runtime &&
			(p.registry.InitializedAtBuildTime(frame.Class) || s.Kind == access.Class && p.precomputes(frame.Class))
	})
}

// hotSpotInstantiators names the classes that Objenesis, shaded or not, uses only on a VM with HotSpot's name.
const hotSpotInstantiators = ".objenesis.instantiator.sun.SunReflectionFactory"

// canHappen is false for an access in code that the executable has in another form, or not at all.
func (p *program) canHappen(s sighting) bool {
	return !slices.ContainsFunc(s.Stack, func(frame *recorder.Frame) bool {
		return p.origin(frame.Class) != runtime && (!p.registry.Runs(frame.Class, frame.Method) || strings.Contains(frame.Class, hotSpotInstantiators))
	})
}

// usesProxysMethod holds if a proxy's handler calls the method that it was given, which is in the image.
func (s sighting) usesProxysMethod() bool {
	return s.Kind == access.Method && s.Use && !s.Direct && slices.ContainsFunc(s.Stack, func(frame *recorder.Frame) bool {
		return frame.Method == s.Name && strings.Contains("."+frame.Class, ".$Proxy")
	})
}

// isFolded reports whether the builder sees the target of the access in the code that makes it.
func (p *program) isFolded(s sighting) bool {
	if s.Indirect || s.caller < 0 {
		return false
	}
	return slices.ContainsFunc(p.code.callsAt(s.Stack, s.caller), func(at call) bool {
		operands, folded := decisiveOperands(at)
		return folded && !at.contradicts(s.Access, operands) && p.foldsOnStack(s, s.caller, at, operands)
	})
}

const springFeature = "org.springframework.aot.nativex.feature.PreComputeFieldFeature"

// precomputes reports whether Spring's Feature replaces the flags in which a class notes the
// libraries that are present.
func (p *program) precomputes(name string) bool {
	class := p.code.class(name)
	inScope := strings.HasPrefix(name, "org.springframework.") || strings.HasPrefix(name, "reactor.core.") || name == "org.apache.commons.logging.LogAdapter"
	return inScope && class != nil && p.registry.HasFeature(springFeature) && slices.ContainsFunc(class.Fields, func(field classfile.Member) bool {
		return field.Descriptor == "Z" && field.Flags.Has(classfile.Static|classfile.Final) &&
			(strings.HasSuffix(strings.ToLower(field.Name), "present") || strings.HasSuffix(field.Name, "Available"))
	})
}

// decisiveOperands returns the operands that must be constants for the builder to resolve a call, or
// false if it never does.
func decisiveOperands(at call) ([]dataflow.Value, bool) {
	ref, operands := at.ref(), at.Operands(at.index)
	switch name := ref.Class + "." + ref.Name; {
	case len(operands) == 0:
		return nil, false
	case name == "java.lang.Class.forName" && len(operands) == 3:
		return operands[:2], true
	case len(operands) > 1 && (name == "java.lang.reflect.Proxy.newProxyInstance" || name == "java.lang.reflect.Proxy.getProxyClass" ||
		name == "sun.misc.Unsafe.allocateInstance"):
		return operands[1:2], true
	case name == "java.lang.reflect.Array.newInstance":
		return operands[:1], true
	case name == "java.lang.Class.getResource" || name == "java.lang.Class.getResourceAsStream" ||
		name == "java.io.ObjectInputFilter$Config.createFilter":
		return operands, true
	default:
		return operands, dataflow.IsFolded(ref) || ref.Name == "newUpdater" && strings.HasPrefix(ref.Class, "java.util.concurrent.atomic.")
	}
}

// contradicts tells a constant call from the recorded one, when both are on one line.
func (at call) contradicts(a access.Access, operands []dataflow.Value) bool {
	return slices.ContainsFunc(operands, func(value dataflow.Value) bool {
		if len(value) != 1 || value[0] < 0 {
			return false
		}
		text, isString := at.Instructions[value[0]].Constant.(string)
		return isString && text != a.Name && text != a.Class && !strings.HasPrefix(text, "[") &&
			(a.Kind != access.Resource || !strings.HasSuffix(a.Name, path.Base(text)))
	})
}

// foldsOnStack reports whether the operands of the call in frame i are constants, there or once the
// builder has inlined the method into its callers.
func (p *program) foldsOnStack(s sighting, i int, at call, operands []dataflow.Value) bool {
	parameters, folds := p.folds(at.method, 0, operands...)
	if !folds || len(parameters) == 0 {
		return folds
	}
	if i-s.caller == maxInlining || i+1 == len(s.Stack) || !at.isInlined() {
		return false
	}
	return slices.ContainsFunc(p.code.callsAt(s.Stack, i+1), func(outer call) bool {
		var arguments []dataflow.Value
		for _, number := range parameters {
			arguments = append(arguments, outer.Operand(outer.index, number))
		}
		return p.foldsOnStack(s, i+1, outer, arguments)
	})
}

// folds is [dataflow.Flow.Folds], with a look at the static fields and the methods that values come from.
func (p *program) folds(m *method, depth int, values ...dataflow.Value) (parameters []int, ok bool) {
	return m.Folds(func(i int) bool {
		ref := call{m, i}.ref()
		switch {
		case ref == nil || depth == maxInlining:
			return false
		case m.Instructions[i].Op == classfile.GetStatic:
			return p.isConstantField(ref, depth+1)
		case ref.Class == "java.lang.Class":
			return ref.Name == "getName"
		}
		return slices.ContainsFunc(p.code.overloads(ref.Class, ref.Name), func(callee *method) bool {
			results := callee.operandsOf(func(in classfile.Instruction) bool { return in.Op == classfile.AReturn })
			if callee.Descriptor != ref.Descriptor || len(results) != 1 || !callee.isInlined() {
				return false
			}
			_, folds := p.folds(callee, depth+1, results...)
			return folds
		})
	}, values...)
}

func (m *method) operandsOf(selected func(classfile.Instruction) bool) (values []dataflow.Value) {
	for i, instruction := range m.Instructions {
		if selected(instruction) {
			values = append(values, m.Operand(i, 0))
		}
	}
	return values
}

// isConstantField holds for a final field whose initializer the builder runs or can simulate. The
// elements of an array may change.
func (p *program) isConstantField(ref *classfile.Ref, depth int) bool {
	initializers := p.code.overloads(ref.Class, "<clinit>")
	if len(initializers) == 0 || strings.HasPrefix(ref.Descriptor, "[") || !slices.ContainsFunc(initializers[0].class.Fields, func(field classfile.Member) bool {
		return field.Name == ref.Name && field.Flags.Has(classfile.Final)
	}) {
		return false
	}
	if p.registry.InitializedAtBuildTime(ref.Class) {
		return true
	}
	initializer := initializers[0]
	values := initializer.operandsOf(func(in classfile.Instruction) bool {
		field, _ := in.Constant.(*classfile.Ref)
		return in.Op == classfile.PutStatic && field.Name == ref.Name
	})
	_, folds := p.folds(initializer, depth, values...)
	return folds && len(values) == 1 && initializer.remainingCalls() == 0
}

// isInlined reports whether the builder inlines a method before its analysis, which it does if
// next to nothing of it remains.
func (m *method) isInlined() bool {
	isBound := m.Flags&(classfile.Static|classfile.Private|classfile.Final) != 0 || m.class.Flags.Has(classfile.Final)
	return isBound && m.remainingCalls() <= 1
}

// remainingCalls counts the calls outside of exception handlers that constant operands would not remove.
func (m *method) remainingCalls() (count int) {
	for _, i := range reach(0, m.successors) {
		op, ref := m.Instructions[i].Op, call{m, i}.ref()
		if op == classfile.InvokeDynamic || op.IsCall() && !dataflow.IsFolded(ref) && ref.Name != "desiredAssertionStatus" {
			count++
		}
	}
	return count
}
