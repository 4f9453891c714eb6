package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

const (
	noArgFiles = "--disable-@files"
	blanks     = " \t\f\r\n"
)

// expandArgFiles replaces each @file with the file's arguments. Files do not nest.
func (l *launcher) expandArgFiles(args []string) ([]string, error) {
	var expanded []string
	enabled := true
	for _, arg := range args {
		words := []string{arg}
		unquoted := strings.NewReplacer(`"`, "", "'", "").Replace(arg)
		if name, ok := strings.CutPrefix(unquoted, "@"); ok && enabled {
			words = []string{name}
			if !strings.HasPrefix(name, "@") {
				text, err := os.ReadFile(resolve(l.workDir, name))
				if err != nil {
					return nil, fmt.Errorf("reading an argument file: %w", err)
				}
				words = splitArgFile(string(text))
			}
		}
		enabled = enabled && !slices.Contains(words, noArgFiles)
		expanded = append(expanded, slices.DeleteFunc(words, func(word string) bool { return word == noArgFiles })...)
	}
	return expanded, nil
}

// splitArgFile splits text by the rules of the java command's argument files, surprises included:
// a line break ends a quoted argument, and a comment takes the unquoted text that it touches.
func splitArgFile(text string) []string {
	var args []string
	var word strings.Builder
	for text = strings.TrimLeft(text, blanks); text != ""; {
		end := indexAnyOrEnd(text, blanks+`#"'`)
		plain, rest := text[:end], text[end:]
		if strings.HasPrefix(rest, "#") {
			text = strings.TrimLeft(rest[indexAnyOrEnd(rest, "\r\n"):], blanks)
			continue
		}
		word.WriteString(plain)
		if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") {
			rest = readQuoted(&word, rest)
		}
		text = strings.TrimLeft(rest, blanks)
		if endsWord := len(text) < len(rest); endsWord || (text == "" && word.Len() > 0) {
			args = append(args, word.String())
			word.Reset()
		}
	}
	return args
}

// readQuoted adds the quoted text at the start of text to word, and returns what follows it.
func readQuoted(word *strings.Builder, text string) string {
	quote, text := text[:1], text[1:]
	for {
		end := indexAnyOrEnd(text, quote+"\\\r\n")
		word.WriteString(text[:end])
		text = text[end:]
		switch {
		case !strings.HasPrefix(text, `\`):
			return strings.TrimPrefix(text, quote)
		case len(text) == 1 || text[1] == '\n' || text[1] == '\r':
			// The quote goes on in the next line. If there is none, the argument is lost.
			if text = strings.TrimLeft(text[1:], blanks); text == "" {
				word.Reset()
			}
		default:
			word.WriteByte(unescape(text[1]))
			text = text[2:]
		}
	}
}

// unescape returns what c means after a backslash, in argument and properties files alike.
func unescape(c byte) byte {
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		return "\n\r\t\f"[i]
	}
	return c
}

func indexAnyOrEnd(text, chars string) int {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return i
	}
	return len(text)
}
