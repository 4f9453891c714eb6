package manifest_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// templates hold entries of every format. Each # becomes a digit, so that files overlap.
var templates = []struct {
	file, frame string
	entries     []string
}{
	{"reflect-config.json", `[%s]`, []string{
		`{"name":"absent.T#","condition":{"typeReachable":"C#"},"methods":[{"name":"m#"}],"queriedMethods":[{"name":"q","parameterTypes":["P#"]}]}`,
		`{"name":"T#","allSigners":true,"fields":[{"name":"f#","allowWrite":true}]}`, `{"name":"T#","allSigners":false,"fields":[{"name":"f#"}]}`,
	}},
	{"jni-config.json", `[%s]`, []string{`{"name":"[LT#;"}`, `{"name":"T#[]","reason":"r#"}`}},
	{"resource-config.json", `{"resources":{"includes":[%s],"excludes":[{"pattern":"x.*"}]}}`, []string{`{"pattern":"a#/.*"}`, `{"pattern":"\\Qb#\\E"}`}},
	{"proxy-config.json", `[%s]`, []string{`["I#","I#"]`}},
	{"serialization-config.json", `[%s]`, []string{`{"name":"S#","customTargetConstructorClass":"B#"}`}},
	{"serialization-deny-config.json", `{"types":[],"lambdaCapturingTypes":[%s]}`, []string{`{"name":"S#"}`}},
	{"reachability-metadata.json", `{"comment":"c","resources":[{"bundle":"b","locales":["de"]},{"glob":"g/**"}],"reflection":[%s]}`, []string{
		`{"type":"absent.T#","condition":{"typeReached":"C#"}}`, `{"type":"T#","jniAccessible":true,"methods":[{"name":"m#"}]}`,
		`{"type":"T#","serializable":true}`, `{"type":{"proxy":["I#"]}}`, `{"type":{"future":#}}`,
	}},
}

// randomFiles draws the entries from content, and their order from order.
func randomFiles(content, order *rand.Rand) files {
	set := files{
		root + "predefined-classes-config.json":                  `[{"type":"agent-extracted","classes":[{"hash":"ab"}]}]`,
		root + "agent-extracted-predefined-classes/ab.classdata": "\xca\xfe",
	}
	for _, template := range templates {
		entries := make([]string, 5)
		for i := range entries {
			entries[i] = strings.Map(func(char rune) rune {
				if char == '#' {
					return '0' + content.Int32N(3)
				}
				return char
			}, template.entries[content.IntN(len(template.entries))])
		}
		order.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		set[root+template.file] = fmt.Sprintf(template.frame, strings.Join(entries, ","))
	}
	return set
}

func randomJars(t *testing.T, contentSeed, orderSeed uint64) []string {
	content, order := rand.New(rand.NewPCG(contentSeed, 0)), rand.New(rand.NewPCG(orderSeed, 1))
	jars := make([]string, 3)
	for i := range jars {
		jars[i] = jartest.Jar(t, fmt.Sprintf("lib%d.jar", i), randomFiles(content, order))
		when := time.Unix(order.Int64N(1<<30), 0)
		if err := os.Chtimes(jars[i], when, when); err != nil {
			t.Fatal(err)
		}
	}
	return jars
}

func withoutOrigins(m *aotv1.Manifest) []*aotv1.Hint {
	for _, hint := range m.GetHints() {
		hint.Origins = nil
		for _, method := range slices.Concat(metadata.Access(hint).GetMethods(), metadata.Access(hint).GetQueriedMethods()) {
			method.Origins = nil
		}
		for _, field := range metadata.Access(hint).GetFields() {
			field.Origins = nil
		}
	}
	return m.GetHints()
}

func eachSeed(t *testing.T, check func(seed uint64, jars []string, m *aotv1.Manifest)) {
	for seed := range uint64(10) {
		jars := randomJars(t, seed, 0)
		check(seed, jars, merge(t, manifest.Request{ClassPath: open(t, jars...)}).Manifest)
	}
}

func TestShuffledEntriesElsewhereGiveTheSameBytes(t *testing.T) {
	eachSeed(t, func(seed uint64, _ []string, m *aotv1.Manifest) {
		other := merge(t, manifest.Request{ClassPath: open(t, randomJars(t, seed, 1)...)}).Manifest
		if !bytes.Equal(saved(t, m), saved(t, other)) {
			t.Errorf("seed %d: the bytes differ", seed)
		}
	})
}

func TestOrderOfInputsDoesNotChangeTheHints(t *testing.T) {
	eachSeed(t, func(_ uint64, jars []string, m *aotv1.Manifest) {
		slices.Reverse(jars)
		equal(t, m.GetHints(), merge(t, manifest.Request{ClassPath: open(t, jars...)}).Manifest.GetHints())
	})
}

func exported(t *testing.T, m *aotv1.Manifest) []manifest.HintFile {
	t.Helper()
	dir := t.TempDir()
	if notes, err := manifest.Export(m, 25, dir); err != nil || len(notes) > 0 {
		t.Fatal(notes, err)
	}
	return []manifest.HintFile{{Path: dir}}
}

func TestMergingTwiceChangesNothing(t *testing.T) {
	eachSeed(t, func(seed uint64, jars []string, m *aotv1.Manifest) {
		twice := merge(t, manifest.Request{ClassPath: open(t, append(jars, randomJars(t, seed, 1)...)...), HintFiles: exported(t, m)})
		equal(t, withoutOrigins(m), withoutOrigins(twice.Manifest))
	})
}

func TestExportThenMergeLosesNothing(t *testing.T) {
	eachSeed(t, func(_ uint64, _ []string, m *aotv1.Manifest) {
		again := merge(t, manifest.Request{HintFiles: exported(t, m)})
		equal(t, withoutOrigins(m), withoutOrigins(again.Manifest))
	})
}
