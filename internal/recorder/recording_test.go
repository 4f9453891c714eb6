package recorder

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sample = "begin\nframe\ta.B\trun\t\t-1\naccess\tresource\t\t\ta\\tb\\\\n\t\t\t0 \t5\n"

func TestARecordingMayEndAnywhere(t *testing.T) {
	// A process ID that is used again adds to the same file.
	twice := sample + strings.Replace(sample, "a.B", "a.C", 1)
	for end := range len(twice) + 1 {
		events, err := parseEvents(twice[:end])
		if err != nil || len(events) != end/len(sample) {
			t.Fatalf("%q gives %v, %v", twice[:end], events, err)
		}
		for i, event := range events {
			if event.Name != "a\tb\\n" || event.Stack[0].Class != []string{"a.B", "a.C"}[i] {
				t.Fatalf("got %q from %v", event.Name, event.Stack)
			}
		}
	}
}

func TestADamagedRecordingIsAnError(t *testing.T) {
	for _, text := range []string{"what\n", strings.Replace(sample, "0 \t", "1 \t", 1), strings.Replace(sample, "-1", "x", 1)} {
		if _, err := parseEvents(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestOpenJDKRefusesAnOldOne(t *testing.T) {
	home := t.TempDir()
	if err := os.Mkdir(filepath.Join(home, "bin"), 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"bin/java": "", "release": "JAVA_VERSION=\"1.8.0\"\n"} {
		if err := os.WriteFile(filepath.Join(home, name), []byte(content), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := OpenJDK(home); err == nil || !strings.Contains(err.Error(), "older than 17") {
		t.Error(err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("[1ns] 2 Initializing 'a/B' (0x1)\n")
	f.Fuzz(func(t *testing.T, text string) {
		parseInitializations(text)
		if events, _ := parseEvents(text); len(events) > strings.Count(text, "\n") {
			t.Errorf("%d events", len(events))
		}
	})
}
