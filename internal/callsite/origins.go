package callsite

import (
	"slices"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// maxHops bounds the calls and fields through which one value is followed.
const maxHops = 6

// folding says whether the builder sees a value as a constant.
type folding int

const (
	folded folding = iota
	perhapsFolded
	notFolded
)

// trail is the way from a dynamic access back to where a value of it is made.
type trail struct {
	// at is the outermost call on the way, which is the place to report.
	at   site
	hops int
	// doubt is why the access may not fail, or not matter. It is empty if it surely does.
	doubt string
	// folding holds for the value as the access gets it.
	folding folding
}

func (t trail) doubting(condition bool, doubt string) trail {
	if condition && t.doubt == "" {
		t.doubt = doubt
	}
	return t
}

// frame is a running method.
type frame struct {
	method *method
	// caller is set if the search entered the method for the result of one call.
	caller *call
	outer  *frame
}

// origin is the instruction that makes a value. If only its type is known, it is a nop.
type origin struct {
	trail
	frame
	index int
	*classfile.Instruction
	// declared is the type of the parameter, field or result that the value is.
	declared classfile.Type
}

func (o origin) operand(n int) dataflow.Value { return o.method.flow.Operand(o.index, n) }

// search follows one value backwards: to the callers of a method, into the methods that return it,
// and to the initializers of final fields.
type search struct {
	*analysis
	// settles reports whether the type of a value tells enough.
	settles func(classfile.Type) bool
	seen    map[visit]bool
	found   []origin
}

type visit struct {
	frame
	source dataflow.Source
}

func (a *analysis) newSearch(settles func(classfile.Type) bool) *search {
	return &search{analysis: a, settles: settles, seen: map[visit]bool{}}
}

// argument returns the origins of an operand of a call.
func (a *analysis) argument(c call, operand int, t trail, settles func(classfile.Type) bool) []origin {
	s := a.newSearch(settles)
	s.operand(frame{method: c.method}, c, operand, t)
	return s.found
}

// operandOf returns the origins of a value that goes into another.
func (a *analysis) operandOf(o origin, v dataflow.Value, settles func(classfile.Type) bool) []origin {
	s := a.newSearch(settles)
	o.hops++ // A value may go into itself, in a loop.
	s.value(o.frame, v, o.trail)
	return s.found
}

func (s *search) unknown(f frame, t trail, declared classfile.Type) {
	s.found = append(s.found, origin{trail: t, frame: f, Instruction: &classfile.Instruction{}, declared: declared})
}

func (s *search) operand(f frame, c call, n int, t trail) {
	flow := s.flowOf(c.method)
	if c.lambda != nil && c.op == classfile.New {
		n--
	}
	captured := len(flow.Operands(c.index))
	if c.lambda == nil || n < captured {
		s.value(f, flow.Operand(c.index, n), t)
		return
	}
	descriptor, _ := c.lambda.Arguments[2].(classfile.MethodDescriptor)
	if supplied, _ := classfile.ParseMethodType(string(descriptor)); n-captured < len(supplied.Parameters) {
		s.unknown(f, t, supplied.Parameters[n-captured])
	}
}

func (s *search) value(f frame, v dataflow.Value, t trail) {
	if s.budget--; len(v) == 0 || t.hops > maxHops || s.budget < 0 {
		s.unknown(f, t, classfile.Type{})
		return
	}
	if len(v) > 1 {
		t.folding = notFolded
	}
	for _, source := range v {
		if key := (visit{f, source}); !s.seen[key] {
			s.seen[key] = true
			s.source(f, source, t)
		}
	}
}

func (s *search) source(f frame, source dataflow.Source, t trail) {
	if number, isParameter := source.Parameter(); isParameter {
		s.parameter(f, number, t)
		return
	}
	o := origin{trail: t, frame: f, index: int(source), Instruction: &f.method.flow.Instructions[source]}
	o.declared = s.declaredType(o)
	ref, _ := o.Constant.(*classfile.Ref)
	switch {
	case s.settles != nil && s.settles(o.declared):
	case o.Op == classfile.CheckCast || o.Op == classfile.InvokeStatic && ref.Name == "requireNonNull":
		s.value(f, o.operand(0), t)
		return
	case (o.Op == classfile.GetStatic || o.Op == classfile.GetField) && s.finalField(o, ref), o.Op.IsCall() && s.result(o):
		return
	}
	s.found = append(s.found, o)
}

func (s *search) parameter(f frame, number int, t trail) {
	m := f.method
	declared := parameterType(m, number)
	if s.settles != nil && s.settles(declared) {
		s.unknown(f, t, declared)
		return
	}
	if f.caller != nil {
		s.operand(*f.outer, *f.caller, number, t)
		return
	}
	t.hops++
	t.folding = max(t.folding, m.inlining())
	t = t.doubting(m.examines(dataflow.Parameter(number)), doubtBranch)
	s.unknown(f, t, declared) // For the callers that cannot be seen.
	for _, through := range m.selectors {
		for _, c := range through.calls {
			if s.budget--; s.budget < 0 {
				return
			}
			if !c.method.class.own {
				continue
			}
			outer := t.doubting(len(through.targets) > 1, doubtBranch).doubting(!c.sure, doubtReach)
			outer = outer.doubting(c.method.tolerates(s.flowOf(c.method).Code, c.index, isAnyFailure), doubtCaught)
			if outer.at = c.site; c.lambda != nil {
				outer.folding = notFolded
			}
			s.operand(frame{method: c.method}, c, number, outer)
		}
	}
}

// finalField follows a field into what its class assigns to it.
func (s *search) finalField(o origin, ref *classfile.Ref) (followed bool) {
	c, field := s.field(ref)
	if c == nil || !c.own || !field.Flags.Has(classfile.Final) {
		return false
	}
	assigner := initializer
	if o.hops++; o.Op == classfile.GetField {
		assigner, o.folding = constructor, notFolded
		// Each object has a value of its own, and not each need come to the access.
		o.trail = o.doubting(true, doubtBranch)
	}
	for _, at := range s.assignments(c, assigner)[ref.Name] {
		operands := at.method.flow.Operands(at.index)
		if len(operands) > 0 {
			s.value(frame{method: at.method}, operands[len(operands)-1], o.trail)
			followed = true
		}
	}
	return followed
}

// assignments returns, by field, where the methods of a name assign it.
func (p *program) assignments(c *class, name string) map[string][]site {
	if c.assigned[name] != nil {
		return c.assigned[name]
	}
	sites := map[string][]site{}
	for _, declared := range c.Methods {
		if declared.Name != name {
			continue
		}
		m := c.methods[signature{name, declared.Descriptor}]
		for i, in := range p.flowOf(m).Instructions {
			if ref, _ := in.Constant.(*classfile.Ref); (in.Op == classfile.PutStatic || in.Op == classfile.PutField) && ref.Class == c.Name {
				sites[ref.Name] = append(sites[ref.Name], site{m, i})
			}
		}
	}
	c.assigned[name] = sites
	return sites
}

// result follows a call into the only method that it can lead to, if that returns in one place.
func (s *search) result(o origin) (followed bool) {
	c, _ := callAt(site{o.method, o.index}, o.Instruction)
	through := s.targets[c.site]
	if through == nil || len(through.targets) != 1 || !through.targets[0].class.own {
		return false
	}
	callee := through.targets[0]
	instructions := s.flowOf(callee).Instructions
	isReturn := func(in classfile.Instruction) bool { return in.Op == classfile.AReturn }
	exit := slices.IndexFunc(instructions, isReturn)
	if exit < 0 || slices.ContainsFunc(instructions[exit+1:], isReturn) || len(callee.flow.Operand(exit, 0)) != 1 {
		return false
	}
	o.hops++
	o.folding = max(o.folding, callee.inlining())
	s.value(frame{method: callee, caller: &c, outer: &o.frame}, callee.flow.Operand(exit, 0), o.trail)
	return true
}

// declaredType returns the most precise type that the code states for an instruction's result.
func (p *program) declaredType(o origin) (t classfile.Type) {
	flow := o.method.flow
	for _, user := range flow.Users(dataflow.Source(o.index)) {
		if flow.Instructions[user].Op != classfile.AStore {
			continue
		}
		for _, v := range flow.Variables {
			if v.Slot == flow.Instructions[user].Number && v.Start <= user+1 && user+1 < v.End {
				if t, _ = classfile.ParseType(v.Signature); slices.ContainsFunc(t.Arguments, p.namesData) {
					return t
				}
			}
		}
	}
	switch constant := o.Constant.(type) {
	case string:
		return classfile.Type{Name: "java.lang.String"}
	case classfile.Type:
		if o.Op == classfile.LDC {
			return classfile.Type{Name: "java.lang.Class", Arguments: []classfile.Type{constant}}
		}
		return constant
	case *classfile.Ref:
		if !o.Op.IsCall() {
			_, field := p.field(constant)
			t, _ = field.Type()
			return t
		}
		declaration := classfile.Member{Descriptor: constant.Descriptor}
		if c := p.load(constant.Class); c != nil {
			if m := p.method(c, signature{constant.Name, constant.Descriptor}); m != nil {
				declaration = *m.Member
			}
		}
		methodType, _ := declaration.MethodType()
		return methodType.Result
	}
	return classfile.Type{}
}

func parameterType(m *method, number int) classfile.Type {
	if !m.Flags.Has(classfile.Static) {
		if number--; number < 0 {
			return classfile.Type{Name: m.class.Name}
		}
	}
	erased, _ := classfile.ParseMethodType(m.Descriptor)
	// A signature leaves out the parameters that the compiler adds.
	if generic, _ := m.MethodType(); len(generic.Parameters) == len(erased.Parameters) {
		erased = generic
	}
	if number >= len(erased.Parameters) {
		return classfile.Type{}
	}
	return erased.Parameters[number]
}

// inlining says whether constants pass into and out of the method. The builder inlines a method
// before its analysis if at most one operation is left of it, and that is no allocation.
func (m *method) inlining() folding {
	if m.inlined != nil {
		return *m.inlined
	}
	code, verdict, straight, operations := m.flow.Code, folded, true, 0
	for i, in := range code.Instructions {
		straight = straight && in.Targets == nil
		ref, _ := in.Constant.(*classfile.Ref)
		isEmptyArray := in.Op == classfile.ANewArray && i > 0 && code.Instructions[i-1].Op == classfile.SIPush && code.Instructions[i-1].Number == 0
		allocates := (in.Op == classfile.New || in.Op == classfile.ANewArray) && !isEmptyArray
		switch {
		case !m.completes(code, i): // What throws is mostly gone once the constants are in.
		case allocates && straight && m.Name != constructor:
			verdict = notFolded
		case allocates || in.Op.IsCall() && !dataflow.IsFolded(ref) && ref.Name != "requireNonNull":
			if operations++; operations > 1 || allocates {
				verdict = max(verdict, perhapsFolded)
			}
		}
		straight = straight && in.Op.FallsThrough()
	}
	m.inlined = &verdict
	return verdict
}
