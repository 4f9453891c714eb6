package callsite

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// This file tells from origins what values are: texts, classes, generic types, or objects of a type.

// text is a string, or with open the start of one.
type text struct {
	trail
	value string
	open  bool
}

type typed struct {
	trail
	classfile.Type
}

func (o origin) calls(class string, names ...string) bool {
	ref, _ := o.Constant.(*classfile.Ref)
	return o.Op.IsCall() && (class == "" || ref.Class == class) && slices.Contains(names, ref.Name)
}

func (a *analysis) texts(origins []origin) (texts []text) {
	for _, o := range origins {
		dynamic, _ := o.Constant.(*classfile.Dynamic)
		switch constant, isText := o.Constant.(string); {
		case isText:
			texts = append(texts, text{trail: o.trail, value: constant})
		case dynamic != nil && dynamic.Name == "makeConcatWithConstants" && len(dynamic.Arguments) == 1:
			recipe, _ := dynamic.Arguments[0].(string)
			texts = append(texts, a.concatenation(o, recipe, o.method.flow.Operands(o.index))...)
		case o.calls("java.lang.String", "concat"):
			texts = append(texts, a.concatenation(o, "\x01\x01", o.method.flow.Operands(o.index))...)
		case o.calls("java.lang.StringBuilder", "toString"):
			parts := appended(o)
			texts = append(texts, a.concatenation(o, strings.Repeat("\x01", len(parts)), parts)...)
		case o.calls("java.lang.Class", "getName"):
			for _, c := range a.literals(a.operandOf(o, o.operand(0), nil)) {
				texts = append(texts, text{trail: c.trail, value: c.String()})
			}
		}
	}
	return texts
}

// appended returns the parts of a concatenation that is compiled for Java 8: one chain of calls on a
// new StringBuilder.
func appended(toString origin) (parts []dataflow.Value) {
	flow := toString.method.flow
	for builder := toString.operand(0); len(builder) == 1 && builder[0] >= 0 && len(parts) < len(flow.Instructions); {
		at, users := int(builder[0]), flow.Users(builder[0])
		if flow.Instructions[at].Op == classfile.New && len(users) == 2 && len(flow.Operands(users[0])) == 1 {
			slices.Reverse(parts)
			return parts
		}
		if len(users) != 1 || len(flow.Operands(at)) != 2 || !calls(flow.Code, at, "append") {
			break
		}
		parts, builder = append(parts, flow.Operand(at, 1)), flow.Operand(at, 0)
	}
	return nil
}

// concatenation fills a recipe, in which \x01 stands for the next operand, as far as it is known.
// Only one operand may vary, since there is no telling which values of several go together.
func (a *analysis) concatenation(o origin, recipe string, operands []dataflow.Value) []text {
	if len(operands) == 0 || len(operands) != strings.Count(recipe, "\x01") {
		return nil
	}
	o.folding = notFolded
	literals := strings.Split(recipe, "\x01")
	texts := []text{{trail: o.trail, value: literals[0]}}
	for n, following := range literals[1:] {
		parts := slices.DeleteFunc(a.texts(a.operandOf(o, operands[n], nil)), func(t text) bool { return t.open })
		switch {
		case len(parts) == 1 && (len(texts) > 1 || parts[0].hops <= texts[0].hops):
			for i := range texts {
				texts[i].value += parts[0].value + following
			}
		case len(parts) > 0 && len(texts) == 1:
			for i := range parts {
				parts[i].value = texts[0].value + parts[i].value + following
			}
			texts = parts
		default:
			for i := range texts {
				texts[i].open = true
			}
			return texts
		}
	}
	return texts
}

// literals returns the classes that Class objects stand for.
func (a *analysis) literals(origins []origin) (classes []typed) {
	for _, o := range origins {
		switch constant, isType := o.Constant.(classfile.Type); {
		case isType && o.Op == classfile.LDC:
			classes = append(classes, typed{o.trail, constant})
		case o.calls("java.lang.Class", "asSubclass"):
			classes = append(classes, a.literals(a.operandOf(o, o.operand(0), nil))...)
		case o.calls("", "getClass"):
			classes = append(classes, a.classesOf(a.operandOf(o, o.operand(0), a.isConcrete))...)
		case o.calls("java.lang.Class", "forName"), o.calls("", "loadClass"):
			c, _ := callAt(site{o.method, o.index}, o.Instruction)
			if !dataflow.IsFolded(c.Ref) {
				o.folding = notFolded
			}
			for _, name := range a.texts(a.operandOf(o, o.operand(c.find("java.lang.String")), nil)) {
				if !name.open {
					classes = append(classes, typed{name.trail, classfile.Type{Name: name.value}})
				}
			}
		}
	}
	return classes
}

// classesOf returns the classes of objects.
func (a *analysis) classesOf(objects []origin) (classes []typed) {
	for _, o := range objects {
		if c := a.load(o.declared.Name); c != nil && a.isConcrete(o.declared) {
			exact := o.Op == classfile.New || c.Flags.Has(classfile.Final)
			if !exact {
				o.folding = max(o.folding, perhapsFolded)
			}
			classes = append(classes, typed{o.doubting(!exact && len(c.instances) > 1, doubtSubclass), classfile.Type{Name: c.Name}})
		}
	}
	return classes
}

func (p *program) isConcrete(t classfile.Type) bool {
	c := p.load(t.Name)
	return t.Kind == classfile.ClassKind && t.Dimensions == 0 && c != nil && c.Flags&(classfile.Abstract|classfile.Interface) == 0
}

