package metadata_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

var refused = []struct {
	name       string
	kind       metadata.Kind
	json, want string
}{
	{"byte order mark", reflectFile, "\uFEFF[]", "1:1: GraalVM refuses a byte order mark"},
	{"UTF-16", reflectFile, "\xff\xfe[\x00]\x00", "1:1: the file is binary or UTF-16"},
	{"comment", reflectFile, "[\r\n  // why\r\n]", "2:3: JSON has no comments"},
	{"trailing comma", reflectFile, `[{"name":"é"},]`, "1:14: JSON allows no comma"},
	{"empty", unifiedFile, " \n", "1:1: the file is empty"},
	{"text after the value", reflectFile, "[]\r[]", "2:1: found '[' where the end of the file should be"},
	{"cut short", reflectFile, `[{"name":"A`, "1:12: the file ends where a closing quote"},
	{"single quotes", reflectFile, `[{'name':1}]`, `1:3: found '\'' where a key in double quotes`},
	{"lone backslash", resourceFile, `{"resources":[{"pattern":"a\.txt"}]}`, "1:28: this backslash starts no JSON escape"},
	{"short escape", reflectFile, `["\u12"]`, `1:2: a string has \u without`},
	{"Latin-1", reflectFile, "[{\"name\":\"\xe9\"}]", "1:11: byte 0xE9 is not UTF-8"},
	{"too deep", reflectFile, strings.Repeat("[", 101), "1:101: values are nested deeper than the limit of 100"},

	{"object for array", reflectFile, `{"name":"A"}`, "1:1: reflect-config.json must hold an array, not an object"},
	{"array for object", unifiedFile, `[]`, "1:1: reachability-metadata.json must hold an object, not an array"},
	{"type in legacy", reflectFile, `[{"type":"A"}]`, `1:2: this object needs the key "name"`},
	{"name in unified", unifiedFile, `{"reflection":[{"name":"A"}]}`, `1:16: this object needs the key "type"`},
	{"entry of the wrong type", jniFile, `["A"]`, "1:2: this item must be an object, not a string"},
	{"null flag", reflectFile, `[{"name":"A","allPublicFields":null}]`, `1:32: "allPublicFields" must be true or false, not null`},
	{"null methods", reflectFile, `[{"name":"A","methods":null}]`, `1:24: "methods" must be an array, not null`},
	{"typeReached in legacy", reflectFile, `[{"name":"A","condition":{"typeReached":"B"}}]`, `1:41: reflect-config.json does not allow "typeReached"`},
	{"typeReachable in unified", unifiedFile, `{"jni":[{"type":"A","condition":{"typeReachable":"B"}}]}`, `1:50: reachability-metadata.json does not allow "typeReachable"`},
	{"no includes", resourceFile, `{"resources":{"excludes":[]}}`, `1:14: this object needs the key "includes"`},
	{"glob as pattern", resourceFile, `{"resources":[{"pattern":"*.txt"}]}`, "1:26: the pattern `*.txt` is not a regular expression"},
	{"three stars", unifiedFile, `{"resources":[{"glob":"a/***"}]}`, "1:23: the glob `a/***` has ***"},
	{"braces", unifiedFile, `{"resources":[{"glob":"*.{a,b}"}]}`, "1:23: the glob `*.{a,b}` has { without a backslash"},
	{"mixed proxies", proxyFile, `[["A"],{"interfaces":["B"]}]`, "1:8: proxies must be all arrays"},
	{"no lambda list", serialFile, `{"types":[]}`, `1:1: this object needs the key "lambdaCapturingTypes"`},
	{"lambda without interfaces", unifiedFile, `{"reflection":[{"type":{"lambda":{"declaringClass":"A","interfaces":[]}}}]}`, "1:34: a lambda needs at least one interface"},
	{"lambda's method without parameters", unifiedFile, `{"reflection":[{"type":{"lambda":{"declaringClass":"A","interfaces":["I"],"declaringMethod":{"name":"m"}}}}]}`, `1:93: this object needs the key "parameterTypes"`},
	{"path as hash", predefineFile, `[{"type":"agent-extracted","classes":[{"hash":"../x"}]}]`, `1:39: "../x" is not a hash`},
	{"call without signature", unifiedFile, `{"foreign":{"downcalls":[{"returnType":"void"}]}}`, `1:26: this object needs the key "parameterTypes"`},
}

func TestParseRefuses(t *testing.T) {
	for _, test := range refused {
		t.Run(test.name, func(t *testing.T) {
			_, err := metadata.Parse(test.kind, []byte(test.json), diag.Position{Source: "a.jar", Entry: "f.json"})
			wantError(t, err, "a.jar!/f.json:"+test.want)
		})
	}
}

func TestParseRefusesLargeFile(t *testing.T) {
	_, err := metadata.Parse(reflectFile, make([]byte, metadata.MaxFileSize+1), diag.Position{Source: "f.json"})
	wantError(t, err, "f.json: the file is larger than the limit of 64 MiB")
}

func TestKindOf(t *testing.T) {
	for name, want := range map[string]metadata.Kind{
		"dir/App-Reflect-Config.JSON":    reflectFile,
		"reflection_config.json":         reflectFile,
		"serialization-deny-config.json": denyFile,
		"native-image.properties":        metadata.Properties,
		"hints.json":                     "",
	} {
		if got, _ := metadata.KindOf(name); got != want {
			t.Errorf("KindOf(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestDiscoveredNeedsTheExactName(t *testing.T) {
	for path, want := range map[string]bool{
		"META-INF/native-image/jni-config.json":       true,
		"META-INF/native-image/a/b/c/jni-config.json": true,
		"META-INF/native-image/x-jni-config.json":     false,
		"META-INF/native-image/JNI-config.json":       false,
		"META-INF/jni-config.json":                    false,
	} {
		if _, got := metadata.Discovered(path); got != want {
			t.Errorf("Discovered(%q) = %t", path, got)
		}
	}
}

func TestMajorVersion(t *testing.T) {
	for version, want := range map[string]int{"21": 21, "25.0.2": 25, "26-ea": 26, "17": 0, "latest": 0, "": 0} {
		if got, err := metadata.MajorVersion(version); got != want || (err != nil) != (want == 0) {
			t.Errorf("MajorVersion(%q) = %d, %v", version, got, err)
		}
	}
}

// FuzzParse holds the parser against encoding/json, and whatever it accepts against the exporter.
func FuzzParse(f *testing.F) {
	for _, test := range refused {
		f.Add([]byte(test.json))
	}
	for _, test := range conversions {
		for _, text := range test.in {
			f.Add([]byte(text))
		}
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		for _, kind := range metadata.JSONKinds() {
			hints, err := metadata.Parse(kind, content, diag.Position{})
			if err != nil {
				fault := diag.List(err)[0]
				if fault.Position.Line == 0 || fault.ID == "malformed-json" && json.Valid(content) && !strings.Contains(fault.Message, "UTF-8") {
					t.Fatal(err)
				}
				continue
			}
			if !json.Valid(content) {
				t.Fatal("invalid JSON was accepted")
			}
			for _, major := range []int{21, 24, 25} {
				first, _ := export(t, hints, major)
				second, _ := export(t, parse(t, first), major)
				if diff := cmp.Diff(first, second); diff != "" {
					t.Fatalf("a second export for %d differs:\n%s", major, diff)
				}
			}
		}
	})
}
