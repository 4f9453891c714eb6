package gazelle

import (
	"regexp"
	"slices"
	"strings"
)

var (
	mayHaveMain = regexp.MustCompile(`void(?:\s|/\*(?s:.*?)\*/|//[^\r\n]*)+main\b`)
	// Comments and literals come first, so that nothing in them is taken for code.
	javaToken = regexp.MustCompile(`//[^\r\n]*|/\*(?s:.*?)\*/|"""(?s:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\pL\pM\pN_$]+|\S`)

	// These match a declaration's header, with a space before and after each token.
	annotation  = regexp.MustCompile(`@ \S+ (?:\. \S+ )*`)
	typeHeader  = regexp.MustCompile(`^ (?:[a-z-]+ )*?(class|interface|enum|record) ([\pL_$]\S*) `)
	mainHeader  = regexp.MustCompile(` void main \( (?:(?:final )?(?:java \. lang \. )?String (?:\[ \] \S+|\S+ \[ \]|\. \. \. \S+) )?\) `)
	packageLine = regexp.MustCompile(`^ package (.*)`)
)

// javaScope is what a pair of braces encloses.
type javaScope struct {
	// class is a binary name without the package. It is empty in code, where no launcher can reach.
	class string
	// instantiable holds if a launcher could create the class to call an instance main method.
	instantiable bool
}

// mainClasses returns the binary names of the classes in a Java file that declare a main method,
// in any form that Java 25 launches. fileClass is the class that a file without one stands for.
func mainClasses(source []byte, fileClass string) (classes []string) {
	if !mayHaveMain.Match(source) {
		return nil
	}
	var (
		prefix string
		tokens []string
		scopes = []javaScope{{class: fileClass, instantiable: true}}
	)
	for _, token := range javaTokens(source) {
		if token != "{" && token != "}" && token != ";" {
			tokens = append(tokens, token)
			continue
		}
		header := annotation.ReplaceAllString(strings.ReplaceAll(" "+strings.Join(tokens, " ")+" ", "@ interface ", "interface "), "")
		tokens = tokens[:0]
		outer, isTop := scopes[len(scopes)-1], len(scopes) == 1
		has := func(modifier string) bool { return strings.Contains(header, " "+modifier+" ") }
		switch token {
		case ";":
			if match := packageLine.FindStringSubmatch(header); match != nil && isTop {
				prefix = strings.ReplaceAll(match[1], " ", "") + "."
			}
		case "}":
			scopes = scopes[:max(1, len(scopes)-1)]
		case "{":
			var inner javaScope
			if match := typeHeader.FindStringSubmatch(header); match != nil && isTop {
				inner = javaScope{class: match[2], instantiable: match[1] == "class" && !has("abstract")}
			} else if match != nil && outer.class != "" {
				inner.class = outer.class + "$" + match[2]
			} else if mainHeader.MatchString(header) && outer.class != "" && !has("private") && (has("static") || outer.instantiable) {
				classes = append(classes, prefix+outer.class)
			}
			scopes = append(scopes, inner)
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// javaTokens leaves out comments and the arguments of annotations, whose braces open no scope.
func javaTokens(source []byte) (tokens []string) {
	inAnnotation, depth := false, 0
	for _, token := range javaToken.FindAllString(string(source), -1) {
		switch {
		case strings.HasPrefix(token, "//"), strings.HasPrefix(token, "/*"):
		case token == "(" && (inAnnotation || depth > 0):
			inAnnotation = false
			depth++
		case token == ")" && depth > 0:
			depth--
		case depth == 0:
			previous := ""
			if len(tokens) > 0 {
				previous = tokens[len(tokens)-1]
			}
			inAnnotation = previous == "@" || inAnnotation && (previous == "." || token == ".")
			if token[0] == '"' || token[0] == '\'' {
				token = `""`
			}
			tokens = append(tokens, token)
		}
	}
	return tokens
}
