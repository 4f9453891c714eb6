//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// unseen are the faults that neither check nor verify finds, with the reason. Any other miss fails the test.
var unseen = map[string]string{
	"FrozenAtBuildTime": "the JVM initializes the class at run time, so the value is right there",
}

// finding is one of aot check's findings or aot verify's misses.
type finding struct {
	ID, Subject, Message, Fix string
	Position                  struct{ Entry string }
	Stack                     []string
	// tool is "check" or "verify".
	tool string
}

// names tells whether text names the case's class, a class nested in it, or one of its other subjects.
func (c seeded) names(text string) bool {
	dotted := strings.NewReplacer("/", ".")
	return slices.ContainsFunc(append([]string{c.class}, c.subjects...), func(name string) bool {
		end := `\b`
		if strings.HasSuffix(name, "/") {
			end = `?$`
		}
		return regexp.MustCompile(`\b` + regexp.QuoteMeta(dotted.Replace(name)) + end).MatchString(dotted.Replace(text))
	})
}

// caseOf attributes a finding by its subject, or else by the innermost call site that is in a case.
func caseOf(f finding, cases []seeded) seeded {
	for _, text := range append([]string{f.Subject, f.Position.Entry}, f.Stack...) {
		if i := slices.IndexFunc(cases, func(c seeded) bool { return c.names(text) }); i >= 0 {
			return cases[i]
		}
	}
	return seeded{name: "no case"}
}

const classPathQuery = `--starlark:expr=":".join([jar.path for name, info in providers(target).items() if name.endswith("%NativeImageInfo") for jar in info.class_path.to_list()])`

// examine runs aot check and aot verify on what the compile of an image would get.
func (w *workspace) examine(aot, target string, workloads []string) []finding {
	w.t.Helper()
	w.run("build", everyOutput, "--norun_validations", "--output_groups=manifest,framework_jars", target)
	w.write("classpath.txt", w.run("cquery", "--output=starlark", classPathQuery, target))
	output := "bazel-bin/" + strings.ReplaceAll(strings.TrimPrefix(target, "//"), ":", "/")
	flags := fmt.Sprintf("--bazel --format=json --classpath=@classpath.txt --manifest=%[1]s.manifest.pb --framework-jar=%[1]s.aot/spring-aot.jar --framework-jar=%[1]s.aot/dubbo-aot.jar --framework-jar=%[1]s.aot/micronaut-aot.jar --framework-jar=%[1]s.aot/quarkus-aot.jar", output)

	var findings []finding
	run := func(tool, arguments string) {
		// Exit status 1 means findings, and a failure of the tool leaves no JSON.
		log := isolated(w, nil, fmt.Sprintf("%s %s %s %s >result.json || [ $? = 1 ]", aot, tool, flags, arguments))
		var result struct{ Findings, Misses []finding }
		if err := json.Unmarshal([]byte(w.read("result.json")), &result); err != nil {
			w.t.Fatalf("aot %s: %v\n%s", tool, err, log)
		}
		for _, f := range append(result.Findings, result.Misses...) {
			f.tool = tool
			findings = append(findings, f)
		}
	}
	run("check", "")
	for _, names := range workloads {
		run("verify", fmt.Sprintf("--java-home=%s -- -Duser.home=$SCRATCH %s", os.Getenv("GRAALVM_HOME"), names))
	}
	return findings
}

var printedHints = regexp.MustCompile(`(?ms)^native_hints\(\n.*?^\)`)

// addPrintedHints pastes each native_hints that a finding prints into the module, for every image.
// It returns the names of the cases that got some.
func (w *workspace) addPrintedHints(cases []seeded, findings []finding) map[string]bool {
	w.t.Helper()
	treated, printed := map[string]bool{}, map[string]bool{}
	for _, f := range findings {
		if rule := printedHints.FindString(f.Fix); rule != "" {
			treated[caseOf(f, cases).name], printed[rule] = true, true
		}
	}
	build, labels := `load("@rules_aot//rules:defs.bzl", "native_hints")`+"\n", ""
	for i, rule := range slices.Sorted(maps.Keys(printed)) {
		build += strings.Replace(rule, `name = "hints"`, fmt.Sprintf(`name = "%d"`, i), 1) + "\n"
		labels += fmt.Sprintf(`":%d", `, i)
	}
	w.write("printed/BUILD.bazel", build+fmt.Sprintf(`native_hints(name = "printed", deps = [%s], visibility = ["//cases:__pkg__"])`, labels))
	original := w.read("cases/BUILD.bazel")
	w.write("cases/BUILD.bazel", strings.Replace(original, "srcs =", `runtime_deps = ["//printed"], srcs =`, 1))
	w.t.Cleanup(func() { w.write("cases/BUILD.bazel", original) })
	return treated
}

