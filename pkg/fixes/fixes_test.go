package fixes

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

func TestSelect(t *testing.T) {
	catalog := Catalog{
		{ID: "ranged", Artifacts: []string{"g:all", "g:core"}, Versions: "[1.2,1.10)", GraalVM: "[22,)"},
		{ID: "always", Artifacts: []string{"g:core"}},
	}
	for _, test := range []struct{ artifact, graalVM, disabled, want string }{
		{"g:core:1.9", "25.0.2", "", "ranged always"},
		{"g:all:1.2", "22", "", "ranged"},
		{"g:core:1.10", "25", "", "always"},
		{"g:core:1.9", "21.0.9", "", "always"},
		{"g:core", "", "", "ranged always"},
		{"g:core:1.9", "25", "always", "ranged"},
		{"other:core:1.9", "25", "always", ""},
	} {
		artifact, err := maven.ParseCoordinates(test.artifact)
		if err != nil {
			t.Fatal(err)
		}
		matches, err := catalog.Select(Query{[]maven.Coordinates{{}, artifact}, test.graalVM, strings.Fields(test.disabled)})
		var ids []string
		for _, match := range matches {
			ids = append(ids, match.ID)
			if len(match.Matched) != 1 || match.Matched[0] != artifact {
				t.Errorf("%+v: matched %v", test, match.Matched)
			}
		}
		if got := strings.Join(ids, " "); err != nil || got != test.want {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}

func TestUnknownIDIsRefusedWithTheChoices(t *testing.T) {
	_, err := Catalog{{ID: "real"}}.Select(Query{Disabled: []string{"real", "raal"}})
	want := "there is no known fix \"raal\" to turn off [unknown-fix]\n  fix: remove it from disabled_fixes, or name one of: real"
	if faults := diag.List(err); len(faults) != 1 || faults[0].Text(diag.Bazel) != want {
		t.Errorf("got %v", err)
	}
}

func TestMisspeltKeyIsRefused(t *testing.T) {
	if _, err := load(fstest.MapFS{"data/a.json": {Data: []byte(`{"hide": []}`)}}); err == nil {
		t.Error("the record was accepted")
	}
}

func TestBuiltinRecordsAreCompleteAndDocumented(t *testing.T) {
	if _, err := Builtin().Select(Query{}); err != nil {
		t.Error(err)
	}
	manual, err := os.ReadFile("../../docs/known-fixes.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, fix := range Builtin() {
		effects := len(fix.Hides) + len(fix.Hints) + len(fix.Companions) + len(fix.NeverCreated) + len(fix.BuilderOptions) + len(fix.ProcessProperties) + len(fix.StartProperties) + len(fix.Framework)
		if len(fix.Artifacts) == 0 || fix.Reason == "" || effects == 0 {
			t.Errorf("%s lacks an artifact, a reason or an effect", fix.ID)
		}
		for _, fact := range append([]string{fix.ID, fix.Versions, fix.GraalVM, fix.Link}, fix.Artifacts...) {
			if !strings.Contains(string(manual), fact) {
				t.Errorf("docs/known-fixes.md lacks %q of %s", fact, fix.ID)
			}
		}
	}
}

func TestIdentifyGoesByFileNameOnlyWithoutCoordinates(t *testing.T) {
	catalog := Catalog{{Artifacts: []string{"g:core"}}}
	known := maven.Coordinates{Group: "other", Artifact: "core", Version: "2"}
	if got := catalog.Identify(known, "core-2.jar"); got != known {
		t.Errorf("got %v", got)
	}
	for file, want := range map[string]maven.Coordinates{
		"core-6.6.1.Final.jar": {Group: "g", Artifact: "core", Version: "6.6.1.Final"},
		"core-tools-1.jar":     {},
		"core-.jar":            {},
		"core.jar":             {},
	} {
		if got := catalog.Identify(maven.Coordinates{}, file); got != want {
			t.Errorf("%s: got %v", file, got)
		}
	}
}
