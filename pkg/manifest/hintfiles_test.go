package manifest_test

import (
	"path/filepath"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func TestClassDataMayBeNamedBesideItsList(t *testing.T) {
	const list, data = "predefined-classes-config.json", "agent-extracted-predefined-classes/ab.classdata"
	dir := jartest.Dir(t, files{list: `[{"type":"agent-extracted","classes":[{"hash":"ab"}]}]`, data: "\xca\xfe"})
	named := []manifest.HintFile{{Path: filepath.Join(dir, list)}, {Path: filepath.Join(dir, data)}}
	equal(t, merge(t, manifest.Request{HintFiles: named[:1]}).Manifest, merge(t, manifest.Request{HintFiles: named}).Manifest)
}
