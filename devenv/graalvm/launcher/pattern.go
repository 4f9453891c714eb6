package main

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	// A patternToken is quoted text, an escape, a repetition count, the start of a class or of a
	// named group, an intersection, or one character.
	patternToken = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\.|\{\d+(?:,\d*)?\}|\[\^?\]?|\(\?P|&&|.`)
	// Go and Java both know these escapes, and disagree on them.
	disputedEscape = regexp.MustCompile(`^\\[0-9CvpP]`)
)

// compileJavaPattern takes the regular expressions that mean the same in Java and in Go.
func compileJavaPattern(pattern string) (*regexp.Regexp, error) {
	inClass := false
	for _, token := range patternToken.FindAllString(pattern, -1) {
		opensClass := strings.HasPrefix(token, "[")
		switch {
		case !inClass && (token == "{" || token == "(?P"):
			return nil, fmt.Errorf("%s is not a Java regular expression: stray %s", pattern, token)
		case inClass && (opensClass || token == "&&"), disputedEscape.MatchString(token):
			return nil, unsupported(fmt.Sprintf("%s in the regular expression %s", token, pattern))
		case opensClass || token == "]":
			inClass = opensClass
		}
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("the regular expression %s is malformed, or beyond this launcher: %w", pattern, err)
	}
	return compiled, nil
}
