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
