package callsite

import (
	"context"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// selector is a method as calls name it.
type selector struct {
	signature
	calls   []call
	targets []*method
}

type selectorKey struct {
	class *class
	signature
	virtual bool
}

// reach finds the methods that may run, by rapid type analysis: a virtual call leads to the classes
// that running code instantiates. It first follows what is sure, and then the rest.
type reach struct {
	*program
	registry  *access.Registry
	selectors map[selectorKey]*selector
	// targets has the selector of each call into code that is followed.
	targets map[site]*selector
	// providers holds the user's classes by the service that they provide.
	providers map[string][]*class

	queue    []*method
	doubtful []func()
	doubting bool

	// instantiations and libraryCalls are in the order in which they were found.
	instantiations []*class
	libraryCalls   []call
}

// perhaps puts off a step that the program may never take.
func (r *reach) perhaps(step func()) { r.doubtful = append(r.doubtful, step) }

func (r *reach) take(sure bool, step func()) {
	if sure || r.doubting {
		step()
	} else {
		r.perhaps(step)
	}
}

func (r *reach) run(ctx context.Context) {
	for ctx.Err() == nil && r.err == nil {
		switch {
		case len(r.queue) > 0:
			m := r.queue[0]
			r.queue = r.queue[1:]
			r.scan(m)
		case len(r.doubtful) > 0:
			step := r.doubtful[0]
			r.doubtful, r.doubting = r.doubtful[1:], true
			step()
		default:
			return
		}
	}
}

func (r *reach) enter(m *method) {
	if m != nil && !m.reached && m.Code != nil {
		m.reached, r.queue = true, append(r.queue, m)
		r.initialize(m.class)
	}
}

func (r *reach) initialize(c *class) {
	if c == nil || c.initialized {
		return
	}
	c.initialized = true
	r.initialize(r.followed(c.Super))
	r.enter(c.methods[signature{initializer, "()V"}])
}

func (r *reach) instantiate(c *class) {
	if c == nil || c.instantiated || c.Flags&(classfile.Abstract|classfile.Interface) != 0 {
		return
	}
	c.instantiated, r.instantiations = true, append(r.instantiations, c)
	r.initialize(c)
	for _, name := range r.ancestry(c) {
		super := r.followed(name)
		if super == nil {
			r.callBack(c, name)
			continue
		}
		super.instances = append(super.instances, c)
		for _, s := range super.selectors {
			r.link(s, r.method(c, s.signature))
		}
	}
}

var (
	withoutCallbacks = strings.Fields("java.lang.Object java.lang.Record java.lang.Enum java.io.Serializable java.lang.Cloneable")
	// usualCallbacks are methods of the JDK's interfaces, which cannot be read.
	usualCallbacks = strings.Fields("accept apply call close compare compareTo get handle invoke run test")
)

// callBack enters the methods of c that a library or the JDK can call through one of its own types.
func (r *reach) callBack(c *class, super string) {
	if library := r.load(super); library != nil {
		for _, m := range library.Methods {
			if m.Flags&(classfile.Static|classfile.Private) == 0 && m.Name != constructor {
				r.enter(r.method(c, signature{m.Name, m.Descriptor}))
			}
		}
		return
	}
	if slices.Contains(withoutCallbacks, super) {
		return
	}
	for _, declaring := range r.superclasses(c) {
		for _, m := range declaring.Methods {
			if !m.Flags.Has(classfile.Static) && m.Flags&(classfile.Public|classfile.Protected) != 0 && m.Name != constructor {
				r.take(slices.Contains(usualCallbacks, m.Name), func() { r.enter(r.method(c, signature{m.Name, m.Descriptor})) })
			}
		}
	}
}

// invoke returns the selector of a method, after entering what it leads to so far.
func (r *reach) invoke(c *class, name signature, virtual bool) *selector {
	key := selectorKey{c, name, virtual}
	if s := r.selectors[key]; s != nil {
		return s
	}
	s := &selector{signature: name}
	r.selectors[key] = s
	if m := r.method(c, name); !virtual || m != nil && m.Flags&(classfile.Private|classfile.Static) != 0 {
		r.link(s, m)
		return s
	}
	c.selectors = append(c.selectors, s)
	for _, instance := range c.instances {
		r.link(s, r.method(instance, name))
	}
	return s
}

func (r *reach) link(s *selector, m *method) {
	if m != nil && m.Code != nil && !slices.Contains(m.selectors, s) {
		s.targets, m.selectors = append(s.targets, m), append(m.selectors, s)
		r.enter(m)
	}
}

func (r *reach) scan(m *method) {
	code := r.decode(m)
	if code == nil {
		return
	}
	// What the builder runs on its JVM needs no hints, but the objects that it makes live on.
	atBuildTime := m.Name == initializer && r.registry.InitializedAtBuildTime(m.class.Name)
	sure := !atBuildTime
	for i := range code.Instructions {
		in := &code.Instructions[i]
		if in.Constant == nil {
			continue
		}
		sure = sure && !r.testsForNativeImage(in)
		if c, isCall := callAt(site{m, i}, in); !isCall {
			r.take(sure, func() { r.use(in) })
		} else if !atBuildTime {
			r.take(sure && !m.tolerates(code, i, isLookupFailure), func() { r.call(c) })
		}
	}
}

func (r *reach) use(in *classfile.Instruction) {
	switch constant := in.Constant.(type) {
	case *classfile.Ref:
		if in.Op == classfile.GetStatic || in.Op == classfile.PutStatic {
			r.initialize(r.followed(constant.Class))
		}
	case classfile.Type:
		switch in.Op {
		case classfile.New:
			r.instantiate(r.followed(constant.Name))
		case classfile.LDC:
			r.provide(constant.Name)
		}
	}
}

func (r *reach) call(c call) {
	c.sure = !r.doubting
	callee := r.followed(c.Class)
	if callee != nil {
		if c.op == classfile.New {
			r.instantiate(callee)
		}
		name := signature{c.Name, c.Descriptor}
		s := r.invoke(callee, name, c.op == classfile.InvokeVirtual || c.op == classfile.InvokeInterface)
		s.calls, r.targets[c.site] = append(s.calls, c), s
		m := r.method(callee, name)
		if m == nil || m.class.own || m.class.generated {
			return
		}
		c.Ref = &classfile.Ref{Class: m.class.Name, Name: c.Name, Descriptor: c.Descriptor} // It is inherited from a library.
	}
	if c.method.class.own && ruleFor(c.Ref) != nil {
		r.libraryCalls = append(r.libraryCalls, c)
	}
}

var (
	nativeImageTests      = strings.Fields("org.graalvm.nativeimage.ImageInfo org.springframework.core.NativeDetector org.springframework.aot.AotDetector")
	nativeImageProperties = []string{"org.graalvm.nativeimage.imagecode", "org.graalvm.nativeimage.kind", "Substrate VM"}
)

// testsForNativeImage reports whether an instruction may tell an executable from a JVM, in which
// case what follows may be only for the JVM.
func (r *reach) testsForNativeImage(in *classfile.Instruction) bool {
	switch constant := in.Constant.(type) {
	case string:
		return slices.Contains(nativeImageProperties, constant)
	case *classfile.Ref:
		if constant.Descriptor != "Z" && constant.Descriptor != "()Z" {
			return false
		}
		c := r.followed(constant.Class)
		return slices.Contains(nativeImageTests, constant.Class) || c != nil && c.asksForNativeImage()
	}
	return false
}
