package metadata

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

type jsonType uint8

const (
	jsonNull jsonType = iota
	jsonBool
	jsonNumber
	jsonString
	jsonArray
	jsonObject
)

func (t jsonType) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "an array", "an object"}[t]
}

// value is a JSON value that knows its place in the file, which encoding/json cannot tell.
type value struct {
	typ jsonType
	// taken marks a member that the reader understood. The others become extras.
	taken  bool
	offset int32
	// key is set for a member of an object.
	key string
	// text is a string's content, or the literal of another scalar.
	text  string
	items []value
}

// source is a file being read. It keeps the first fault, so that readers need no error paths.
type source struct {
	text  string
	at    diag.Position
	fault *diag.Error
}

func (s *source) failAt(offset int, id, message, fix string) {
	if s.fault != nil {
		return
	}
	s.fault = &diag.Error{ID: id, Position: s.at.After(s.text[:offset]), Message: message, Fix: fix}
}

type jsonParser struct {
	*source
	next   int
	values int
	// open holds the items of the unfinished arrays and objects.
	open []value
}

func parseJSON(s *source) value {
	p := jsonParser{source: s}
	if strings.TrimSpace(s.text) == "" {
		p.fail("the file is empty")
	}
	root := p.value(0)
	if p.peek(); p.next < len(p.text) {
		p.unexpected("the end of the file")
	}
	return root
}

func (p *jsonParser) fail(message string) { p.failAt(p.next, "malformed-json", message, "") }

func (p *jsonParser) unexpected(want string) {
	rest := p.text[p.next:]
	char, _ := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		p.fail("the file ends where " + want + " should be")
	case char == '\uFEFF':
		p.fail("GraalVM refuses a byte order mark")
	case strings.HasPrefix(rest, "\xff\xfe") || strings.HasPrefix(rest, "\xfe\xff") || char == 0:
		p.fail("the file is binary or UTF-16, and not UTF-8")
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || char == '#':
		p.fail("JSON has no comments")
	default:
		p.fail(fmt.Sprintf("found %q where %s should be", char, want))
	}
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *jsonParser) peek() byte {
	for ; p.next < len(p.text); p.next++ {
		if c := p.text[p.next]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (p *jsonParser) value(depth int) value {
	first := p.peek()
	v := value{offset: int32(p.next)}
	if p.values++; p.values > MaxValues {
		p.failAt(p.next, "limit-exceeded", fmt.Sprintf("the file has more than the limit of %d values", MaxValues), "split it into several files")
	}
	switch first {
	case '"':
		v.typ, v.text = jsonString, p.string()
	case '[':
		v.typ, v.items = jsonArray, p.items(']', depth+1)
	case '{':
		v.typ, v.items = jsonObject, p.items('}', depth+1)
	default:
		v.typ, v.text = p.literal()
	}
	return v
}

func (p *jsonParser) items(closer byte, depth int) []value {
	if depth > MaxDepth {
		p.failAt(p.next, "limit-exceeded", fmt.Sprintf("values are nested deeper than the limit of %d", MaxDepth), "")
	}
	p.next++
	if p.peek() == closer {
		p.next++
		return nil
	}
	start := len(p.open)
	for p.fault == nil {
		var key string
		if closer == '}' {
			key = p.key()
		}
		item := p.value(depth)
		item.key = key
		p.open = append(p.open, item)

		switch p.peek() {
		case closer:
			p.next++
			items := slices.Clone(p.open[start:])
			p.open = p.open[:start]
			return items
		case ',':
			comma := p.next
			if p.next++; p.peek() == closer {
				p.failAt(comma, "malformed-json", "JSON allows no comma after the last item", "")
			}
		default:
			p.unexpected(fmt.Sprintf("',' or '%c'", closer))
		}
	}
	return nil
}

func (p *jsonParser) key() string {
	if p.peek() != '"' {
		p.unexpected("a key in double quotes")
		return ""
	}
	key := p.string()
	if p.peek() != ':' {
		p.unexpected("':'")
		return ""
	}
	p.next++
	return key
}

func (p *jsonParser) string() string {
	start, escaped := p.next, false
	for p.next++; p.next < len(p.text); p.next++ {
		switch c := p.text[p.next]; {
		case c == '"':
			p.next++
			return p.unquote(start, escaped)
		case c == '\\' && p.next+1 < len(p.text):
			if !strings.ContainsRune(`"\/bfnrtu`, rune(p.text[p.next+1])) {
				p.failAt(p.next, "malformed-json", "this backslash starts no JSON escape", `write \\ for a backslash`)
				return ""
			}
			escaped = true
			p.next++
		case c < ' ':
			p.fail("a string has a line break or control character before its closing quote")
			return ""
		case c >= utf8.RuneSelf:
			_, size := utf8.DecodeRuneInString(p.text[p.next:])
			if size == 1 {
				p.failAt(p.next, "malformed-json", fmt.Sprintf("byte 0x%02X is not UTF-8", c), "save the file as UTF-8")
				return ""
			}
			p.next += size - 1
		}
	}
	p.unexpected("a closing quote")
	return ""
}

func (p *jsonParser) unquote(start int, escaped bool) string {
	if !escaped {
		return p.text[start+1 : p.next-1]
	}
	var text string
	if json.Unmarshal([]byte(p.text[start:p.next]), &text) != nil {
		p.failAt(start, "malformed-json", `a string has \u without four hexadecimal digits`, "")
	}
	return text
}

func (p *jsonParser) literal() (jsonType, string) {
	end := p.next
	for end < len(p.text) && strings.IndexByte("truefalsn0123456789+-.E", p.text[end]) >= 0 {
		end++
	}
	text, typ := p.text[p.next:end], jsonNumber
	switch {
	case text == "true" || text == "false":
		typ = jsonBool
	case text == "null":
		typ = jsonNull
	case !json.Valid([]byte(text)):
		p.unexpected("a value")
	}
	p.next = end
	return typ, text
}