func buildAot(t *testing.T) string {
	t.Helper()
	aot := filepath.Join(t.TempDir(), "aot")
	execute(t, checkout(t), os.Environ(), "go", "build", "-o", aot, "./tools/aot")
	return aot
}

// TestFaultsAreFound scores aot check and aot verify, and feeds their hints back. It compiles nothing
// natively, since TestFaultsAreReal shows which cases are faults.
func TestFaultsAreFound(t *testing.T) {
	module, aot := faultsWorkspace(t), buildAot(t)
	for _, program := range programs {
		t.Run(program, func(t *testing.T) {
			w, image := module.in(t), "//"+program+":image"
			cases := w.seededCases(program)
			findings := w.examine(aot, image, starts(cases))
			score(t, cases, findings)

			treated := w.addPrintedHints(cases, findings)
			for _, f := range w.examine(aot, image, starts(cases)) {
				if c := caseOf(f, cases); !c.fault || treated[c.name] && printedHints.MatchString(f.Fix) {
					t.Errorf("with the printed hints, %s still says of %s: %s", f.tool, c.name, f.Message)
				}
			}
		})
	}
	t.Run("AOT step", func(t *testing.T) {
		wantContains(t, module.in(t).fail("build", "--output_groups=check", failsInAOTStep), absentProvider)
	})
	t.Run("analysis", func(t *testing.T) {
		findings := module.in(t).examine(aot, failsInAnalysis, nil)
		if !slices.ContainsFunc(findings, func(f finding) bool { return strings.Contains(f.Message, objectInHeap) }) {
			t.Errorf("no finding names %s: %v", objectInHeap, findings)
		}
	})
}

// score requires a finding for each fault, and none, not even a warning, for anything else.
func score(t *testing.T, cases []seeded, findings []finding) {
	t.Helper()
	foundBy := map[string]map[string]bool{"check": {}, "verify": {}}
	for _, f := range findings {
		if c := caseOf(f, cases); c.fault {
			foundBy[f.tool][c.name] = true
		} else {
			t.Errorf("a false alarm of %s for %s: %s [%s]", f.tool, c.name, f.Message, f.ID)
		}
	}
	faults, found := 0, 0
	for _, c := range cases {
		if !c.fault {
			continue
		}
		faults++
		seen := foundBy["check"][c.name] || foundBy["verify"][c.name]
		if seen {
			found++
		}
		if _, excused := unseen[c.name]; !seen && !excused {
			t.Errorf("nothing finds %s", c.name)
		} else if seen && excused {
			t.Errorf("%s is found now: take it off the list of unseen faults", c.name)
		}
	}
	t.Logf("found %d of %d faults, check %d and verify %d, beside %d controls", found, faults, len(foundBy["check"]), len(foundBy["verify"]), len(cases)-faults)
}

// TestFaultsAreCured compiles the plain program with the printed hints. Each case that got some must work.
func TestFaultsAreCured(t *testing.T) {
	w := faultsWorkspace(t)
	cases := w.seededCases("plain")
	treated := w.addPrintedHints(cases, w.examine(buildAot(t), "//plain:image", starts(cases)))
	w.run("build", "--norun_validations", "//plain:image")
	for _, c := range cases {
		if outcome := c.outcome(w.runNatively("plain", c)); outcome != "works" && (treated[c.name] || !c.fault) {
			t.Errorf("%s: %s", c.name, outcome)
		}
	}
	if t.Logf("%d faults got hints", len(treated)); len(treated) < 30 {
		t.Error("that is too few")
	}
}
