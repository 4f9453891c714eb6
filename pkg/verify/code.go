package verify

import (
	"bytes"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// code reads the bytecode behind frames, each class and method once.
type code struct {
	path    *classpath.Path
	classes map[string]*class
}

type class struct {
	*classfile.Class
	content []byte
	methods map[string][]*method
}

type method struct {
	*dataflow.Flow
	classfile.Member
	class *class
}

// call is an instruction that a frame may be at.
type call struct {
	*method
	index int
}

func (c call) ref() *classfile.Ref {
	ref, _ := c.Instructions[c.index].Constant.(*classfile.Ref)
	return ref
}

// class returns nil for a class that is not in the image, or cannot be read.
func (c *code) class(name string) *class {
	found, known := c.classes[name]
	if !known {
		if content, err := c.path.ReadClass(name); err == nil {
			if parsed, err := classfile.Parse(content); err == nil {
				found = &class{Class: parsed, content: content, methods: map[string][]*method{}}
			}
		}
		c.classes[name] = found
	}
	return found
}

// overloads returns the methods of that name that have code.
func (c *code) overloads(className, name string) []*method {
	class := c.class(className)
	if class == nil {
		return nil
	}
	methods, known := class.methods[name]
	if known {
		return methods
	}
	for _, member := range class.Methods {
		if member.Name != name {
			continue
		}
		if body, err := class.Decode(member); body != nil && err == nil {
			methods = append(methods, &method{Flow: dataflow.Analyze(member, body), Member: member, class: class})
		}
	}
	class.methods[name] = methods
	return methods
}

// callsAt returns the calls on the line of stack[i] that may have led to the frame above it.
func (c *code) callsAt(stack []*recorder.Frame, i int) (calls []call) {
	// The one hook that is in the program's code leaves no frame of the method that it is for.
	callee := "loadClass"
	if i > 0 {
		callee = stack[i-1].Method
	}
	for _, m := range c.overloads(stack[i].Class, stack[i].Method) {
		for index, instruction := range m.Instructions {
			at := call{m, index}
			if instruction.Op.IsCall() && instruction.Line == max(stack[i].Line, 0) && at.ref() != nil && at.ref().Name == callee {
				calls = append(calls, at)
			}
		}
	}
	return calls
}

// names reports whether a class has a member's name as a string, or a class as a string or a reference.
func (c *class) names(name string, isClass bool) bool {
	internal := append([]byte{byte(len(name) >> 8), byte(len(name))}, strings.ReplaceAll(name, ".", "/")...)
	return slices.Contains(c.Strings, name) || isClass && bytes.Contains(c.content, internal)
}

// reach returns the instructions that can follow start, given what follows each.
func reach(start int, successors func(int) []int) []int {
	reached, seen := []int{start}, map[int]bool{start: true}
	for i := 0; i < len(reached); i++ {
		for _, next := range successors(reached[i]) {
			if !seen[next] {
				reached, seen[next] = append(reached, next), true
			}
		}
	}
	return reached
}

// successors returns what follows an instruction that throws nothing.
func (m *method) successors(i int) []int {
	next := slices.Clone(m.Instructions[i].Targets)
	if m.Instructions[i].Op.FallsThrough() && i+1 < len(m.Instructions) {
		next = append(next, i+1)
	}
	return next
}
