package metadata

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// MatchesResource reports whether hint is a glob or pattern that selects, or excludes, the resource
// at path. It is false for a pattern in syntax that only Java has.
func MatchesResource(hint *aotv1.Hint, path string) bool { return ResourceMatcher(hint)(path) }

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

// ResourceIndex returns a function that gives, in order, those of hints that match a path. It tries
// only the hints that start as the path does, and is safe for concurrent use.
func ResourceIndex(hints []*aotv1.Hint) func(path string) []*aotv1.Hint {
	byStart, matchers := map[string][]int{}, make([]func() func(string) bool, len(hints))
	for i, hint := range hints {
		start := literalStart(hint)
		byStart[start] = append(byStart[start], i)
		matchers[i] = sync.OnceValue(func() func(string) bool { return ResourceMatcher(hint) })
	}
	return func(path string) (matching []*aotv1.Hint) {
		var candidates []int
		relative := strings.TrimPrefix(path, "/")
		for end := range len(relative) + 1 {
			candidates = append(candidates, byStart[relative[:end]]...)
		}
		slices.Sort(candidates)
		for _, i := range candidates {
			if matchers[i]()(path) {
				matching = append(matching, hints[i])
			}
		}
		return matching
	}
}

// literalStart returns text with which every path that hint matches starts.
func literalStart(hint *aotv1.Hint) string {
	if hint.GetPattern() == nil {
		start := strings.TrimLeft(hint.GetGlob().GetGlob(), "/")
		for _, special := range []string{"*", `\`, "//"} {
			start, _, _ = strings.Cut(start, special)
		}
		return strings.TrimSuffix(start, "/")
	}
	_, regex := splitModule(hint.GetPattern().GetRegex())
	compiled, err := regexp.Compile(regex)
	if err != nil {
		return ""
	}
	start, _ := compiled.LiteralPrefix()
	return start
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
