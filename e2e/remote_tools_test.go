//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// installTools runs devenv/NAME/install.sh, and returns the directory that it filled.
func installTools(t *testing.T, name string, args ...string) string {
	t.Helper()
	if os.Getenv("RULES_AOT_SOURCE") != "mirrors" {
		t.Skip("needs the tools of RULES_AOT_SOURCE=mirrors devenv/run")
	}
	prefix := filepath.Join(os.Getenv("GRAALVM_HOME"), "..", "..", name)
	execute(t, checkout(t), os.Environ(), append([]string{"devenv/" + name + "/install.sh", prefix}, args...)...)
	return prefix
}

// pinnedTools returns the settings of devenv/cross.
func pinnedTools(t *testing.T) map[string]string {
	t.Helper()
	prefix := workspace{t: t, dir: installTools(t, "cross", os.Getenv("GRAALVM_HOME"))}
	settings := map[string]string{}
	for line := range strings.Lines(prefix.read("env")) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		settings[name] = value
	}
	return settings
}
