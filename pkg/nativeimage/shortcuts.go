package nativeimage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// shortcutArguments make a build quicker than -Ob alone does, and its executable slower.
var shortcutArguments = []string{
	// Finds all that the usual analysis finds and a tenth more, without following types through the code.
	"-H:+UseExperimentalReachabilityAnalysis",
	// Without this Feature, that analysis costs most exceptions their stack traces.
	"--features=rulesaot.ExceptionTraces",
	"-J--add-opens=org.graalvm.nativeimage.builder/com.oracle.svm.hosted.code=ALL-UNNAMED",
	"-J--add-exports=org.graalvm.nativeimage.pointsto/com.oracle.graal.pointsto.meta=ALL-UNNAMED",
	// The usual analysis crashes without this phase, so the two stand or fall together.
	"-H:-EscapeAnalysisBeforeAnalysis",
	// As under -Os, allocations and write barriers are calls: there is less to compile.
	"-H:+ReduceCodeSize",
	// As under -O0.
	"-H:-AOTTrivialInline",
	"-H:-MatchExpressions",
}

var (
	// These options are no API, so they go only to the release line on which they were tested.
	testedWithShortcuts = regexp.MustCompile(`^25(\.0\b|$|\+)`)
	// ownChoice finds an argument that sets the optimization level or speaks of the analysis.
	ownChoice = regexp.MustCompile(`^(-O|--pgo|-H:[^=]*Analysis)`)
)

// takesShortcuts reports whether the request leaves the optimization to us.
func (r Request) takesShortcuts() bool {
	o := r.Options
	// Quarkus passes this, which makes an error of each absent class in the code that is kept.
	linksAll := slices.Contains(slices.Concat(manifest.DriverArguments(r.Manifest), o.ExtraArgs), "--link-at-build-time")
	// The coarser analysis reaches objects that JUnit's classes hold, and that must not be in the image.
	isTest := slices.ContainsFunc(r.Manifest.GetFrameworkRuns(), func(run *aotv1.FrameworkRun) bool { return run.GetFramework() == "junit" })
	return !linksAll && !isTest && o.Optimization == "" && !o.Instrument && len(o.Profiles) == 0 &&
		!slices.ContainsFunc(o.ExtraArgs, ownChoice.MatchString) &&
		r.GraalVM.Distribution != "oracle" && testedWithShortcuts.MatchString(r.GraalVM.Version) &&
		r.GraalVM.has("lib/svm/builder") && r.GraalVM.has(r.GraalVM.javac()) // The driver may be a wrapper, far from its GraalVM.
}

// reachedAnalysis reports whether a failed builder got far enough for the shortcuts to be the cause.
// Any later fault may lie in code that only the coarser analysis finds.
func reachedAnalysis(output string) bool { return strings.Contains(output, "Performing analysis") }

func shortcutsFailed() *diag.Error {
	return &diag.Error{
		ID:       "shortcuts-failed",
		Severity: diag.Likely,
		Message:  "the builder ran twice, since it failed with the shortcuts of a quick build; the image is sound",
		Fix:      "pass --optimization b to save the first run",
		BazelFix: `to save the first run, select() optimization_mode = "b" for all modes but -c opt`,
	}
}
