package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// entry is a rule, macro, provider, module extension or tag.
type entry struct {
	name, doc string
	// heading is that of the first column: Attribute or Field.
	heading string
	rows    []row
	// footer is what a macro says of its **kwargs.
	footer string
}

type row struct{ name, kind, doc string }

// forwarding tells which attributes a macro's **kwargs reach.
type forwarding struct {
	// rules are each as FILE%NAME.
	rules []string
	// withheld are the attributes that the macro sets itself, or refuses.
	withheld []string
}

var macros = map[string]forwarding{
	"native_image":     {rules: []string{"rules/private/native_image.bzl%native_image"}},
	"native_oci_image": {rules: []string{"rules/private/oci/layout.bzl%oci_layout"}},
	"native_test": {
		rules:    []string{"rules/private/native_image.bzl%native_image_test"},
		withheld: []string{"binary", "main_class", "shared_library"},
	},
	"native_trace": {
		rules:    []string{"rules/private/native_trace.bzl%native_trace_action", "rules/private/platforms.bzl%native_image_inputs"},
		withheld: []string{"application", "inputs"},
	},
}

// describe returns the entries for a public name: none for a constant, and several for an extension.
func (l *loader) describe(name string, value starlark.Value) ([]entry, error) {
	if function, is := value.(*starlark.Function); is {
		macro, err := l.describeMacro(name, function)
		return []entry{macro}, err
	}
	declared, is := value.(*symbol)
	if !is || !slices.Contains([]string{"module_extension", "provider", "rule", "tag_class"}, declared.name) {
		return nil, nil
	}
	e := entry{name: name, doc: text(declared.arguments["doc"]), heading: "Attribute", rows: attributes(declared)}
	fields := declared.entries("fields")
	for _, field := range fields.Keys() {
		e.heading, e.rows = "Field", append(e.rows, row{name: field, doc: text(fields[field])})
	}
	entries, tags := []entry{e}, declared.entries("tag_classes")
	for _, tag := range tags.Keys() {
		more, err := l.describe(name+"."+tag, tags[tag])
		if err != nil {
			return nil, err
		}
		entries = append(entries, more...)
	}
	return entries, nil
}

func attributes(declared *symbol) (rows []row) {
	attrs := declared.entries("attrs")
	for _, name := range attrs.Keys() {
		if attr, is := attrs[name].(*symbol); is && !strings.HasPrefix(name, "_") {
			rows = append(rows, row{name, kindOf(attr), text(attr.arguments["doc"])})
		}
	}
	return rows
}

var typeNames = strings.NewReplacer("attr.", "", "_list", "s", "string_dict", "dict", "_", " ")

// kindOf tells an attribute's type, the values that it allows and its default.
func kindOf(attr *symbol) string {
	kind := typeNames.Replace(attr.name)
	if values, is := attr.arguments["values"].(*starlark.List); is {
		var choices []string
		for value := range values.Elements() {
			if value.Truth() {
				choices = append(choices, "`"+text(value)+"`")
			}
		}
		kind = "one of " + strings.Join(choices, ", ")
	}
	if attr.arguments["mandatory"] == starlark.True {
		kind += "; required"
	}
	if fallback := attr.arguments["default"]; fallback != nil && fallback.Truth() {
		kind += "; default `" + fallback.String() + "`"
	}
	return kind
}

// docArgument matches an item under "Args:", with the lines that continue it.
var docArgument = regexp.MustCompile(`(?m)^ {6}(\S+): (.*(?:\n {8}.*)*)`)

func (l *loader) describeMacro(name string, macro *starlark.Function) (entry, error) {
	summary, arguments, _ := strings.Cut(macro.Doc(), "Args:")
	docs := map[string]string{}
	for _, match := range docArgument.FindAllStringSubmatch(arguments, -1) {
		docs[match[1]] = match[2]
	}
	forwarded, known := macros[name]
	if macro.HasKwargs() && !known && docs["**kwargs"] == "" {
		return entry{}, fmt.Errorf("%s does not say what its **kwargs are", name)
	}
	var passedOn []row
	for _, target := range forwarded.rules {
		file, ruleName, _ := strings.Cut(target, "%")
		globals, err := l.load(file)
		declared, is := globals[ruleName].(*symbol)
		if err != nil {
			return entry{}, err
		} else if !is {
			return entry{}, fmt.Errorf("%s forwards to %s, which is no rule", name, target)
		}
		passedOn = append(passedOn, attributes(declared)...)
	}

	e := entry{name: name, doc: summary, heading: "Attribute", footer: docs["**kwargs"]}
	for i := range macro.NumParams() {
		parameter, _ := macro.Param(i)
		if parameter == "kwargs" {
			continue
		}
		r := row{name: parameter, doc: docs[parameter]}
		if same := slices.IndexFunc(passedOn, r.sameName); same >= 0 {
			r.kind = passedOn[same].kind
		} else if macro.ParamDefault(i) == nil {
			r.kind = "required"
		}
		e.rows = append(e.rows, r)
	}
	slices.SortStableFunc(passedOn, func(a, b row) int { return strings.Compare(a.name, b.name) })
	for _, r := range passedOn {
		if !slices.Contains(forwarded.withheld, r.name) && !slices.ContainsFunc(e.rows, r.sameName) {
			e.rows = append(e.rows, r)
		}
	}
	return e, nil
}

func (r row) sameName(other row) bool { return r.name == other.name }
