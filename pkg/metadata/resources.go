package metadata

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"
)

const (
	// classPathModule, before a pattern's first colon, selects the class path.
	classPathModule = "ALL-UNNAMED"
	// reservedInGlobs are the characters that a glob must escape.
	reservedInGlobs = "?[]{}"
)

// EscapeGlob returns the glob that selects exactly the resource at path.
func EscapeGlob(path string) string {
	var glob strings.Builder
	for _, char := range path {
		if char == '*' || strings.ContainsRune(reservedInGlobs, char) {
			glob.WriteByte('\\')
		}
		glob.WriteRune(char)
	}
	return glob.String()
}

// globFault says why GraalVM refuses a glob, or returns "".
func globFault(glob string) string {
	for _, sequence := range []string{"***", "**/**"} {
		if strings.Contains(glob, sequence) {
			return "has " + sequence + ", which GraalVM refuses: ** alone spans any number of directories"
		}
	}
	for i, char := range glob {
		if strings.ContainsRune(reservedInGlobs, char) && (i == 0 || glob[i-1] != '\\') {
			return "has " + string(char) + " without a backslash: GraalVM's only wildcards are * and **"
		}
	}
	return ""
}

// globRegex translates a glob into a regular expression that means the same in Java and Go.
func globRegex(glob string) string {
	levels := strings.FieldsFunc(glob, func(char rune) bool { return char == '/' })
	var regex strings.Builder
	for i, level := range levels {
		last := i == len(levels)-1
		if level == "**" {
			if last {
				regex.WriteString(".*")
			} else {
				regex.WriteString("(.*/)?")
			}
			continue
		}
		for j := 0; j < len(level); j++ {
			if level[j] == '*' {
				regex.WriteString("[^/]*")
				continue
			}
			if level[j] == '\\' && j+1 < len(level) && strings.IndexByte("*"+reservedInGlobs, level[j+1]) >= 0 {
				j++
			}
			regex.WriteString(regexp.QuoteMeta(level[j : j+1]))
		}
		if !last {
			regex.WriteByte('/')
		}
	}
	return regex.String()
}

// readAsGlob reports whether GraalVM, from 24 on, turns a pattern into a glob.
func readAsGlob(regex string) bool {
	text, quoted := strings.CutPrefix(regex, `\Q`)
	text, closed := strings.CutSuffix(text, `\E`)
	return quoted && closed && text != "" && !strings.Contains(text, `\E`) && !strings.Contains(text, "//") && globFault(text) == ""
}

var moduleSyntax = regexp.MustCompile(`^[\pL_$][\pL\pN_$.-]*$`)

// splitModule cuts a pattern at its first colon, as GraalVM does, if a module's name precedes it.
func splitModule(pattern string) (module, regex string) {
	if module, regex, found := strings.Cut(pattern, ":"); found && moduleSyntax.MatchString(module) {
		return module, regex
	}
	return "", pattern
}

// hasStrayColon reports whether GraalVM would take part of the expression for a module's name.
func hasStrayColon(pattern string) bool {
	module, regex := splitModule(pattern)
	return module == "" && strings.Contains(regex, ":")
}

// regexFault names a mistake that Java refuses too, or returns "". Java has more syntax than Go,
// so Go's other complaints prove nothing.
func regexFault(pattern string) string {
	_, regex := splitModule(pattern)
	if readAsGlob(regex) {
		return ""
	}
	var fault *syntax.Error
	if _, err := syntax.Parse(regex, syntax.Perl); errors.As(err, &fault) {
		switch fault.Code {
		case syntax.ErrMissingRepeatArgument, syntax.ErrMissingParen, syntax.ErrUnexpectedParen, syntax.ErrMissingBracket, syntax.ErrTrailingBackslash:
			return "is not a regular expression: " + string(fault.Code)
		}
	}
	return ""
}
