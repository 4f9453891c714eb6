package starlark

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCall(t *testing.T) {
	got := Call{Comment: "Why.", Function: "rule", Attrs: Attrs{
		"deps": Labels{"@m//:a_b", "//b", ":z", "//a:c", "//a/b", ":z", "file"}, "name": "n", "empty": []string{}, "off": false,
		"srcs": Glob{Include: []string{"**"}, Exclude: []string{"b", "a"}}, "env": map[string]string{"k": ""}, "testonly": true,
	}}.String()
	want := `# Why.
rule(
    name = "n",
    testonly = True,
    srcs = glob(
        ["**"],
        exclude = [
            "b",
            "a",
        ],
    ),
    env = {
        "k": "",
    },
    deps = [
        "file",
        ":z",
        "//a:c",
        "//a/b",
        "//b",
        "@m//:a_b",
    ],
)`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// Go reads the escapes that Quote writes as Starlark does.
func TestQuoteKeepsAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{`"`, `\`, `"""`, "\n", "\r", "\t", "\x00", "\x7f", "7", "n", "é", "语", "#", ")", "'"}
	for range 2000 {
		var text string
		for range random.IntN(8) {
			text += parts[random.IntN(len(parts))]
		}
		if back, err := strconv.Unquote(Quote(text)); back != text || err != nil || strings.ContainsAny(Quote(text), "\r\n") {
			t.Fatalf("%q became %s", text, Quote(text))
		}
	}
}

func TestWord(t *testing.T) {
	for text, want := range map[string]string{"-Aa=b": "-Aa=b", "a b": "'a b'", "$(x)": "'$$(x)'", "it's": `'it'\''s'`, "": "''"} {
		if got := Word(text); got != want {
			t.Errorf("Word(%q) = %s, want %s", text, got, want)
		}
	}
}
