package metadata_test

import (
	"cmp"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const everyQuery = `"queryAllDeclaredConstructors":true,"queryAllPublicConstructors":true,"queryAllDeclaredMethods":true,"queryAllPublicMethods":true,
	"allDeclaredClasses":true,"allPublicClasses":true,"allRecordComponents":true,"allPermittedSubclasses":true,"allNestMembers":true,"allSigners":true`

// conversions are for GraalVM 25 unless they say otherwise. Without out, the files come back as they were.
var conversions = []struct {
	name    string
	major   int
	in, out files
	notes   []string
}{
	{
		name: "the last of two keys counts",
		in:   files{reflectFile: `[{"name":"A","name":"B"}]`},
		out:  files{reflectFile: `[{"name":"B"}]`},
	}, {
		name: "array types have one spelling",
		in: files{reflectFile: `[{"name":"[I"},{"name":"int[]"},{"name":"[[La.B;","methods":[
			{"name":"m","parameterTypes":["[Z"]},{"name":"m","parameterTypes":["boolean[]"]}]},{"name":"[X"}]`},
		out: files{reflectFile: `[{"name":"[X"},{"name":"a.B[][]","methods":[{"name":"m","parameterTypes":["boolean[]"]}]},{"name":"int[]"}]`},
	}, {
		name: "the two conditions stay apart",
		in: files{
			reflectFile: `[{"condition":{"typeReachable":"X"},"name":"A"}]`,
			unifiedFile: `{"reflection":[{"condition":{"typeReached":"X"},"type":"A"}]}`,
		},
	}, {
		name: "conditions that always hold are none",
		in:   files{jniFile: `[{"name":"A","condition":{}},{"name":"A","condition":null},{"name":"A","condition":{"typeReachable":"java.lang.Object"}}]`},
		out:  files{jniFile: `[{"name":"A"}]`},
	}, {
		name: "a legacy name stays legacy",
		in:   files{reflectFile: `[{"name":"A"}]`},
	}, {
		name: "no parameter list differs from an empty one",
		in:   files{reflectFile: `[{"name":"A","methods":[{"name":"m"},{"name":"m","parameterTypes":[]}],"queriedMethods":[{"name":"m"}]}]`},
	}, {
		name: "true beats absent, which beats false",
		in: files{reflectFile: `[
			{"name":"A","allDeclaredMethods":false,"allPublicMethods":false,"allPublicFields":false,"fields":[{"name":"f"}]},
			{"name":"A","allDeclaredMethods":true,"allPublicFields":false,"fields":[{"name":"f","allowWrite":true}]}]`},
		out: files{reflectFile: `[{"name":"A","allDeclaredMethods":true,"allPublicFields":false,"fields":[{"name":"f","allowWrite":true}]}]`},
	}, {
		name: "jniAccessible opens only its own entry",
		in:   files{unifiedFile: `{"reflection":[{"type":"A","methods":[{"name":"b"}]},{"type":"A","jniAccessible":true,"methods":[{"name":"a"}]}]}`},
	}, {
		name: "legacy serializable has no effect", major: 21,
		in: files{reflectFile: `[{"name":"A","serializable":true}]`},
	}, {
		name: "proxies keep their order and become objects",
		in:   files{proxyFile: `[["B","A"],["A","B"],["A","B"]]`},
		out:  files{proxyFile: `[{"interfaces":["A","B"]},{"interfaces":["B","A"]}]`},
	}, {
		name: "serialization files have both required keys",
		in:   files{serialFile: `[{"name":"A","customTargetConstructorClass":"B"}]`, denyFile: `[{"name":"C"}]`},
		out: files{
			serialFile: `{"lambdaCapturingTypes":[],"types":[{"name":"A","customTargetConstructorClass":"B"}]}`,
			denyFile:   `{"lambdaCapturingTypes":[],"types":[{"name":"C"}]}`,
		},
	}, {
		name: "serializable lambdas and proxies",
		in:   files{serialFile: `{"lambdaCapturingTypes":[{"name":"A"}],"proxies":[{"condition":{"typeReachable":"X"},"interfaces":["I"]}],"types":[{"name":"A"}]}`},
	}, {
		name: "excludes come with includes",
		in:   files{resourceFile: `{"resources":{"excludes":[{"pattern":"a.*"}],"includes":[]}}`},
	}, {
		name:  "a colon that names no module",
		in:    files{resourceFile: `{"resources":[{"pattern":"(?:a|b)"},{"pattern":"java.base:(?:c)"},{"pattern":"\\Qd:e\\E"}]}`},
		out:   files{resourceFile: `{"resources":{"includes":[{"pattern":"ALL-UNNAMED:(?:a|b)"},{"pattern":"\\Qd:e\\E"},{"pattern":"java.base:(?:c)"}]}}`},
		notes: []string{"rewritten: (?:a|b)"},
	}, {
		name:  "a quoted exclude",
		in:    files{resourceFile: `{"resources":{"includes":[],"excludes":[{"pattern":"\\Qa.txt\\E"}]}}`},
		out:   files{resourceFile: `{"resources":{"excludes":[{"pattern":"(\\Qa.txt\\E)"}],"includes":[]}}`},
		notes: []string{`rewritten: \Qa.txt\E`},
	}, {
		name: "a quoted exclude is safe in 21", major: 21,
		in: files{resourceFile: `{"resources":{"excludes":[{"pattern":"\\Qa.txt\\E"}],"includes":[]}}`},
	}, {
		name:  "getter flags under JNI",
		in:    files{jniFile: `[{"name":"A","allSigners":true,"allPublicClasses":true}]`},
		out:   files{jniFile: `[{"name":"A","allPublicClasses":true}]`},
		notes: []string{"rewritten: A"},
	}, {
		name: "bundles with and without lists",
		in: files{resourceFile: `{"bundles":[{"name":"m"},{"name":"m","classNames":["m_de"]},{"name":"m","locales":[]},{"name":"m","locales":["de"]}],
			"resources":{"includes":[]}}`},
	}, {
		name: "unknown forms and keys",
		in: files{
			unifiedFile: `{"comment":["hi"],"foreign":{"downcalls":[{"parameterTypes":[],"returnType":"void"}],"later":1},"next":{"a":[1.50,null]},
				"reflection":[{"condition":{"when":"x"},"type":"A","methods":[{"name":"m","why":1}],"reason":"r"},{"type":{"future":1}}],
				"resources":[{"pattern":"skipped"}]}`,
			predefineFile: `[{"type":"agent-extracted","classes":[{"hash":"ab","nameInfo":"a/B","size":1}],"by":"agent"}]`,
		},
	}, {
		name: "lambdas, proxies and modules",
		in: files{unifiedFile: `{"reflection":[
			{"type":{"lambda":{"declaringClass":"A","declaringMethod":{"name":"m","parameterTypes":[]},"interfaces":["I"]}},"serializable":true},
			{"type":{"proxy":["I","J"]}}],"resources":[{"bundle":"b"},{"module":"m","glob":"a/**"}],"serialization":[{"type":"A"}]}`},
	}, {
		name: "24 has a section for bundles", major: 24,
		in:  files{unifiedFile: `{"resources":[{"bundle":"m","locales":["de"]},{"glob":"a"}]}`},
		out: files{unifiedFile: `{"bundles":[{"name":"m","locales":["de"]}],"resources":[{"glob":"a"}]}`},
	}, {
		name: "23 has sections in place of flags", major: 23,
		in: files{unifiedFile: `{"reflection":[{"condition":{"typeReached":"X"},"type":"A","serializable":true,"jniAccessible":true,"fields":[{"name":"f"}]},
			{"type":{"lambda":{"declaringClass":"L","interfaces":["I"]}},"serializable":true}],"foreign":{"directUpcalls":[{"class":"C","method":"m"}]}}`},
		out: files{
			unifiedFile: `{"jni":[{"condition":{"typeReached":"X"},"type":"A","fields":[{"name":"f"}]}],
				"reflection":[{"condition":{"typeReached":"X"},"type":"A","fields":[{"name":"f"}]}],"serialization":[{"condition":{"typeReached":"X"},"type":"A"}]}`,
			serialFile: `{"lambdaCapturingTypes":[{"name":"L"}],"types":[]}`,
		},
		notes: []string{`lost: foreign.directUpcalls {"class":"C","method":"m"}`, "lost: lambda of I in L", "widened: lambda of I in L", "widened: A"},
	}, {
		name: "21 gets every query of a type", major: 21,
		in: files{
			unifiedFile: `{"comment":"c","reflection":[{"condition":{"typeReached":"X"},"type":"A","serializable":true},{"type":"B","allDeclaredFields":true,"jniAccessible":true}]}`,
			reflectFile: `[{"name":"B","methods":[{"name":"m"}]}]`,
		},
		out: files{
			reflectFile: `[{"condition":{"typeReachable":"X"},"name":"A",` + everyQuery + `},{"name":"B","allDeclaredFields":true,` + everyQuery + `,"methods":[{"name":"m"}]}]`,
			jniFile:     `[{"name":"B","allDeclaredFields":true,"allDeclaredClasses":true,"allPublicClasses":true}]`,
			serialFile:  `{"lambdaCapturingTypes":[],"types":[{"condition":{"typeReachable":"X"},"name":"A"}]}`,
		},
		notes: []string{"lost: A", "widened: B", "widened: A"},
	}, {
		name: "21 gets patterns and proxy lists", major: 21,
		in: files{
			unifiedFile:  `{"reflection":[{"type":{"proxy":["I"]},"allPublicMethods":true,"serializable":true},{"type":{"future":1}}],"resources":[{"glob":"/a/**/*.txt"},{"bundle":"b"}]}`,
			resourceFile: `{"globs":[{"glob":"c/**","module":"m"}]}`,
		},
		out: files{
			proxyFile:    `[{"interfaces":["I"]}]`,
			serialFile:   `{"lambdaCapturingTypes":[],"proxies":[{"interfaces":["I"]}],"types":[]}`,
			resourceFile: `{"bundles":[{"name":"b"}],"resources":{"includes":[{"pattern":"ALL-UNNAMED:a/(.*/)?[^/]*\\.txt"},{"pattern":"m:c/.*"}]}}`,
		},
		notes: []string{`lost: reflection {"type":{"future":1}}`, "lost: proxy of I"},
	},
}

func TestExport(t *testing.T) {
	for _, test := range conversions {
		t.Run(test.name, func(t *testing.T) {
			want := test.out
			if want == nil {
				want = test.in
			}
			got, notes := export(t, parse(t, test.in), cmp.Or(test.major, 25))
			if diff := gocmp.Diff(want.compact(t), got); diff != "" {
				t.Errorf("files (-want +got):\n%s", diff)
			}
			if diff := gocmp.Diff(test.notes, notes); diff != "" {
				t.Errorf("notes (-want +got):\n%s", diff)
			}
		})
	}
}

func TestBareAndConditionalProxiesShareAFile(t *testing.T) {
	got, _ := export(t, parse(t, files{proxyFile: `[["A"]]`}, files{proxyFile: `[{"interfaces":["A"],"condition":{"typeReachable":"X"}}]`}), 25)
	if want := `[{"interfaces":["A"]},{"condition":{"typeReachable":"X"},"interfaces":["A"]}]`; got[proxyFile] != want {
		t.Errorf("got %s", got[proxyFile])
	}
}

func TestHintsMadeInCodeFindTheirDialect(t *testing.T) {
	got, _ := export(t, []*aotv1.Hint{
		{Kind: &aotv1.Hint_Reflection{Reflection: &aotv1.TypeAccess{Type: &aotv1.Type{Name: "A"}}}},
		{Kind: &aotv1.Hint_Proxy{Proxy: &aotv1.TypeList{Names: []string{"I"}}}},
	}, 25)
	if diff := gocmp.Diff(files{unifiedFile: `{"reflection":[{"type":"A"}]}`, proxyFile: `[{"interfaces":["I"]}]`}, got); diff != "" {
		t.Error(diff)
	}
}

func TestInvalidHintsAreRefused(t *testing.T) {
	for want, hint := range map[string]*aotv1.Hint{
		`the unknown hint "" is of a sort`:   {},
		`the proxy hint "" has no form`:      {Dialect: aotv1.Dialect_DIALECT_UNIFIED, Kind: &aotv1.Hint_Proxy{Proxy: &aotv1.TypeList{}}},
		`the resource hint "a?" has ?`:       {Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: "a?"}}},
		`the resource-pattern hint "(" is`:   {Kind: &aotv1.Hint_Pattern{Pattern: &aotv1.Pattern{Regex: "("}}},
		`the predefined-class hint "../x" h`: {Kind: &aotv1.Hint_PredefinedClass{PredefinedClass: &aotv1.PredefinedClass{Hash: "../x"}}},
		`the verbatim hint "a 1" is not`:     {Kind: &aotv1.Hint_Verbatim{Verbatim: &aotv1.Verbatim{File: "../x", Path: []string{"a"}, Json: "1"}}},
	} {
		_, err := metadata.Export([]*aotv1.Hint{hint}, 25)
		wantError(t, err, want)
		wantError(t, metadata.Validate([]*aotv1.Hint{hint}, diag.Position{Source: "//:x"}), "//:x: "+want)
	}
}

func TestMatchesResource(t *testing.T) {
	for _, test := range []struct {
		glob, path string
		want       bool
	}{
		{"a/*.txt", "a/b.txt", true},
		{"a/*.txt", "a/b/c.txt", false},
		{"a/**/c.txt", "a/c.txt", true},
		{"a/**/c.txt", "a/b/b/c.txt", true},
		{"a/**/c.txt", "a/bc.txt", false},
		{"é/a.b", "é/axb", false},
		{metadata.EscapeGlob("é[1]*?.txt"), "é[1]*?.txt", true},
		{metadata.EscapeGlob("a*"), "ab", false},
	} {
		hint := &aotv1.Hint{Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: test.glob}}}
		if got := metadata.MatchesResource(hint, test.path); got != test.want {
			t.Errorf("glob %s on %s = %t", test.glob, test.path, got)
		}
	}
}
