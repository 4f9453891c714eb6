package check_test

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/check"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func manyFaults() scenario {
	return scenario{
		app:       shop,
		mainClass: "com.shop.Order",
		libraries: []files{
			{properties: "Args=--verbose --initialize-at-build-time=com.shop.Order"},
			{root + "reflect-config.json": "{}"},
		},
		hints:       reflection(opened("a.Gone")),
		declaration: `"reflection": ["com.shop.Ordr"], "initialize_at_run_time": ["com.shop.Order"]`,
	}
}

func TestOneRunReportsEveryFault(t *testing.T) {
	var ids []string
	for _, finding := range manyFaults().run(t).Findings {
		ids = append(ids, string(finding.Severity)+" "+finding.ID)
	}
	want := list("error hint-matches-nothing", "error initialization-conflict", "error main-method-missing", "error rejected-option", "error invalid-metadata", "warning hint-matches-nothing")
	if diff := cmp.Diff(want, ids); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSuppressions(t *testing.T) {
	s := manyFaults()
	s.suppressions = list("hint-matches-nothing:com.*", "initialization-conflict", "main-method-missing:com.shop.Order", "rejected-option:--verb")
	s.want = list("error rejected-option --verbose", "error invalid-metadata", "warning hint-matches-nothing a.Gone")
	s.verify(t)
	if result := s.run(t); result.Suppressed != 3 || len(diag.List(result.Err())) != 2 {
		t.Errorf("%d suppressed, errors: %v", result.Suppressed, result.Err())
	}
	verifyAll(t, map[string]scenario{
		"a misspelt ID": {suppressions: list("duplicate-classes:a.*"), want: list("error unknown-suppression"), says: list("write duplicate-class:a.*")},
		"a fault that loses hints": {
			libraries: []files{{root + "reflect-config.json": "{}"}}, suppressions: list("invalid-metadata"),
			want: list("error unknown-suppression", "error invalid-metadata"),
		},
	})
}

func TestBadRequests(t *testing.T) {
	path, err := classpath.Open(t.Context(), classpath.Sources(jartest.Jar(t, "app.jar", shop)))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := check.Run(t.Context(), check.Request{Manifest: &aotv1.Manifest{}, ClassPath: path}); err == nil || diag.List(err)[0].ID != "class-path-changed" {
		t.Errorf("another class path: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := &aotv1.Manifest{ClassPath: []*aotv1.ClassPathEntry{{Name: "app.jar"}}}
	if _, err := check.Run(ctx, check.Request{Manifest: m, ClassPath: path}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestEveryIDHasItsEntryInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/checks.md")
	if err != nil {
		t.Fatal(err)
	}
	var entries []string
	for _, heading := range regexp.MustCompile(`(?m)^### ([a-z-]+)$`).FindAllSubmatch(page, -1) {
		entries = append(entries, string(heading[1]))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(check.IDs())), slices.Sorted(slices.Values(entries))); diff != "" {
		t.Errorf("(-code +manual):\n%s", diff)
	}
}
