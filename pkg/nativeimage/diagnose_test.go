package nativeimage_test

import (
	"os"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// The real builder's failures are in e2e. These are the ones that it cannot be made to show.
func TestFailuresAreCutDownToTheirCause(t *testing.T) {
	for script, want := range map[string]string{
		"exit 30":       "stopped making progress",
		"kill -KILL $$": "--local_resources",
		"echo 'Error: jar:file:///x/.aot/cp/3/lib.jar!/a.properties: bad'; exit 20":             "\n    Error: lib.jar!/a.properties: bad\n  full log",
		`printf 'noise\nFatal error: broken\n\tat a.B.c(B.java:1)\nCaused by: worse\n'; exit 1`: "status 1:\n    Fatal error: broken\n    Caused by: worse\n  full log",
		"seq 100; exit 9": "status 9:\n    89\n",
		"echo 'Error: Missing CAP cache value for: NativeCodeInfo:Own'; exit 1":                      "cross=false",
		`printf 'Detected a started Thread in the image heap\nreading static field a.B$C.t'; exit 1`: `add "a.B$C" to initialize_at_run_time`,
	} {
		if got := compileFault(t, scripted(t, script)).Text(diag.Bazel); !strings.Contains(got, want) {
			t.Errorf("%s: want %q in:\n%s", script, want, got)
		}
	}
}

func TestTheReportOfACrashIsKeptInTheLog(t *testing.T) {
	r := scripted(t, "echo details >.aot/out/svm_err_b_1.md; exit 1")
	fault := compileFault(t, r)
	if log, _ := os.ReadFile(r.Outputs.Log); !strings.HasSuffix(string(log), "details\n") {
		t.Errorf("%v, with the log:\n%s", fault, log)
	}
}
