//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// programs are the packages of testdata/faults. Each has a java_binary, "java", and an "image".
var programs = []string{"plain", "spring", "dubbo"}

// seeded is one case of a program. See testdata/faults/cases/Case.java.
type seeded struct {
	name, class string
	// fault is false for a control. alone says that the case needs a start of its own.
	fault, alone bool
	subjects     []string
}

// These images lack a known fix, and do not build.
const (
	failsInAOTStep  = "//dubbo:without_dubbo-json-providers"
	failsInAnalysis = "//dubbo:without_fastjson2-run-time-init"
	absentProvider  = "NoClassDefFoundError: com/alibaba/fastjson/JSONException"
	objectInHeap    = "JSONFactory$CacheItem"
)

// symptoms make sure that a case which stops the application does so for the seeded reason.
var symptoms = map[string]string{
	"JsonFramework":     "Dubbo unable to find out any json framework",
	"FirstCall":         "FastJson2ObjectOutput",
	"ProfileAtRunTime":  "Auditor",
	"PropertyAtRunTime": "PropertyAtRunTime$Cache",
}

func faultsWorkspace(t *testing.T) *workspace {
	t.Helper()
	root := copyCheckout(t)
	w := &workspace{t: t, dir: root + "/e2e/testdata/faults", rules: root}
	t.Cleanup(func() { w.run("clean", "--expunge") })
	return w
}

// in is the same workspace for a subtest.
func (w workspace) in(t *testing.T) *workspace {
	w.t = t
	return &w
}

func (w *workspace) seededCases(program string) []seeded {
	w.t.Helper()
	var cases []seeded
	for line := range strings.Lines(w.run("run", "//"+program+":java", "list")) {
		words := strings.Fields(line)
		_, name, _ := strings.Cut(words[1], "$")
		cases = append(cases, seeded{name: name, class: words[1], fault: words[0] != "control", alone: words[0] == "start-up", subjects: words[2:]})
	}
	return cases
}

// starts returns the fewest argument lists that run all cases.
func starts(cases []seeded) []string {
	lists := []string{""}
	for _, c := range cases {
		if c.alone {
			lists = append(lists, c.name)
		} else {
			lists[0] += " " + c.name
		}
	}
	return lists
}

// runNatively starts the executable for one case, so that no case warms a cache for another.
func (w *workspace) runNatively(program string, c seeded) string {
	w.t.Helper()
	return isolated(w, nil, fmt.Sprintf("bazel-bin/%s/image -Duser.home=$SCRATCH %s || true", program, c.name))
}

// outcome is "works", a failure in one line, or "" if the program stopped before the case.
func (c seeded) outcome(output string) string {
	if line := regexp.MustCompile(`(?m)^case ` + c.name + `: (.*)`).FindStringSubmatch(output); line != nil {
		return line[1]
	}
	return ""
}

// TestFaultsAreReal is the ground truth: every case works on a JVM, and only the controls work natively.
func TestFaultsAreReal(t *testing.T) {
	module := faultsWorkspace(t)
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			w := module.in(t)
			cases := w.seededCases(program)
			onJVM := ""
			for _, names := range starts(cases) {
				onJVM += isolated(w, nil, fmt.Sprintf("bazel-bin/%s/java --jvm_flag=-Duser.home=$SCRATCH %s", program, names))
			}
			w.run("build", "--norun_validations", "//"+program+":image")
			for _, c := range cases {
				if outcome := c.outcome(onJVM); outcome != "works" {
					t.Errorf("%s fails on a JVM: %s", c.name, outcome)
				}
				output := w.runNatively(program, c)
				outcome := c.outcome(output)
				t.Logf("%s: %.200s", c.name, outcome)
				if c.alone {
					wantContains(t, output, symptoms[c.name])
				}
				if c.fault == (outcome == "works") || outcome == "" && !c.alone {
					t.Errorf("%s (a fault: %t) gave natively:\n%s", c.name, c.fault, output)
				}
			}
		})
	}
	t.Run("AOT step", func(t *testing.T) {
		wantContains(t, module.in(t).fail("build", "--norun_validations", failsInAOTStep), absentProvider)
	})
	t.Run("analysis", func(t *testing.T) {
		wantContains(t, module.in(t).fail("build", "--norun_validations", failsInAnalysis), "NativeImageCompile", objectInHeap)
	})
}
