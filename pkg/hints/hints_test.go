package hints_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/hints"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

type (
	class  = jartest.Class
	member = jartest.Member
)

func open(t *testing.T, paths ...string) *classpath.Path {
	t.Helper()
	cp, err := classpath.Open(t.Context(), classpath.Sources(paths...))
	if err != nil {
		t.Fatal(err)
	}
	return cp
}

func pathOf(t *testing.T, classes ...class) *classpath.Path {
	t.Helper()
	return open(t, jartest.Jar(t, "app.jar", jartest.Classes(classes...)))
}

// subjects returns what each hint is about.
func subjects(all []*aotv1.Hint) []string {
	var names []string
	for _, h := range all {
		name := h.GetReflection().GetType().GetName() + h.GetJni().GetType().GetName() + h.GetSerialization().GetType().GetName() +
			h.GetGlob().GetGlob() + h.GetPattern().GetRegex() + strings.Join(h.GetProxy().GetNames(), "+")
		switch {
		case h.GetBundle() != nil:
			name = "bundle:" + h.GetBundle().GetName()
		case h.GetSerialization().GetLambdaCapturing():
			name = "lambdas:" + name
		}
		names = append(names, name)
	}
	return names
}

func wantSubjects(t *testing.T, all []*aotv1.Hint, want string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(strings.FieldsSeq(want)), slices.Sorted(slices.Values(subjects(all)))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func resolve(t *testing.T, cp *classpath.Path, attributes string) (*hints.Resolved, error) {
	t.Helper()
	declaration, err := hints.Parse([]byte(`{"label": "//a:hints", `+attributes+`}`), diag.Position{Source: "hints.json"})
	if err != nil {
		return nil, err
	}
	return declaration.Resolve(t.Context(), cp)
}

var plainClasses = []class{{Name: "a.A"}, {Name: "a.A$In"}, {Name: "a.package-info"}, {Name: "a.b.B"}, {Name: "ab.C"}, {Name: "x.y.Z"}}

func TestSelectors(t *testing.T) {
	other := jartest.Jar(t, "other.jar", jartest.Classes(class{Name: "a.Other", Interfaces: []string{"java.io.Serializable"}}))
	cp := open(t, pathOf(t, plainClasses...).Entries()[0].Path, other)
	for attributes, want := range map[string]string{
		`"reflection": ["a.*", "a.A"]`: "a.A a.A$In a.Other",
		`"jni": ["a.**"]`:              "a.A a.A$In a.Other a.b.B",
		`"reflection": ["[I", "int[]", "[[La.A;", "java.util.UUID"]`:  "int[] a.A[][] java.util.UUID",
		`"data_binding": ["a.A[]"]`:                                   "a.A a.A[]",
		`"serialization": ["a.**"]`:                                   "a.Other",
		fmt.Sprintf(`"reflection_jars": [%q]`, other):                 "a.Other",
		fmt.Sprintf(`"data_binding_jars": [%q]`, other):               "a.Other",
		fmt.Sprintf(`"serialization_jars": [%q]`, other):              "a.Other",
		`"condition": "no.Lib", "reflection": ["no.Type", "no.**"]`:   "no.Type",
		`"proxies": [["ab.C", "a.A"]], "bundles": ["a.m"]`:            "ab.C+a.A bundle:a.m",
		`"resources": ["x/**/\\[*"], "resource_patterns": ["x/[yz]"]`: `x/**/\[* x/[yz]`,
	} {
		resolved, err := resolve(t, cp, attributes)
		if err != nil {
			t.Fatalf("%s: %v", attributes, err)
		}
		wantSubjects(t, resolved.Hints, want)
	}
}

func TestEveryKindReachesBothGraalVMs(t *testing.T) {
	resolved, err := resolve(t, pathOf(t, plainClasses...), `"condition": "ab.C", "reflection": ["a.A"], "jni": ["a.A"],
		"serialization": ["java.util.UUID"], "proxies": [["a.A"]], "resources": ["a/*.txt"], "bundles": ["m"],
		"initialize_at_build_time": ["a"], "initialize_at_run_time": ["a.A"], "features": ["x.y.Z"]`)
	if err != nil {
		t.Fatal(err)
	}
	for _, graalVM := range []int{21, 25} {
		exported, err := metadata.Export(resolved.Hints, graalVM)
		if err != nil {
			t.Fatal(err)
		}
		for file, want := range map[string]string{
			"reflect-config.json": "allRecordComponents", "jni-config.json": "allDeclaredMethods", "serialization-config.json": "UUID",
			"proxy-config.json": "a.A", "resource-config.json": ".txt",
		} {
			if got := string(exported.Files[file]); !strings.Contains(got, want) || !strings.Contains(got, "typeReachable") {
				t.Errorf("%s for %d is %s", file, graalVM, got)
			}
		}
		if strings.Contains(string(exported.Files["jni-config.json"]), "allRecordComponents") {
			t.Error("a JNI hint has a flag that crashes the builder")
		}
	}
	var got []string
	for _, initialization := range resolved.Initializations {
		got = append(got, initialization.GetName(), initialization.GetTime().String())
	}
	if diff := cmp.Diff([]string{"a", "TIME_BUILD", "a.A", "TIME_RUN", "x.y.Z"}, append(got, resolved.Features...)); diff != "" {
		t.Error(diff)
	}
}

func TestFaults(t *testing.T) {
	cp := pathOf(t, plainClasses...)
	for attributes, want := range map[string]string{
		`"data_binding": ["no.**"]`:                `//a:hints: data_binding: "no.**" matches no class`,
		`"jni": ["x.*"]`:                           "write x.**",
		`"reflection": ["java.util.*"]`:            "one by one",
		`"reflection": ["a.A.In"]`:                 "write a.A$In",
		`"reflection": ["a.A.class"]`:              "write a.A",
		`"reflection": ["a.b"]`:                    "write a.b.**",
		`"serialization": ["a.Typo[]"]`:            `"a.Typo" is not a class on the class path`,
		`"reflection": ["a/A"]`:                    "is not the name of a class",
		`"reflection": ["a.*Dto"]`:                 "is not the name of a class",
		`"reflection_jars": ["other.jar"]`:         `reflection_jars: "other.jar" is not on the class path`,
		`"proxies": [[]]`:                          "has no interface",
		`"proxies": [["a.I"]]`:                     `proxies: "a.I"`,
		`"resources": ["*.{a,b}"]`:                 "is not a glob",
		`"resource_patterns": [""]`:                "is empty",
		`"bundles": ["a/m.properties"]`:            "is not the name of a bundle",
		`"initialize_at_run_time": ["a,b"]`:        "is not the name",
		`"condition": "no.X", "features": ["a.F"]`: `features: "a.F"`,
		`"Reflection": []`:                         `hints.json: unknown key "Reflection"`,
		"\n\"jni\": 7":                             "hints.json:2:8: unexpected number in jni",
		`"label": ""`:                              "has no label",
	} {
		if _, err := resolve(t, cp, attributes); len(diag.List(err)) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", attributes, err, want)
		}
	}
}

