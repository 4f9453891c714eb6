package paramfile

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAFileGivesTheSameArgumentsHoweverItWasSaved(t *testing.T) {
	for name, content := range map[string]string{
		"clean": "-a\né\n", "CRLF": "-a\r\né\r\n", "BOM": "\uFEFF-a\né", "UTF-16": "\xff\xfe-\x00a\x00\n\x00\xe9\x00",
	} {
		file := filepath.Join(t.TempDir(), "params")
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := Expand([]string{"merge", "@" + file}); err != nil || !slices.Equal(got, []string{"merge", "-a", "é"}) {
			t.Errorf("%s gives %q, %v", name, got, err)
		}
	}
}
