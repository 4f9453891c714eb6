package nativeimage_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const coarseAnalysis = "-H:+UseExperimentalReachabilityAnalysis"

// inGraalVM moves the request's driver into a directory that has the builder, and a javac that does nothing.
func inGraalVM(t *testing.T, r nativeimage.Request) nativeimage.Request {
	t.Helper()
	home := jartest.Dir(t, jartest.Files{"lib/svm/builder/svm.jar": "", "bin/javac": "#!/bin/sh\n"})
	driver := filepath.Join(home, "bin/native-image")
	if err := errors.Join(os.Rename(r.GraalVM.Driver, driver), os.Chmod(filepath.Join(home, "bin/javac"), 0o755)); err != nil {
		t.Fatal(err)
	}
	r.GraalVM.Driver = driver
	return r
}

func TestShortcutsAreOnlyForTheDefaultLevelOnTheTestedBuilder(t *testing.T) {
	type request = nativeimage.Request
	extra := func(arg string) func(*request) { return func(r *request) { r.Options.ExtraArgs = []string{arg} } }
	version := func(v string) func(*request) { return func(r *request) { r.GraalVM.Version = v } }
	for name, test := range map[string]struct {
		change func(*request)
		want   bool
	}{
		"25.0.2":         {version("25.0.2"), true},
		"25":             {version("25"), true},
		"25.1":           {version("25.1.3"), false},
		"21":             {version("21.0.2"), false},
		"Oracle":         {func(r *request) { r.GraalVM.Distribution = "oracle" }, false},
		"a wrapper":      {func(r *request) { r.GraalVM.Driver = filepath.Join(t.TempDir(), "bin/native-image") }, false},
		"level b":        {func(r *request) { r.Options.Optimization = "b" }, false},
		"level 2":        {func(r *request) { r.Options.Optimization = "2" }, false},
		"instrumented":   {func(r *request) { r.Options.Instrument, r.GraalVM.Distribution = true, "" }, false},
		"extra level":    {extra("-O3"), false},
		"extra analysis": {extra("-H:+PrintAnalysisCallTree"), false},
		"all linked":     {extra("--link-at-build-time"), false},
		"Quarkus": {func(r *request) {
			r.Manifest.Options = &aotv1.BuilderOptions{Arguments: []*aotv1.Arguments{{Words: []string{"--link-at-build-time"}}}}
		}, false},
		"native test":    {func(r *request) { r.Manifest.FrameworkRuns = []*aotv1.FrameworkRun{{Framework: "junit"}} }, false},
		"extra resource": {extra("-H:IncludeResources=Analysis.txt"), true},
	} {
		r := inGraalVM(t, scripted(t, ""))
		test.change(&r)
		args, err := nativeimage.Arguments(r)
		if err != nil || slices.Contains(args, coarseAnalysis) != test.want {
			t.Errorf("%s: got %q, %v", name, args, err)
		}
	}
}

func TestAFailureAfterShortcutsIsTriedWithoutThem(t *testing.T) {
	const analysed = "echo '[2/8] Performing analysis...  []'\n"
	for name, test := range map[string]struct {
		script  string
		runs    int
		success bool
	}{
		"their fault":      {analysed + "grep -q Reachability .aot/*.args && exit 1" + succeed, 2, true},
		"no fault":         {analysed + succeed, 1, true},
		"the user's fault": {analysed + "exit 1", 2, false},
		"an early fault":   {"exit 1", 1, false},
	} {
		r := inGraalVM(t, scripted(t, "echo started\n"+test.script))
		result, err := nativeimage.Compile(t.Context(), r)
		log, _ := os.ReadFile(r.Outputs.Log)
		if (err == nil) != test.success || strings.Count(string(log), "started") != test.runs || strings.Count(string(log), coarseAnalysis) != 1 {
			t.Errorf("%s: error %v, log:\n%s", name, err, log)
		}
		if err == nil && len(result.Warnings) != test.runs-1 {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}
