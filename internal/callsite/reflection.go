package callsite

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// unlessFolded returns the trail of a call that the builder resolves by itself if its operands are
// constants, and whether it is left for run time.
func unlessFolded(t trail) (trail, bool) {
	return t.doubting(t.folding == perhapsFolded, doubtInlining), t.folding != folded
}

func (a *analysis) forName(c call, t trail) {
	if !dataflow.IsFolded(c.Ref) {
		t.folding = notFolded
	}
	if strings.HasPrefix(c.Descriptor, "(Ljava/lang/Module;") {
		t = t.doubting(c.method.toleratesNull(c.index), doubtNull)
	}
	for _, name := range a.texts(a.argument(c, c.find("java.lang.String"), t, nil)) {
		if t, atRunTime := unlessFolded(name.trail); name.open {
			a.needAnyClass(t, name.value)
		} else if atRunTime && a.path.HasClass(name.value) {
			a.need(t, access.Access{Kind: access.Class, Class: name.value})
		}
	}
}

// needAnyClass is for a name of which only the start is known. The lookup fails whatever the rest
// is, if no class that it could complete to has a hint.
func (a *analysis) needAnyClass(t trail, prefix string) {
	if !strings.Contains(prefix, ".") || access.InPlatform(prefix) {
		return
	}
	a.later(func() {
		if !a.firstTime(t, prefix) {
			return
		}
		var candidates []access.Access
		for _, entry := range a.path.UnderPackage(prefix) {
			for _, name := range entry.Classes(prefix) {
				candidate := access.Access{Kind: access.Class, Class: name}
				if a.registry.Allows(candidate) {
					return
				}
				t, candidates = t.doubting(!entry.Own, doubtLibrary), append(candidates, candidate)
			}
		}
		if len(candidates) == 0 {
			return
		}
		if strings.HasSuffix(prefix, ".") {
			candidates = []access.Access{{Kind: access.Class, Class: prefix + "**"}}
		}
		a.report(t, prefix+"*", "looks up a class whose name starts with "+prefix+", and none of those has a hint", candidates...)
	})
}

func (a *analysis) newInstance(c call, t trail) {
	for _, class := range a.classArgument(c, 0, t) {
		a.need(class.trail, access.Access{Kind: access.Constructor, Class: class.Name, Use: true})
	}
}

// classArgument returns the classes of the class path that an operand may be.
func (a *analysis) classArgument(c call, operand int, t trail) []typed {
	return slices.DeleteFunc(a.literals(a.argument(c, operand, t, nil)), func(class typed) bool {
		return class.Dimensions > 0 || a.load(class.Name) == nil
	})
}

func memberKind(method string) access.Kind {
	switch {
	case strings.Contains(method, "Constructor"):
		return access.Constructor
	case strings.Contains(method, "Method"):
		return access.Method
	}
	return access.Field
}

// memberUses are the methods of Constructor, Method and Field that need more than a lookup.
var memberUses = strings.Fields("newInstance invoke get getInt getLong getBoolean getDouble set setInt setLong setBoolean setDouble")

// lookUpMember is for getMethod and the like.
func (a *analysis) lookUpMember(c call, t trail) {
	flow, kind := c.method.flow, memberKind(c.Name)
	used := slices.ContainsFunc(flow.Users(dataflow.Source(c.index)), func(user int) bool { return calls(flow.Code, user, memberUses...) })
	var name string
	if kind != access.Constructor {
		origins := a.argument(c, 1, t, nil)
		if names := a.texts(origins); len(origins) == 1 && len(names) == 1 && !names[0].open {
			name = names[0].value
		}
	}
	if operands := flow.Operands(c.index); c.lambda != nil || len(operands) == 0 {
		t.folding = notFolded
	} else {
		t.folding = a.foldingOf(c.method, 0, operands[1:]...)
	}
	for _, class := range a.classArgument(c, 0, t) {
		t, atRunTime := unlessFolded(class.trail)
		switch {
		case !atRunTime:
		case name != "" && !a.declares(class.Name, kind, name): // It is the JDK's, or a JVM finds none either.
		case name != "" || kind == access.Constructor:
			a.need(t, access.Access{Kind: kind, Class: class.Name, Name: name, AnyParameters: true, Use: used})
		default:
			a.needMembers(t.doubting(t.hops > 0, doubtBranch), class.Name, kind, !strings.Contains(c.Name, "Declared"), used, false)
		}
	}
}

func (p *program) declares(class string, kind access.Kind, name string) bool {
	return slices.ContainsFunc(p.ancestry(p.load(class)), func(super string) bool {
		c := p.load(super)
		return c != nil && slices.ContainsFunc(membersOf(c, kind), func(m classfile.Member) bool { return m.Name == name })
	})
}

