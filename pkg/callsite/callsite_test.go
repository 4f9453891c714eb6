package callsite_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/pkg/callsite"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func merge(t testing.TB, sources []classpath.Source, request manifest.Request) callsite.Request {
	t.Helper()
	var err error
	if request.ClassPath, err = classpath.Open(t.Context(), sources); err != nil {
		t.Fatal(err)
	}
	merged, err := manifest.Merge(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return callsite.Request{Manifest: merged.Manifest, ClassPath: request.ClassPath}
}

func check(t testing.TB, sources []classpath.Source, request manifest.Request, arguments ...string) []*diag.Error {
	t.Helper()
	program := merge(t, sources, request)
	program.Arguments = arguments
	findings, err := callsite.Check(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}