func TestEncodings(t *testing.T) {
	const text = "{\r\n\"label\": \"é\"}\r\n"
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, content := range []string{text, "\uFEFF" + text, utf16} {
		if declaration, err := hints.Parse([]byte(content), diag.Position{}); err != nil || declaration.Label != "é" {
			t.Errorf("%q: got %v, %v", content, declaration, err)
		}
	}
}

func TestOwnResources(t *testing.T) {
	files := jartest.Files{"META-INF/MANIFEST.MF": "Multi-Release: true\n"}.With(class{Name: "a.A"}).WithPom("g:a:1")
	for name := range strings.FieldsSeq(`static/css/a.css META-INF/services/a.S META-INF/versions/9/new.txt a+b$(1).txt [id]*.js x\Ey
		META-INF/native-image/reflect-config.json META-INF/KEY.SF i18n/m.properties i18n/m_pt_BR.properties db_qa.properties`) {
		files[name] = ""
	}
	wantSubjects(t, hints.OwnResources(open(t, jartest.Jar(t, "app.jar", files)).Entries()[0]),
		`static static/css static/css/a.css META-INF META-INF/services META-INF/services/a.S new.txt a+b$(1).txt
		ALL-UNNAMED:\Q[id]*.js\E ALL-UNNAMED:\Qx\E\\E\Qy\E i18n i18n/m.properties i18n/m_pt_BR.properties bundle:i18n.m db_qa.properties`)
}
