package metadata

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// propertyText is part of a properties file, with each character's offset in the file.
type propertyText struct {
	chars   []rune
	offsets []int
}

func (t *propertyText) add(char rune, offset int) {
	if last := len(t.chars) - 1; last >= 0 && utf16.DecodeRune(t.chars[last], char) != utf8.RuneError {
		t.chars[last] = utf16.DecodeRune(t.chars[last], char)
		return
	}
	t.chars, t.offsets = append(t.chars, char), append(t.offsets, offset)
}

// words splits at white space, with no quoting, and returns each word's offset too.
func (t *propertyText) words() (words []string, offsets []int) {
	start := 0
	for i := 0; i <= len(t.chars); i++ {
		if i == len(t.chars) || strings.ContainsRune(" \t\n\v\f\r", t.chars[i]) {
			if i > start {
				words, offsets = append(words, string(t.chars[start:i])), append(offsets, t.offsets[start])
			}
			start = i + 1
		}
	}
	return words, offsets
}

// MaxPropertiesSize is the limit on a native-image.properties file.
const MaxPropertiesSize = 4 << 20

// ParseProperties reads a native-image.properties file that the driver will read too: as
// ISO-8859-1, and refusing what the driver refuses or would misread. An error is a [*diag.Error].
func ParseProperties(content []byte, at diag.Position) (*aotv1.PropertiesFile, error) {
	return parseProperties(content, at, true)
}

// ParseUserProperties reads a native-image.properties file that the driver never sees. It may be
// UTF-8 or UTF-16 as well, and its Args may be empty.
func ParseUserProperties(content []byte, at diag.Position) (*aotv1.PropertiesFile, error) {
	content, err := Decode(content)
	if err != nil {
		return nil, err
	}
	return parseProperties(content, at, false)
}

func parseProperties(content []byte, at diag.Position, forDriver bool) (*aotv1.PropertiesFile, error) {
	if len(content) > MaxPropertiesSize {
		return nil, tooLarge(MaxPropertiesSize, at)
	}
	p := propertiesParser{text: string(content), at: at, latin1: forDriver || !utf8.Valid(content)}
	if zero := strings.IndexByte(p.text, 0); zero >= 0 {
		p.fail(zero, "the file is binary or UTF-16", "save it as UTF-8 without a byte order mark")
	}
	file := &aotv1.PropertiesFile{}
	var argsOffsets, javaArgsOffsets []int
	argsOffset := -1
	for p.fault == nil && p.skipToKey() {
		offset := p.next
		key, value := p.property()
		switch key {
		case "Args":
			file.Args, argsOffsets = value.words()
			argsOffset = offset
		case "JavaArgs":
			file.JavaArgs, javaArgsOffsets = value.words()
		case "ï»¿Args", "ï»¿JavaArgs":
			p.fail(offset, "a byte order mark hides the first key from GraalVM", "save the file without one")
		default:
			if file.Others == nil {
				file.Others = map[string]string{}
			}
			file.Others[key] = string(value.chars)
		}
	}
	if forDriver && argsOffset >= 0 && len(file.Args) == 0 {
		p.fail(argsOffset, "GraalVM refuses an empty Args", "remove the key")
	}
	p.checkOptions("Args", file.Args, argsOffsets)
	p.checkOptions("JavaArgs", file.JavaArgs, javaArgsOffsets)
	if p.fault != nil {
		return nil, p.fault
	}
	return file, nil
}

func (p *propertiesParser) checkOptions(key string, words []string, offsets []int) {
	for i := 0; i < len(words); i += 1 + valueCount(words[i]) {
		if word := words[i]; !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "@") {
			p.fail(offsets[i], fmt.Sprintf("the word %#q in %s is not an option", word, key), "write options without spaces: the value is split at white space, and quotes mean nothing")
		} else if i+valueCount(word) >= len(words) {
			p.fail(offsets[i], fmt.Sprintf("%s in %s lacks its value", word, key), "")
		}
	}
}

// valueCount says how many of the following words belong to an option of the driver or the JVM.
func valueCount(option string) int {
	if option == "--exclude-config" {
		return 2
	}
	if slices.Contains([]string{
		"--add-exports", "--add-opens", "--add-reads", "--add-modules", "--limit-modules", "--enable-native-access",
		"-cp", "-classpath", "--class-path", "-p", "--module-path", "-m", "--module", "-jar", "-o", "--configurations-path", "--emit",
		"--patch-module", "--upgrade-module-path",
	}, option) {
		return 1
	}
	return 0
}

// propertiesParser follows java.util.Properties.load.
type propertiesParser struct {
	source
	next   int
	latin1 bool
}

func (p *propertiesParser) fail(offset int, message, fix string) {
	p.failAt(offset, "malformed-properties", message, fix)
}

func (p *propertiesParser) skip(set string) {
	p.next = len(p.text) - len(strings.TrimLeft(p.text[p.next:], set))
}

// skipToKey passes blank lines and comments, and reports whether anything is left.
func (p *propertiesParser) skipToKey() bool {
	for p.skip(" \t\f\r\n"); p.next < len(p.text); p.skip(" \t\f\r\n") {
		if p.skipContinuation() {
			continue
		}
		if p.text[p.next] != '#' && p.text[p.next] != '!' {
			return true
		}
		for p.next < len(p.text) && !p.atLineEnd() {
			p.next++
		}
	}
	return false
}

func (p *propertiesParser) atLineEnd() bool {
	return p.next >= len(p.text) || p.text[p.next] == '\n' || p.text[p.next] == '\r'
}

func (p *propertiesParser) skipContinuation() bool {
	rest := p.text[p.next:]
	if rest == `\` {
		p.next++
		return true
	}
	for _, continuation := range []string{"\\\r\n", "\\\n", "\\\r"} {
		if strings.HasPrefix(rest, continuation) {
			p.next += len(continuation)
			p.skip(" \t\f")
			return true
		}
	}
	return false
}

func (p *propertiesParser) property() (string, propertyText) {
	var key, value propertyText
	inKey, separated := true, false
	for !p.atLineEnd() && p.fault == nil {
		if p.skipContinuation() {
			continue
		}
		offset := p.next
		char, escaped := p.char()
		space := !escaped && (char == ' ' || char == '\t' || char == '\f')
		separator := !escaped && (char == '=' || char == ':')
		switch {
		case len(value.chars) == 0 && (space || separator && !separated):
			inKey, separated = false, separated || separator
		case inKey:
			key.add(char, offset)
		default:
			value.add(char, offset)
		}
	}
	return string(key.chars), value
}

func (p *propertiesParser) char() (char rune, escaped bool) {
	if escaped = p.text[p.next] == '\\'; escaped {
		p.next++
	}
	char, size := rune(p.text[p.next]), 1
	if !p.latin1 {
		char, size = utf8.DecodeRuneInString(p.text[p.next:])
	}
	p.next += size
	if !escaped {
		return char, false
	}
	if i := strings.IndexRune("tnrf", char); i >= 0 {
		return rune("\t\n\r\f"[i]), true
	}
	if char != 'u' {
		return char, true
	}
	digits := p.text[p.next:min(p.next+4, len(p.text))]
	code, err := strconv.ParseUint(digits, 16, 16)
	if err != nil || len(digits) < 4 {
		p.fail(p.next-2, `\u needs four hexadecimal digits`, `write \\ for a backslash`)
	}
	p.next += len(digits)
	return rune(code), true
}