// tokens are the types whose argument is the type that they stand for.
var tokens = strings.Fields(`java.lang.Class com.fasterxml.jackson.core.type.TypeReference tools.jackson.core.type.TypeReference
	com.google.gson.reflect.TypeToken com.google.common.reflect.TypeToken com.alibaba.fastjson2.TypeReference
	org.springframework.core.ParameterizedTypeReference`)

// token returns the type that a value of type t stands for.
func (p *program) token(t classfile.Type) (classfile.Type, bool) {
	if c := p.followed(t.Name); c != nil && slices.Contains(tokens, c.Super) {
		if generics, err := c.Generics(); err == nil && len(generics.Supers) > 0 {
			t = generics.Supers[0]
		}
	}
	if !slices.Contains(tokens, t.Name) || len(t.Arguments) != 1 || t.Arguments[0].Wildcard != 0 || t.Arguments[0].Kind == classfile.VariableKind {
		return classfile.Type{}, false
	}
	return t.Arguments[0], true
}

func (p *program) isToken(t classfile.Type) bool {
	_, ok := p.token(t)
	return ok
}

// typeFactories make a generic type of the classes or types that they get, or give that of a token.
var typeFactories = strings.Fields(`getType get getParameterized getArray forType constructType constructCollectionType
	constructCollectionLikeType constructMapType constructMapLikeType constructArrayType constructParametricType
	constructReferenceType collectionType mapType arrayType parametricType`)

// types returns what values of Class, Type and the libraries' own such types stand for. A generic
// type that is put together at run time gives its parts, since they are mostly a collection and its content.
func (a *analysis) types(origins []origin) (types []typed) {
	for _, o := range origins {
		if t, ok := a.token(o.declared); ok {
			types = append(types, typed{o.trail, t})
			continue
		}
		var parts []dataflow.Value
		switch ref, _ := o.Constant.(*classfile.Ref); {
		case o.Op == classfile.ANewArray:
			parts, _ = o.method.flow.Elements(o.index)
		case o.calls("", typeFactories...) && (libraryOf(ref.Class) != "" || slices.Contains(tokens, ref.Class) || a.isToken(classfile.Type{Name: ref.Class})):
			parts = o.method.flow.Operands(o.index)
		default:
			types = append(types, a.literals([]origin{o})...)
		}
		for _, part := range parts {
			types = append(types, a.types(a.operandOf(o, part, a.isToken))...)
		}
	}
	return types
}

// namesData reports whether a type says what a value holds, by a class outside the JDK.
func (p *program) namesData(t classfile.Type) bool {
	if t.Kind != classfile.ClassKind || t.Name == "" {
		return false
	}
	if access.InPlatform(t.Name) {
		return isContainer(t.Name) && slices.ContainsFunc(t.Arguments, p.namesData)
	}
	c := p.load(t.Name)
	return c != nil && (c.Flags&(classfile.Abstract|classfile.Interface) == 0 || c.PermittedSubclasses != nil || len(c.Annotations) > 0)
}

// isContainer reports whether a JDK type holds values of its type arguments.
func isContainer(name string) bool {
	return name == "java.lang.Iterable" || strings.HasPrefix(name, "java.util.") &&
		!strings.HasPrefix(name, "java.util.function.") && name != "java.util.Comparator"
}

// objects returns the types of values, and of the elements of collections that are made on the spot.
func (a *analysis) objects(origins []origin) (objects []typed) {
	for _, o := range origins {
		var parts []dataflow.Value
		switch {
		case a.namesData(o.declared):
		case o.Op == classfile.ANewArray:
			parts, _ = o.method.flow.Elements(o.index)
		case o.Op == classfile.InvokeStatic && strings.HasPrefix(o.Constant.(*classfile.Ref).Class, "java.util.") &&
			o.calls("", "of", "ofNullable", "copyOf", "asList", "singleton", "singletonList", "singletonMap"):
			parts = o.method.flow.Operands(o.index)
			if strings.HasSuffix(o.Constant.(*classfile.Ref).Descriptor, "/Map;") && len(parts) > 1 {
				parts = everySecond(parts)
			}
		case o.Op == classfile.New && isContainer(o.declared.Name):
			parts = given(o, "add", "addAll", "put")
		}
		if o.Op == classfile.New && o.declared.Name == httpEntity {
			parts = given(o, constructor)
		}
		if o.declared.Name != "" {
			objects = append(objects, typed{o.trail, o.declared})
		}
		for _, part := range parts {
			objects = append(objects, a.objects(a.operandOf(o, part, a.namesData))...)
		}
	}
	return objects
}

// everySecond returns the values among keys and values.
func everySecond(operands []dataflow.Value) (values []dataflow.Value) {
	for i := 1; i < len(operands); i += 2 {
		values = append(values, operands[i])
	}
	return values
}

// given returns what the method passes to the named methods of the object that o makes.
func given(o origin, methods ...string) (values []dataflow.Value) {
	flow, source := o.method.flow, dataflow.Source(o.index)
	for _, user := range flow.Users(source) {
		if operands := flow.Operands(user); calls(flow.Code, user, methods...) && slices.Contains(flow.Operand(user, 0), source) {
			if calls(flow.Code, user, "put") {
				operands = operands[min(1, len(operands)-1):] // Keys are written as texts.
			}
			values = append(values, operands[1:]...)
		}
	}
	return values
}
