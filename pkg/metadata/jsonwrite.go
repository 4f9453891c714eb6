package metadata

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func stringValue(text string) value { return value{typ: jsonString, text: text} }

func objectValue() value { return value{typ: jsonObject} }

func stringArray(texts []string) value {
	array := value{typ: jsonArray, items: make([]value, len(texts))}
	for i, text := range texts {
		array.items[i] = stringValue(text)
	}
	return array
}

func (v *value) put(key string, member value) {
	member.key = key
	v.items = append(v.items, member)
}

func (v *value) putNonEmpty(key, text string) {
	if text != "" {
		v.put(key, stringValue(text))
	}
}

func (v *value) putFlag(key string, flag *bool) {
	if flag != nil {
		v.put(key, value{typ: jsonBool, text: strconv.FormatBool(*flag)})
	}
}

// putExtras adds the extras whose keys v does not use itself.
func (v *value) putExtras(extras []*aotv1.Extra) {
	own := value{items: v.items}
	for _, extra := range extras {
		if own.get(extra.GetKey()) == nil {
			v.put(extra.GetKey(), rawValue(extra.GetJson()))
		}
	}
}

// rawValue is written as the given JSON text.
func rawValue(json string) value { return value{typ: jsonNumber, text: json} }

// get returns an object's last member with that key, as GraalVM does, or nil.
func (v *value) get(key string) *value {
	for i := len(v.items) - 1; i >= 0; i-- {
		if v.items[i].key == key {
			return &v.items[i]
		}
	}
	return nil
}

// lastByKey sorts members by key and keeps the last of each key.
func lastByKey(members []value) []value {
	members = slices.Clone(members)
	slices.Reverse(members)
	slices.SortStableFunc(members, func(a, b value) int { return strings.Compare(a.key, b.key) })
	return slices.CompactFunc(members, func(a, b value) bool { return a.key == b.key })
}

// canonical returns v without white space and with sorted keys.
func (v *value) canonical() string { return string(v.appendJSON(nil, compact)) }

const compact = -1

// appendJSON writes v indented from the given level, or canonically if that is compact.
func (v *value) appendJSON(out []byte, level int) []byte {
	if v.typ == jsonString {
		return appendQuoted(out, v.text)
	}
	if v.typ < jsonArray {
		return append(out, v.text...)
	}
	items, brackets := v.items, "[]"
	if v.typ == jsonObject {
		brackets = "{}"
	}
	inner, space := level+1, " "
	if level == compact {
		inner, space = compact, ""
		if v.typ == jsonObject {
			items = lastByKey(items)
		}
	}
	broken := level != compact && (level == 0 && len(items) > 0 || !v.fitsOneLine())

	out = append(out, brackets[0])
	for i := range items {
		if i > 0 {
			out = append(out, ',')
		}
		if broken {
			out = appendLineBreak(out, inner)
		} else if i > 0 {
			out = append(out, space...)
		}
		if v.typ == jsonObject {
			out = append(append(appendQuoted(out, items[i].key), ':'), space...)
		}
		out = items[i].appendJSON(out, inner)
	}
	if broken {
		out = appendLineBreak(out, level)
	}
	return append(out, brackets[1])
}

// fitsOneLine holds for a list of names, and for a small object such as a method or a condition.
func (v *value) fitsOneLine() bool {
	if v.typ == jsonObject && len(v.items) > 2 {
		return false
	}
	return !slices.ContainsFunc(v.items, func(item value) bool {
		if v.typ == jsonArray {
			return item.typ != jsonString
		}
		return !item.fitsOneLine()
	})
}

func appendLineBreak(out []byte, level int) []byte {
	out = append(out, '\n')
	for range level {
		out = append(out, "  "...)
	}
	return out
}

// appendQuoted leaves "<init>" readable, which json.Marshal does not.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ':
			out = fmt.Appendf(out, `\u%04x`, c)
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}
