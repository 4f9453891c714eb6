package verify_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/verify"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func TestAMissingMainClassHasTheIDThatTheChecksGiveIt(t *testing.T) {
	path, err := classpath.Open(t.Context(), classpath.Sources(t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	_, err = verify.Run(t.Context(), verify.Request{Manifest: &aotv1.Manifest{MainClass: "a.Absent"}, ClassPath: path})
	if faults := diag.List(err); len(faults) != 1 || faults[0].ID != "main-class-missing" {
		t.Errorf("got %v", err)
	}
}
