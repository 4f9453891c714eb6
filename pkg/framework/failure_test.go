package framework

import (
	"strings"
	"testing"
)

func TestExceptionIn(t *testing.T) {
	frames := strings.Repeat("\tat a.B.c(B.java:1)\n", 40)
	shown := strings.Repeat("\n  at a.B.c(B.java:1)", shownFrames)
	for name, test := range map[string]struct{ log, want string }{
		"the last trace, with its causes": {
			"a.Harmless: logged\n" + frames + "banner\nException in thread \"main\" a.Outer: first\r\nsecond\n\tat x.Y.z(Y.java:2)\n" +
				"\tSuppressed: a.Other\nCaused by: a.Root$Cause\n" + frames + "\t... 3 more\n",
			"a.Outer: first\nsecond\nCaused by: a.Root$Cause" + shown,
		},
		"the framework's own report after a harmless trace": {
			"a.Harmless\n" + frames + strings.Repeat("report\n\n", 30),
			strings.Repeat("\nreport", shownLines)[1:],
		},
		"a cause without frames": {"a.Outer\n" + frames + "Caused by: a.Root\n\t... 40 more\n", "a.Outer\nCaused by: a.Root" + shown},
		"no trace":               {"Error: Could not find or load main class\n", "Error: Could not find or load main class"},
		"nothing":                {"", ""},
	} {
		if got := exceptionIn(test.log); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, test.want)
		}
	}
}

func TestTailKeepsTheEndInBoundedMemory(t *testing.T) {
	var log tail
	for range 5 {
		_, _ = log.Write(make([]byte, keptLog))
	}
	_, _ = log.Write([]byte("end"))
	if len(log) > 2*keptLog || !strings.HasSuffix(string(log), "end") {
		t.Errorf("kept %d bytes", len(log))
	}
}
