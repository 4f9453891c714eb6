//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// repeatStep runs an AOT step's command again with more flags, and sees that it gives Bazel's jar.
func (w *workspace) repeatStep(image, framework string, flags ...string) {
	w.t.Helper()
	w.run("build", everyOutput, "--output_groups=manifest", "//:"+image)
	var graph struct {
		Actions []struct{ Arguments []string }
	}
	query := "outputs('.*/" + image + ".aot/" + framework + "-aot.jar', //:" + image + ")"
	succeed(w.t, json.Unmarshal([]byte(w.run("aquery", "--output=jsonproto", query)), &graph))
	if len(graph.Actions) != 1 {
		w.t.Fatalf("%s has %d steps of %s", image, len(graph.Actions), framework)
	}
	again := workspace{t: w.t, dir: w.t.TempDir()}
	command := slices.Concat(graph.Actions[0].Arguments, flags, []string{"--out=" + filepath.Join(again.dir, "out.jar")})
	execute(w.t, strings.TrimSpace(w.run("info", "execution_root")), nil, command...)
	if again.read("out.jar") != w.read("bazel-bin/"+image+".aot/"+framework+"-aot.jar") {
		w.t.Errorf("the %s step of %s gives another jar with %s", framework, image, flags)
	}
}

const withoutRehearsal = "--rehearsal="

func TestRulesRehearseTheSteps(t *testing.T) {
	w := example(t, checkout(t), "dubbo")
	t.Cleanup(func() { w.run("shutdown") })
	w.repeatStep("provider", "spring", withoutRehearsal)
	w.repeatStep("provider", "dubbo", withoutRehearsal)
	// No JVM can end in this time, so the step has started none.
	w.repeatStep("provider", "dubbo", "--timeout=1ns")
}
