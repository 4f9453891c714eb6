//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRulesCheckEveryImageAndCompileNone(t *testing.T) {
	w := imageWorkspace(t, "check")
	messages := w.fail("build", everyOutput, "--noshow_progress", "--output_groups=check", "--keep_going", "//...")
	wantContains(t, messages,
		"Checking //:faulty failed", "[main-method-missing]", "[unknown-suppression]", "fix: write --no-fallback",
		"error: reflect-config.json:2:50: shop.App$Order declares no field totl; the nearest is total",
		`set main_class = "shop.App"`,
		"warning: //:typo_in_attribute: absent/*.sql matches no resource")
	if count := strings.Count(messages, "[main-class-missing]"); count != 1 {
		t.Errorf("the image for two platforms was checked %d times:\n%s", count, messages)
	}
	wantContains(t, w.read("bazel-bin/accepted.findings.json"), `"subject": "absent/*.sql"`, `"suppressed": 1`)
	if _, err := os.Stat(filepath.Join(w.dir, "bazel-bin/accepted.log")); err == nil {
		t.Error("the builder ran")
	}

	// Whatever is asked of an image, its validation runs.
	for target, id := range map[string]string{"//:faulty": "[main-method-missing]", "//:everywhere": "[main-class-missing]"} {
		wantContains(t, w.fail("build", "--output_groups=manifest", target), id)
		w.run("build", "--output_groups=manifest", "--norun_validations", target)
	}
}
