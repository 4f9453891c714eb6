package metadata

import (
	"regexp"
	"strings"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// ResourceMatcher is [MatchesResource] for many paths: it compiles the hint once.
func ResourceMatcher(hint *aotv1.Hint) func(path string) bool {
	regex := globRegex(hint.GetGlob().GetGlob())
	if hint.GetPattern() != nil {
		_, regex = splitModule(hint.GetPattern().GetRegex())
	}
	compiled, err := regexp.Compile("^(?:" + regex + ")$")
	usable := err == nil && (hint.GetGlob() != nil || hint.GetPattern() != nil)
	return func(path string) bool { return usable && compiled.MatchString(strings.TrimPrefix(path, "/")) }
}

// ClassPathSelector returns the expression that a resource's whole path must match for hint to
// include it. It is nil for other hints, for a named module, and for syntax that only Java has.
func ClassPathSelector(hint *aotv1.Hint) *regexp.Regexp {
	module, regex := hint.GetGlob().GetModule(), globRegex(hint.GetGlob().GetGlob())
	if pattern := hint.GetPattern(); pattern != nil && !pattern.GetExclude() {
		module, regex = splitModule(pattern.GetRegex())
		// Spring and the tracing agent write one quotation, which may start with a slash.
		if rest, found := strings.CutPrefix(regex, `\Q/`); found {
			regex = `\Q` + rest
		}
	}
	if regex == "" || module != "" && module != classPathModule {
		return nil
	}
	selector, _ := regexp.Compile(regex)
	return selector
}
