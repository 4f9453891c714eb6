package access

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Attributes returns the values of native_hints that allow the accesses, sorted, by attribute. The
// class of a member should be the one that declares it.
func Attributes(accesses ...Access) map[string][]string {
	values := map[string][]string{}
	add := func(attribute, value string) { values[attribute] = append(values[attribute], value) }
	for _, a := range accesses {
		switch a.Kind {
		case Binding, Allocation:
			add("data_binding", a.Class)
		case Serialization, LambdaSerialization:
			add("serialization", a.Class)
		case Proxy:
			add("proxies", strings.Join(a.Interfaces, ", "))
		case Resource:
			add("resources", a.glob())
		case Bundle:
			// A bundle's hint covers only the image's locales.
			switch {
			case a.Locale == "":
				add("bundles", a.Name)
			case a.Class == "":
				add("resources", metadata.EscapeGlob(a.bundleResource()))
			default:
				add("reflection", a.Class)
			}
		default:
			if a.HasHint() {
				add("reflection", a.Class)
			}
		}
	}
	for attribute, list := range values {
		slices.Sort(list)
		values[attribute] = slices.Compact(list)
	}
	return values
}

// BazelFix returns the edit to a BUILD file that allows the accesses, or "" if there is none.
func BazelFix(accesses ...Access) string {
	values := Attributes(accesses...)
	if len(values) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("add to the image's deps:\nnative_hints(\n    name = \"hints\",\n")
	for _, attribute := range slices.Sorted(maps.Keys(values)) {
		var quoted []string
		for _, value := range values[attribute] {
			quoted = append(quoted, strconv.Quote(value))
		}
		list := quoted[0]
		if len(quoted) > 1 {
			list = "\n        " + strings.Join(quoted, ",\n        ") + ",\n    "
		}
		fmt.Fprintf(&text, "    %s = [%s],\n", attribute, list)
	}
	return text.String() + ")"
}

// CommandFix is [BazelFix] for the aot command: the same hints as a file for --declarations.
func CommandFix(accesses ...Access) string {
	declaration := map[string]any{}
	for attribute, list := range Attributes(accesses...) {
		declaration[attribute] = list
		if attribute == "proxies" {
			var proxies [][]string
			for _, interfaces := range list {
				proxies = append(proxies, strings.Split(interfaces, ", "))
			}
			declaration[attribute] = proxies
		}
	}
	if len(declaration) == 0 {
		return ""
	}
	declaration["label"] = "hints"
	content, _ := json.Marshal(declaration) // Strings always encode.
	return "add to a file for --declarations:\n" + string(content)
}

// Hint returns the least entry of reachability-metadata.json that allows a, or nil if none does.
// The class of a member must be the one that declares it.
func (a Access) Hint() *aotv1.Hint {
	hint := &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_UNIFIED}
	entry := &aotv1.TypeAccess{Type: &aotv1.Type{Name: a.Class}}
	hint.Kind = &aotv1.Hint_Reflection{Reflection: entry}
	switch {
	case !a.HasHint():
		return nil
	case a.Kind == Field: // GraalVM 21 finds and lists only the fields that it opens.
		entry.Fields = []*aotv1.Field{{Name: a.Name}}
	case a.Kind == Fields && a.Public:
		entry.AllPublicFields = new(true)
	case a.Kind == Fields:
		entry.AllDeclaredFields = new(true)
	case a.Use:
		method := &aotv1.Method{Name: a.memberName()}
		if !a.AnyParameters {
			method.ParameterTypes = &aotv1.TypeList{Names: a.Parameters}
		}
		entry.Methods = []*aotv1.Method{method}
	case a.Kind == Allocation:
		entry.UnsafeAllocated = new(true)
	case a.Kind == Serialization:
		entry.Serializable = new(true)
	case a.Kind == LambdaSerialization:
		entry.Type = &aotv1.Type{Lambda: &aotv1.Lambda{DeclaringClass: a.Class, Interfaces: a.Interfaces}}
		entry.Serializable = new(true)
	case a.Kind == Binding:
		entry.AllDeclaredConstructors, entry.AllDeclaredMethods, entry.AllDeclaredFields = new(true), new(true), new(true)
	case a.Kind == Proxy:
		entry.Type = &aotv1.Type{Proxy: &aotv1.TypeList{Names: a.Interfaces}}
	case a.Kind == Resource:
		hint.Kind = &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: a.glob()}}
	case a.Kind == Bundle && a.Locale == "":
		hint.Kind = &aotv1.Hint_Bundle{Bundle: &aotv1.Bundle{Name: a.Name}}
	case a.Kind == Bundle && a.Class == "":
		return Access{Kind: Resource, Name: a.bundleResource()}.Hint()
	case a.Kind == Bundle:
		return Access{Kind: Constructor, Class: a.Class, Use: true}.Hint()
	}
	return hint
}
