package metadata_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func TestResourceIndexAgreesWithTryingEveryHint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(pieces ...string) (text string) {
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var hints []*aotv1.Hint
	for range 200 {
		glob, regex := text("a", "b", "é", "/", "*", "**", `\*`), text("a", "b", "é", "/", ".*", "?", "|", "^", "(?i)", `\Qa/\E`, "m:")
		hints = append(hints,
			&aotv1.Hint{Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: glob}}},
			&aotv1.Hint{Kind: &aotv1.Hint_Pattern{Pattern: &aotv1.Pattern{Regex: regex}}})
	}
	index, matchers := metadata.ResourceIndex(hints), map[*aotv1.Hint]func(string) bool{}
	for _, hint := range hints {
		matchers[hint] = metadata.ResourceMatcher(hint)
	}
	for range 300 {
		path := text("a", "A", "b", "é", "/", "*")
		want := slices.DeleteFunc(slices.Clone(hints), func(hint *aotv1.Hint) bool { return !matchers[hint](path) })
		if got := index(path); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", path, got, want)
		}
	}
}