// foldingOf says whether the builder sees constants in values of a method. It does not ask what
// the callers pass, and leans to yes.
func (a *analysis) foldingOf(m *method, depth int, values ...dataflow.Value) folding {
	parameters, ok := m.flow.Folds(func(i int) bool {
		ref := m.flow.Instructions[i].Constant.(*classfile.Ref)
		if m.flow.Instructions[i].Op == classfile.GetStatic {
			c, field := a.field(ref)
			return c == nil || field.Flags.Has(classfile.Final) || a.registry.InitializedAtBuildTime(c.Name)
		}
		through := a.targets[site{m, i}]
		if through == nil || len(through.targets) != 1 {
			return ref.Class == "java.lang.Class" || ref.Name == "getClass" || ref.Name == "requireNonNull"
		}
		callee := through.targets[0]
		exit := slices.IndexFunc(a.flowOf(callee).Instructions, func(in classfile.Instruction) bool { return in.Op == classfile.AReturn })
		return depth > 1 || exit >= 0 && callee.inlining() != notFolded && a.foldingOf(callee, depth+1, callee.flow.Operand(exit, 0)) != notFolded
	}, values...)
	switch {
	case !ok:
		return notFolded
	case len(parameters) > 0:
		return m.inlining()
	}
	return folded
}

// listMembers is for getDeclaredMethods and the like, which fail in silence.
func (a *analysis) listMembers(c call, t trail) {
	for _, class := range a.classArgument(c, 0, t) {
		if c.Name == "getRecordComponents" {
			a.need(class.trail, access.Access{Kind: access.RecordComponents, Class: class.Name})
			continue
		}
		// Code that looks through whatever class it is given may look for what this one does not have.
		t := class.doubting(class.at != c.site, doubtBranch)
		a.needMembers(t, class.Name, memberKind(c.Name), !strings.Contains(c.Name, "Declared"), false, true)
	}
}

var lists = map[access.Kind]access.Kind{access.Constructor: access.Constructors, access.Method: access.Methods, access.Field: access.Fields}

type listing struct {
	class            string
	kind             access.Kind
	public, use, all bool
}

// needMembers reports a class none of whose members of a kind are there, or with all, that lacks some.
func (a *analysis) needMembers(t trail, name string, kind access.Kind, public, use, all bool) {
	list := access.Access{Kind: lists[kind], Class: name, Public: public}
	a.later(func() {
		if !a.firstTime(t, listing{name, kind, public, use, all}) || all && a.registry.Allows(list) {
			return
		}
		classes := []*class{a.load(name)}
		if public && kind != access.Constructor {
			classes = a.superclasses(classes[0])
		}
		// Programs get by with a list that is short, but hardly without a constructor or an annotated member.
		present, absent, missed := 0, 0, kind == access.Constructor
		for _, c := range classes {
			for _, m := range membersOf(c, kind) {
				switch {
				case present > 0 && absent > 0 || m.Flags.Has(classfile.Synthetic) || public && !m.Flags.Has(classfile.Public):
				case a.registry.Allows(memberAccess(c, m, use)):
					present++
				default:
					absent, missed = absent+1, missed || len(m.Annotations) > 0
				}
			}
		}
		switch {
		case absent == 0:
		case !all && present == 0:
			a.report(t, name, "looks up a "+string(kind)+" of "+name+", and none has a hint", list)
		case all:
			a.report(t.doubting(present > 0, doubtPartial).doubting(!missed, doubtNull), name, list.String()+", and the executable leaves out those without a hint", list)
		}
	})
}

func membersOf(c *class, kind access.Kind) []classfile.Member {
	if kind == access.Field {
		return c.Fields
	}
	return slices.DeleteFunc(slices.Clone(c.Methods), func(m classfile.Member) bool {
		return m.Name == initializer || (m.Name == constructor) != (kind == access.Constructor)
	})
}

func isMethod(m classfile.Member) bool { return strings.HasPrefix(m.Descriptor, "(") }

func memberAccess(c *class, m classfile.Member, use bool) access.Access {
	a := access.Access{Kind: access.Field, Class: c.Name, Name: m.Name, Use: use}
	if isMethod(m) {
		if a.Kind = access.Method; m.Name == constructor {
			a.Kind, a.Name = access.Constructor, ""
		}
		t, _ := classfile.ParseMethodType(m.Descriptor)
		for _, parameter := range t.Parameters {
			a.Parameters = append(a.Parameters, parameter.String())
		}
	}
	return a
}

// copyProperties is for Spring's BeanUtils, which copies nothing if it sees no accessors.
func (a *analysis) copyProperties(c call, t trail) {
	for operand := range 2 {
		for _, class := range a.classesOf(a.argument(c, operand, t, a.isConcrete)) {
			a.needMembers(class.trail, class.Name, access.Method, true, true, false)
		}
	}
}

// newUpdater is for AtomicIntegerFieldUpdater and its kin, whose field the builder registers.
func (a *analysis) newUpdater(c call, t trail) {
	for _, class := range a.classArgument(c, 0, t) {
		for _, name := range a.texts(a.argument(c, c.find("java.lang.String"), t, nil)) {
			a.grant(access.Access{Kind: access.Field, Class: class.Name, Name: name.value})
		}
	}
}
