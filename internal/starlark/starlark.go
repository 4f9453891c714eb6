// Package starlark writes Bazel's files in buildifier's format. Strings are always quoted, so text
// from a user cannot become code.
package starlark

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Code is written as it is. It must not hold a user's text.
type Code string

// Labels is a list of labels, which is written sorted and without repeats.
type Labels []string

// Attrs are a call's keyword arguments. A value is a string, a bool, a []string, a
// map[string]string, Labels, Glob or Code. Those that are empty are left out.
type Attrs map[string]any

// Glob is a call of glob.
type Glob struct{ Include, Exclude []string }

// Call is a rule, a macro or a tag.
type Call struct {
	// Comment goes above the call. It must not hold a user's text.
	Comment  string
	Function string
	Attrs    Attrs
	// ForEach, if it is set, repeats the call for each of its files, as src.
	ForEach *Glob
}

const indentation = "    "

// Where buildifier puts an attribute. The others are at 0, by name.
var priority = map[string]int{"name": -9, "module_name": -9, "testonly": -7, "src": -6, "srcs": -5, "out": -4, "exports": 1, "runtime_deps": 2, "deps": 3}

func (c Call) String() string {
	var text strings.Builder
	for line := range strings.Lines(c.Comment) {
		text.WriteString("# " + strings.TrimSuffix(line, "\n") + "\n")
	}
	if c.ForEach == nil {
		return text.String() + c.call("")
	}
	return fmt.Sprintf("%s[\n%s%s\n%[2]sfor src in %[4]s\n]", text.String(), indentation, c.call(indentation), value(*c.ForEach, indentation))
}

func (c Call) call(indent string) string {
	var arguments []string
	byPriority := func(a, b string) int { return cmp.Or(priority[a]-priority[b], strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(c.Attrs), byPriority) {
		if text := value(c.Attrs[name], indent+indentation); text != "" {
			arguments = append(arguments, name+" = "+text)
		}
	}
	if len(arguments) == 1 && !strings.Contains(arguments[0], "\n") {
		return c.Function + "(" + arguments[0] + ")"
	}
	return c.Function + block("(", arguments, ")", indent)
}

func block(open string, items []string, end, indent string) string {
	if len(items) == 0 {
		return open + end
	}
	inner := "\n" + indent + indentation
	return open + inner + strings.Join(items, ","+inner) + ",\n" + indent + end
}

func value(v any, indent string) string {
	switch v := v.(type) {
	case Code:
		return string(v)
	case bool:
		if v {
			return "True"
		}
	case string:
		if v != "" {
			return Quote(v)
		}
	case Labels:
		return list(slices.Compact(slices.SortedFunc(slices.Values(v), compareLabels)), indent)
	case []string:
		return list(v, indent)
	case map[string]string:
		var items []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, Quote(key)+": "+Quote(v[key]))
		}
		if len(items) > 0 {
			return block("{", items, "}", indent)
		}
	case Glob:
		if len(v.Include) > 0 && len(v.Exclude) > 0 {
			return "glob" + block("(", []string{list(v.Include, indent+indentation), "exclude = " + list(v.Exclude, indent+indentation)}, ")", indent)
		} else if len(v.Include) > 0 {
			return "glob(" + list(v.Include, indent) + ")"
		}
	default:
		panic(fmt.Sprintf("starlark: cannot write a %T", v))
	}
	return ""
}

func list(values []string, indent string) string {
	var items []string
	for _, item := range values {
		items = append(items, Quote(item))
	}
	switch len(items) {
	case 0:
		return ""
	case 1:
		return "[" + items[0] + "]"
	}
	return block("[", items, "]", indent)
}

// compareLabels is buildifier's order: files, this package, this repository, others; then by the
// parts between dots and colons.
func compareLabels(a, b string) int {
	phase := func(label string) int {
		return slices.IndexFunc([]string{":", "//", "@"}, func(prefix string) bool { return strings.HasPrefix(label, prefix) })
	}
	parts := func(label string) []string { return strings.Split(strings.ReplaceAll(label, ":", "."), ".") }
	return cmp.Or(phase(a)-phase(b), slices.Compare(parts(a), parts(b)), strings.Compare(a, b))
}

// Quote returns a string literal. Bazel knows no \x or \u, and passes other bytes through.
func Quote(text string) string {
	quoted := []byte{'"'}
	for _, c := range []byte(text) {
		switch i := strings.IndexByte("\"\\\n\r\t", c); {
		case i >= 0:
			quoted = append(quoted, '\\', `"\nrt`[i])
		case c < ' ' || c == 0x7f:
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		default:
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

// Unexpanded protects text in an attribute in which Bazel expands Make variables.
func Unexpanded(text string) string { return strings.ReplaceAll(text, "$", "$$") }

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Word protects text in an attribute that Bazel also splits as a shell does, such as javacopts.
func Word(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return Unexpanded(diag.QuoteForShell(text))
}
