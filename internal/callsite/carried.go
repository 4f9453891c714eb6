package callsite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

const httpEntity = "org.springframework.http.HttpEntity"

// shape is what a library does with one class. Unlike the walk of package hints, which registers all
// that may be needed, it holds only what will be.
type shape struct {
	gaps []gap
	// carried are the types of its properties and its subtypes.
	carried []carried
	// generic says that it holds values of its type arguments.
	generic bool
}

// gap is a hint that is missing.
type gap struct {
	access.Access
	// problem completes a sentence about the class of the access.
	problem, doubt string
}

type carried struct {
	classfile.Type
	// by names the member or the class that leads to it.
	by, doubt string
}

// carry reports what is missing for values of the types, and for all that they hold. Each class is
// walked once for the sure calls and once for the others, so its gaps are told at the first of them.
func (a *analysis) carry(b binder, roots []typed) {
	for _, root := range roots {
		if root.Kind == classfile.ClassKind {
			a.later(func() { a.walk(b, root) })
		}
	}
}

func (a *analysis) walk(b binder, root typed) {
	for queue := []carried{{Type: root.Type, doubt: root.doubt}}; len(queue) > 0; queue = queue[1:] {
		current := queue[0]
		if current.Kind != classfile.ClassKind {
			continue
		}
		t := trail{at: root.at, doubt: current.doubt}.doubting(a.replaced[b.library], doubtAdapter)
		bound := boundClass{b, current.Name}
		s, known := a.shapes[bound]
		if !known {
			s = a.shapeOf(b, current.Name)
			a.shapes[bound] = s
		}
		if s.generic {
			arguments := current.Arguments
			if b.library != serialization && strings.HasSuffix(current.Name, "Map") && len(arguments) == 2 {
				arguments = arguments[1:] // Keys are written as texts.
			}
			for _, argument := range arguments {
				queue = append(queue, carried{argument, current.by, t.doubt})
			}
		}
		if !a.firstTime(t, bound) {
			continue
		}
		if c := a.load(current.Name); c != nil && !b.reading {
			t = t.doubting(!isOnlyInstance(c), doubtSubclass)
		}
		for _, g := range s.gaps {
			a.report(t.doubting(g.doubt != "", g.doubt), g.Class, describe(b, root.Type, current, g), g.Access)
		}
		for _, next := range s.carried {
			next.doubt = t.doubting(next.doubt != "", next.doubt).doubting(a.filtered[b.library], doubtAdapter).doubt
			queue = append(queue, next)
		}
	}
}

// isOnlyInstance reports whether a value of a type has that very class, and need not be null.
func isOnlyInstance(c *class) bool {
	return !c.own || c.Flags.Has(classfile.Enum) || c.instantiated && len(c.instances) == 1
}

func describe(b binder, root classfile.Type, current carried, g gap) string {
	action := map[bool]string{true: "reads", false: "writes"}[b.reading]
	text := fmt.Sprintf("%s %s with %s", action, genericName(root), b.library)
	switch {
	case current.by != "":
		return fmt.Sprintf("%s; %s leads to %s, and %s %s", text, current.by, current.Name, g.Class, g.problem)
	case g.Class == root.String():
		return text + ", and that class " + g.problem
	}
	return text + ", and " + g.Class + " " + g.problem
}

func genericName(t classfile.Type) string {
	if len(t.Arguments) == 0 {
		return t.String()
	}
	var arguments []string
	for _, argument := range t.Arguments {
		arguments = append(arguments, genericName(argument))
	}
	return t.Name + "<" + strings.Join(arguments, ", ") + ">" + strings.Repeat("[]", t.Dimensions)
}

// streamedValues are JDK classes that a stream can hold only with a hint.
var streamedValues = strings.Fields(`java.lang.String java.lang.Integer java.lang.Long java.lang.Double java.lang.Boolean
	java.math.BigDecimal java.util.ArrayList java.util.Date java.util.HashMap java.util.HashSet java.util.LinkedHashMap java.util.UUID`)

func (a *analysis) shapeOf(b binder, name string) *shape {
	c := a.load(name)
	switch {
	case c == nil:
		s := &shape{generic: isContainer(name)}
		if wanted := (access.Access{Kind: access.Serialization, Class: name}); b.library == serialization &&
			slices.Contains(streamedValues, name) && !a.registry.Allows(wanted) {
			s.gaps = []gap{{wanted, "has no hint", doubtPlatform}}
		}
		return s
	case name == httpEntity:
		return &shape{generic: true}
	case b.library == serialization:
		return a.streamShape(c)
	}
	return a.beanShape(b, c)
}

func (a *analysis) streamShape(c *class) *shape {
	s := &shape{}
	if c.Flags&(classfile.Interface|classfile.Enum) != 0 {
		return s
	}
	for _, declaring := range a.superclasses(c) {
		if !slices.ContainsFunc(a.ancestry(declaring), func(name string) bool {
			return name == "java.io.Serializable" || name == "java.io.Externalizable" || access.InPlatform(name) && strings.HasSuffix(name, "Exception")
		}) {
			break
		}
		if wanted := (access.Access{Kind: access.Serialization, Class: declaring.Name}); !a.registry.Allows(wanted) {
			s.gaps = []gap{{Access: wanted, problem: "has no hint"}}
			return s // Its hint brings those of the rest.
		}
		if slices.ContainsFunc(declaring.Methods, func(m classfile.Member) bool {
			return m.Name == "writeObject" || m.Name == "writeReplace" || m.Name == "writeExternal"
		}) {
			break
		}
		for _, field := range declaring.Fields {
			if field.Flags&(classfile.Static|classfile.Transient) == 0 {
				s.hold(declaring, field, "")
			}
		}
	}
	return s
}

// hold adds the type of a field, a getter or a setter.
func (s *shape) hold(c *class, m classfile.Member, doubt string) {
	t, err := m.Type()
	if isMethod(m) {
		var methodType classfile.MethodType
		methodType, err = m.MethodType()
		t = append(methodType.Parameters, methodType.Result)[0]
	}
	if err == nil {
		s.generic = s.generic || hasVariable(t)
		s.carried = append(s.carried, carried{t, c.Name + "." + m.Name, doubt})
	}
}

func hasVariable(t classfile.Type) bool {
	return t.Kind == classfile.VariableKind || slices.ContainsFunc(t.Arguments, hasVariable)
}
