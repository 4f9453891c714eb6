package spring

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func TestFindingsNameOnlyWhatTheUserCanActOn(t *testing.T) {
	r := request(t, jartest.Classes(calling("a.Main")), jartest.Classes(calling("lib.Auto")))
	rows := strings.ReplaceAll(`a.Main|seeder|false|dev|
a.Main|audit|true|prod|
a.Main|cache|false|||a.cache
a.Main|jobs|true|||a.jobs
a.Main|decided|false|||a.api-key
a.Main|client|false|||a.client
a.Main|client|false|partner|application-partner.yml|a.client
a.Main|stub|false|!prod|
lib.Auto||false|||lib.enabled
lib.Auto||false|dev|
`, "|", "\t")
	beans, err := parseFrozenBeans(rows, r)
	if err != nil {
		t.Fatal(err)
	}
	run := &aotv1.FrameworkRun{Profiles: []string{"prod"}, PropertyKeys: []string{"a.apiKey"}, FrozenBeans: beans}
	findings, err := CheckBeans(t.Context(), &aotv1.Manifest{FrameworkRuns: []*aotv1.FrameworkRun{run}}, r.ClassPath)
	var got []string
	for _, finding := range findings {
		message, _, _ := strings.Cut(finding.Message, " left out")
		got = append(got, finding.ID+":"+finding.Subject+": "+message+": "+finding.BazelFix)
	}
	want := []string{
		`spring-property:a.cache: the bean a.Main#cache is: decide it at build time, for on or for off: properties = {"a.cache": "VALUE"}`,
		`spring-profile:partner: the bean a.Main#client is: to run with it, add "partner" to profiles`,
		`spring-profile:dev: the beans a.Main#seeder and lib.Auto are: to run with it, add "dev" to profiles`,
		`spring-profile:!prod: the bean a.Main#stub is: to run that way, choose profiles so that "!prod" holds; now they are ["prod"]`,
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestRefreshScopeFailureGetsItsFix(t *testing.T) {
	fault := &diag.Error{ID: "process-failed", Message: "Code generation does not support org.springframework.cloud.context.scope.refresh.RefreshScope"}
	if got := explainRefreshScope(fault).Error(); !strings.Contains(got, "[spring-refresh-scope]\n  fix: remove @RefreshScope") {
		t.Error(got)
	}
}
