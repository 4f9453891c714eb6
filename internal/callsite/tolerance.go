package callsite

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// This file tells whether code is prepared for a failure, or may steer around it.

var lookupFailures = strings.Fields(`java.lang.ClassNotFoundException java.lang.NoSuchMethodException java.lang.NoSuchFieldException
	java.lang.InstantiationException java.lang.ReflectiveOperationException java.util.MissingResourceException`)

func isLookupFailure(exception string) bool { return slices.Contains(lookupFailures, exception) }

func isAnyFailure(exception string) bool { return exception != "" }

// tolerates reports whether the method catches a failure of an instruction, and may then go on.
func (m *method) tolerates(code *classfile.Code, instruction int, catches func(exception string) bool) bool {
	return slices.ContainsFunc(code.Handlers, func(h classfile.Handler) bool {
		return h.Start <= instruction && instruction < h.End && catches(h.Class) && m.completes(code, h.Target)
	})
}

// completes reports whether a path from an instruction returns or loops, rather than throws or exits.
func (m *method) completes(code *classfile.Code, instruction int) bool {
	if m.completing == nil {
		m.completing = make([]bool, len(code.Instructions)+1)
		for i, in := range slices.Backward(code.Instructions) {
			ref, _ := in.Constant.(*classfile.Ref)
			exits := ref != nil && ref.Class == "java.lang.System" && ref.Name == "exit"
			m.completing[i] = in.Op.IsReturn() || in.Op.FallsThrough() && !exits && m.completing[i+1] ||
				slices.ContainsFunc(in.Targets, func(target int) bool { return target <= i || m.completing[target] })
		}
	}
	return m.completing[instruction]
}

// toleratesNull reports whether the method may go on if an instruction gives null, or leaves that to others.
func (m *method) toleratesNull(instruction int) bool {
	code := m.flow.Code
	return slices.ContainsFunc(m.flow.Users(dataflow.Source(instruction)), func(user int) bool {
		in := code.Instructions[user]
		switch in.Op {
		case classfile.AReturn, classfile.PutField, classfile.PutStatic:
			return true
		case classfile.IfNonNull:
			return m.completes(code, user+1)
		case classfile.IfNull:
			// try-with-resources tests for null only before it closes.
			return !calls(code, user+2, "close") && m.completes(code, in.Targets[0])
		}
		return calls(code, user, "ofNullable", "isNull", "nonNull", "exists", "isReadable")
	})
}

func calls(code *classfile.Code, instruction int, names ...string) bool {
	if instruction >= len(code.Instructions) {
		return false
	}
	ref, isRef := code.Instructions[instruction].Constant.(*classfile.Ref)
	return isRef && slices.Contains(names, ref.Name)
}

// examines reports whether the method may choose its way by what a parameter is. Tests against the
// JDK's types do not count, since the user's types pass them by.
func (m *method) examines(parameter dataflow.Source) bool {
	isPlatformType := func(constant any) bool {
		t, isType := constant.(classfile.Type)
		return isType && access.InPlatform(t.Name)
	}
	namesPlatformType := func(v dataflow.Value) bool {
		return len(v) == 1 && v[0] >= 0 && m.flow.Instructions[v[0]].Op == classfile.LDC && isPlatformType(m.flow.Instructions[v[0]].Constant)
	}
	return slices.ContainsFunc(m.flow.Users(parameter), func(user int) bool {
		in := m.flow.Instructions[user]
		switch constant := in.Constant.(type) {
		case classfile.Type:
			return in.Op == classfile.InstanceOf && !isPlatformType(constant)
		case *classfile.Dynamic:
			return constant.Name == "typeSwitch"
		case *classfile.Ref:
			decides := in.Op.IsCall() && (strings.HasSuffix(constant.Descriptor, ")Z") || constant.Name == "get" || constant.Name == "getAnnotation")
			return decides && !slices.ContainsFunc(m.flow.Operands(user), namesPlatformType)
		}
		return (in.Op == classfile.IfACmpEq || in.Op == classfile.IfACmpNe) && !slices.ContainsFunc(m.flow.Operands(user), namesPlatformType)
	})
}

func (c *class) asksForNativeImage() bool {
	if c.asks == nil {
		c.asks = new(slices.ContainsFunc(c.Strings, func(text string) bool { return slices.Contains(nativeImageProperties, text) }) ||
			slices.ContainsFunc(c.Calls, func(call classfile.MethodRef) bool { return slices.Contains(nativeImageTests, call.Class) }))
	}
	return *c.asks
}
