package callsite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	constructor = "<init>"
	initializer = "<clinit>"
	object      = "java.lang.Object"
)

// program reads classes when they are asked for, and keeps its first error.
type program struct {
	path *classpath.Path
	// generated holds the names of the entries that frameworks' AOT steps wrote.
	generated map[string]bool
	classes   map[string]*class
	err       error
}

func newProgram(m *aotv1.Manifest, path *classpath.Path) *program {
	p := &program{path: path, generated: map[string]bool{}, classes: map[string]*class{}}
	for _, entry := range m.GetClassPath() {
		p.generated[entry.GetName()] = entry.GetFramework()
	}
	return p
}

type class struct {
	*classfile.Class
	file classpath.Class
	// own is the user's code. Generated code is followed too, but has no findings.
	own, generated bool
	methods        map[signature]*method
	// ancestry is the class and its super types, superclasses first, up to the first of the platform.
	ancestry []string
	// asks is what [class.asksForNativeImage] has worked out.
	asks *bool
	// assigned is the same for [program.assignments].
	assigned map[string]map[string][]site

	initialized, instantiated bool
	// instances are the instantiated classes of this type, and selectors the virtual calls through it.
	instances []*class
	selectors []*selector
}

type signature struct{ name, descriptor string }

type method struct {
	*classfile.Member
	class *class
	// reached is set if the method may run.
	reached bool
	// selectors are the calls that may lead here.
	selectors []*selector
	flow      *dataflow.Flow
	// completing and inlined are what [method.completes] and [method.inlining] have worked out.
	completing []bool
	inlined    *folding
}

// load returns nil for a class that is not on the class path.
func (p *program) load(name string) *class {
	c, known := p.classes[name]
	if known {
		return c
	}
	p.classes[name] = nil
	file, found := p.path.FindClass(name)
	if !found {
		return nil
	}
	generated := p.generated[file.Entry.Name]
	parsed, err := file.Parse()
	if err != nil || parsed.Name != name {
		if file.Entry.Own {
			p.err = cmp.Or(p.err, err)
		}
		return nil
	}
	c = &class{
		Class: parsed, file: file, own: file.Entry.Own && !generated, generated: generated,
		methods: map[signature]*method{}, assigned: map[string]map[string][]site{},
	}
	if !c.own && !generated {
		parsed.DropCode()
	}
	for i, m := range parsed.Methods {
		c.methods[signature{m.Name, m.Descriptor}] = &method{Member: &parsed.Methods[i], class: c}
	}
	p.classes[name] = c
	return c
}

// followed returns a class only if its code is part of the analysis, and reads no other.
func (p *program) followed(name string) *class {
	if c, known := p.classes[name]; known && (c == nil || c.own || c.generated) {
		return c
	}
	if file, found := p.path.FindClass(name); found && (file.Entry.Own || p.generated[file.Entry.Name]) {
		return p.load(name)
	}
	return nil
}

func (p *program) ancestry(c *class) []string {
	if c.ancestry != nil {
		return c.ancestry
	}
	seen := map[string]bool{"": true}
	add := func(names ...string) {
		for _, name := range names {
			if !seen[name] {
				seen[name], c.ancestry = true, append(c.ancestry, name)
			}
		}
	}
	add(c.Name)
	for super := c; super != nil && !seen[super.Super]; super = p.load(super.Super) {
		add(super.Super)
	}
	for i := 0; i < len(c.ancestry); i++ {
		if super := p.load(c.ancestry[i]); super != nil {
			add(super.Interfaces...)
		}
	}
	return c.ancestry
}

// superclasses returns c and those of its superclasses that are on the class path.
func (p *program) superclasses(c *class) (classes []*class) {
	for _, name := range p.ancestry(c) {
		super := p.load(name)
		if super == nil || super != c && super.Flags.Has(classfile.Interface) {
			break
		}
		classes = append(classes, super)
	}
	return classes
}

// method returns the implementation that c has or inherits, or else an abstract declaration.
func (p *program) method(c *class, s signature) (found *method) {
	if m := c.methods[s]; m != nil || s.name == constructor {
		return m
	}
	for _, name := range p.ancestry(c) {
		if super := p.load(name); super != nil && super.methods[s] != nil {
			if found = super.methods[s]; !found.Flags.Has(classfile.Abstract) {
				break
			}
		}
	}
	return found
}

// field returns the declaration of a field, and its class.
func (p *program) field(ref *classfile.Ref) (*class, classfile.Member) {
	if c := p.load(ref.Class); c != nil {
		for _, name := range p.ancestry(c) {
			super := p.load(name)
			if super == nil {
				continue
			}
			if i := slices.IndexFunc(super.Fields, func(f classfile.Member) bool { return f.Name == ref.Name }); i >= 0 {
				return super, super.Fields[i]
			}
		}
	}
	return nil, classfile.Member{Descriptor: ref.Descriptor}
}

// decode returns nil for a method without code.
func (p *program) decode(m *method) *classfile.Code {
	code, err := m.class.Decode(*m.Member)
	if err != nil {
		p.err = cmp.Or(p.err, m.class.file.Malformed(err))
	}
	return code
}

// flowOf analyzes a method on first use. One without code has no instructions.
func (p *program) flowOf(m *method) *dataflow.Flow {
	if m.flow == nil {
		m.flow = &dataflow.Flow{Code: &classfile.Code{}}
		if code := p.decode(m); code != nil {
			m.flow = dataflow.Analyze(*m.Member, code)
		}
	}
	return m.flow
}

// site is an instruction in a method.
type site struct {
	method *method
	index  int
}

// call is an instruction that calls a method, or that makes a lambda or a method reference of it.
type call struct {
	site
	*classfile.Ref
	// op is New for a constructor that is referred to.
	op     classfile.Opcode
	lambda *classfile.Dynamic
	// sure says that the program leads to the call with nothing in the way.
	sure bool
}

func callAt(at site, in *classfile.Instruction) (call, bool) {
	switch constant := in.Constant.(type) {
	case *classfile.Ref:
		return call{site: at, Ref: constant, op: in.Op}, in.Op.IsCall()
	case *classfile.Dynamic:
		if strings.HasSuffix(constant.Bootstrap.Class, ".LambdaMetafactory") && len(constant.Arguments) > 2 {
			handle, ok := constant.Arguments[1].(classfile.Handle)
			return call{site: at, Ref: handle.Ref, op: handle.Op, lambda: constant}, ok
		}
	}
	return call{}, false
}

// first is the number of the operand that is the first argument.
func (c call) first() int {
	if c.op == classfile.InvokeStatic {
		return 0
	}
	return 1
}

// parameters returns the erased types of the arguments.
func (c call) parameters() []classfile.Type {
	t, _ := classfile.ParseMethodType(c.Descriptor)
	return t.Parameters
}

// find returns the number of the first operand that is an argument of the given type, or -1.
func (c call) find(parameterType string) int {
	if i := slices.IndexFunc(c.parameters(), func(t classfile.Type) bool { return t.String() == parameterType }); i >= 0 {
		return c.first() + i
	}
	return -1
}
