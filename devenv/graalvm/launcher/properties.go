package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

var (
	lineBreak = regexp.MustCompile(`\r\n?|\n`)
	// A key ends at the first blank, = or : that is not escaped.
	propertyLine = regexp.MustCompile(`(?s)^((?:\\.|[^\\ \t\f=:])*)[ \t\f]*[=:]?[ \t\f]*(.*)$`)
)

// parseProperties reads a Java properties file, which is ISO 8859-1.
func parseProperties(data []byte) (map[string]string, error) {
	properties := map[string]string{}
	for _, line := range logicalLines(string(data)) {
		parts := propertyLine.FindStringSubmatch(line)
		key, err := unescapeProperty(parts[1])
		if err != nil {
			return nil, err
		}
		if properties[key], err = unescapeProperty(parts[2]); err != nil {
			return nil, err
		}
	}
	return properties, nil
}

// logicalLines drops comments and empty lines, and joins lines that end in a backslash.
func logicalLines(text string) []string {
	var lines []string
	var joined strings.Builder
	for _, line := range lineBreak.Split(text+"\n", -1) {
		line = strings.TrimLeft(line, " \t\f")
		if joined.Len() == 0 && (line == "" || line[0] == '#' || line[0] == '!') {
			continue
		}
		if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
			joined.WriteString(line[:len(line)-1])
			continue
		}
		lines = append(lines, joined.String()+line)
		joined.Reset()
	}
	return lines
}

func unescapeProperty(text string) (string, error) {
	var units []uint16
	for i := 0; i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], `\u`):
			digits := text[i+2 : min(i+6, len(text))]
			unit, err := strconv.ParseUint(digits, 16, 16)
			if err != nil || len(digits) < 4 {
				return "", fmt.Errorf(`\u%s is not a Unicode escape`, digits)
			}
			units = append(units, uint16(unit))
			i += 5
		case text[i] == '\\' && i+1 < len(text):
			i++
			units = append(units, uint16(unescape(text[i])))
		default:
			units = append(units, uint16(text[i]))
		}
	}
	return string(utf16.Decode(units)), nil
}

// splitLikeJava drops empty parts at the end, as String.split does, but not a lone empty one.
func splitLikeJava(text string, separator *regexp.Regexp) []string {
	parts := separator.Split(text, -1)
	for text != "" && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return parts
}

var (
	whitespace = regexp.MustCompile(`[\s\v]+`)
	comma      = regexp.MustCompile(`,`)
)
