package manifest_test

import (
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func TestExplainFindsByName(t *testing.T) {
	m := merge(t, manifest.Request{
		ClassPath: open(t, library(t, files{root + "reflect-config.json": `[{"name":"a.B"},{"name":"a.B$C"},{"name":"[La.B;"},{"name":"a.Bee"}]`})),
		HintFiles: hintDirs(t, files{"reachability-metadata.json": `{"reflection":[{"type":{"proxy":["ab.I"]}}],"resources":[{"glob":"sql/*.sql"}]}`}),
	}).Manifest
	const all = "a.B a.B$C a.B[] a.Bee"
	for name, want := range map[string]string{
		"a.B": "a.B a.B$C a.B[]", "a.B.C": "a.B$C", "[La.B;": "a.B[]", "Bee": "a.Bee", "a": all, "a.*": all,
		"g:lib": all, "g:lib:1.0": all, "lib-1.0.jar": all, "g:li": "",
		"ab.I": "proxy of ab.I", "sql/init.sql": "sql/*.sql", "sql/x/init.sql": "",
	} {
		explanation := manifest.Explain(m, name)
		var subjects []string
		for _, hint := range explanation.Hints {
			subjects = append(subjects, hint.Subject)
		}
		if got := strings.Join(subjects, " "); got != want || explanation.IsEmpty() != (want == "") {
			t.Errorf("%s finds %q, want %q", name, got, want)
		}
	}
}
