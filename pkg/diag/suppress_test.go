package diag_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

func TestSuppressionsCover(t *testing.T) {
	fault := &diag.Error{ID: "gone", Subject: "org.lib:a.B[]"}
	for suppression, want := range map[string]bool{
		"gone": true, "gone:org.lib:a.B[]": true, "gone:*": true, "gone:org.*": true, "gone:*lib*B[]": true,
		"gon": false, "gone:": false, "gone:org.lib": false, "gone:*lib": false, "gone:org.lib:a.B[]*[]": false, "*": false,
	} {
		if got := (diag.Suppressions{suppression}).Cover(fault); got != want {
			t.Errorf("%s: got %v", suppression, got)
		}
	}
	if all := (diag.Suppressions{"gone"}); all.Cover(&diag.Error{ID: "gone"}) || !all.Cover(&diag.Error{ID: "gone", Severity: diag.Likely}) {
		t.Error("without a subject, only a warning can be suppressed")
	}
}
