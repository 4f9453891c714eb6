package nativeimage_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
	"github.com/rules-aot/rules_aot/pkg/report"
)

// measured is a builder that writes a file of 10,000 bytes, with the figures that a real one gives.
const measured = `cd .aot/out
head -c 10000 /dev/zero >app; touch libawt.dylib
echo '{"jdk_libraries":["libawt.dylib"]}' >build-artifacts.json
echo '{"general_info":{"vendor_version":"CE"},"resource_usage":{"total_secs":5.04,"memory":{"peak_rss_bytes":7}},
  "image_details":{"code_area":{"bytes":3000},"image_heap":{"bytes":6000}}}' >build-output.json
echo '{"code-breakdown":{"code-size":[{"name":"a.B.run(Map$Entry) void","size":1000},{"name":"a.B$$Lambda/0x1f.get() Object","size":1500}]},
  "heap-breakdown":{"heap-size":[{"name":"[B","size":4000},{"name":"[La/B;","size":8},{"name":"La/B$$Lambda.0x1f;","size":16}]}}' >sizes.dump
echo '[1/8] Initializing...        (1.5s @ 0.34GB)'
echo '[7/8] Layouting methods...   [**]   (3,0s @ 0,92GB)'
echo '   5.00MB java.base       2.00kB byte[] for code metadata'
`

func reported(t *testing.T, script string) nativeimage.Request {
	r := scripted(t, script, jartest.Jar(t, "app.jar", jartest.Classes(jartest.Class{Name: "a.B"})))
	r.GraalVM.OS = "macos" // The file is not ELF.
	r.Outputs.Report = filepath.Join(filepath.Dir(r.Outputs.Image), "report")
	return r
}

func loadReport(t *testing.T, r nativeimage.Request) *report.Report {
	t.Helper()
	loaded, err := report.Load(r.Outputs.Report)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestTheBuildersFiguresReachTheReport(t *testing.T) {
	for version, metadata := range map[string]report.Bytes{"25.0.2": 2000, "21.0.2": 2048} {
		r := reported(t, measured)
		r.GraalVM.Version = version
		compileAndLog(t, r)
		got := loadReport(t, r)
		if diff := cmp.Diff([]report.Phase{{Name: "Initializing", Seconds: 1.5}, {Name: "Laying out methods", Seconds: 3}, {Name: "Outside the phases", Seconds: 0.5}}, got.Phases); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff([]*report.Part{{Name: "B", Size: 2524, Code: 2500, Heap: 24}}, got.Packages()[0].Parts); diff != "" {
			t.Error(diff)
		}
		hasMetadata := slices.ContainsFunc(got.Parts[0].Parts, func(p *report.Part) bool { return p.Name == "(code metadata)" && p.Heap == metadata })
		if got.Name != "app" || got.GraalVM != "CE" || got.PeakMemory != 7 || !hasMetadata || slices.Contains(outputFiles(t, r), "report/sizes.dump") {
			t.Errorf("%s: %+v, with the files %v", version, got, outputFiles(t, r))
		}
	}
}

func TestFailingToListSizesDoesNotFailTheCompile(t *testing.T) {
	const asked, without = "grep -q Dashboard .aot/native-image.args && ", measured + "rm sizes.dump"
	for name, script := range map[string]string{
		"unknown option": asked + `{ echo "Error: Unrecognized option(s): '-H:+DashboardCode'"; exit 20; }` + "\n" + without,
		"crash":          asked + "{ echo ' at org.graalvm.nativeimage.builder/com.oracle.svm.hosted.dashboard.A.b(A.java:1)' >.aot/out/svm_err_b_1.md; exit 1; }\n" + without,
		"damaged list":   measured + `echo '{"code-breakdown":' >sizes.dump`,
	} {
		r := reported(t, script)
		compileAndLog(t, r)
		if got := loadReport(t, r); got.Code != 3000 || len(got.Notes) != 1 {
			t.Errorf("%s: %+v", name, got)
		}
	}

	r := reported(t, "echo '# Printing Dashboard JSON dump header to: x'; echo 'Error: other'; exit 1")
	fault := compileFault(t, r)
	if log, _ := os.ReadFile(r.Outputs.Log); strings.Count(string(log), "Error: other") != 1 {
		t.Errorf("%v was retried:\n%s", fault, log)
	}
}

func TestTheUsersOwnDashboardIsLeftAlone(t *testing.T) {
	r := plainRequest()
	r.Options.ExtraArgs = []string{"-H:+DashboardAll"}
	if args, err := nativeimage.Arguments(r); err != nil || strings.Count(strings.Join(args, " "), "Dashboard") != 1 {
		t.Error(args, err)
	}
}

func TestATooLargeImageIsNotDelivered(t *testing.T) {
	r := reported(t, measured)
	r.MaxSize = 9999
	fault := compileFault(t, r)
	files := outputFiles(t, r)
	if fault.ID != "too-large" || !strings.Contains(fault.Message, "2.5 kB  a, in app.jar") ||
		slices.Contains(files, "app") || slices.Contains(files, "libawt.dylib") || !slices.Contains(files, "report/report.json") {
		t.Errorf("%v, with the files %v", fault, files)
	}

	r.Outputs.Report = ""
	if fault := compileFault(t, r); !strings.Contains(fault.Message, "app.jar") {
		t.Errorf("without a report directory: %v", fault)
	}

	r.MaxSize = 10000
	if compileAndLog(t, r); !slices.Contains(outputFiles(t, r), "app") {
		t.Error("an image of exactly the limit is missing")
	}
}

func TestAnImageIsBuiltUnderItsFinalName(t *testing.T) {
	r := reported(t, measured)
	r.Outputs.Image, r.Outputs.Name = r.Outputs.Image+".unchecked", "app"
	compileAndLog(t, r)
	if files := outputFiles(t, r); !slices.Contains(files, "app.unchecked") || slices.Contains(files, "app") || loadReport(t, r).Name != "app" {
		t.Error(files)
	}
}

func FuzzParsePhase(f *testing.F) {
	f.Add("[2/8] Performing analysis...  [******]      (59.3s @ 1.90GB)")
	f.Add("[2/8] Performing analysis...")
	f.Fuzz(func(t *testing.T, line string) {
		if phase, ok := nativeimage.ParsePhase(line); ok && (phase.Name == "" || phase.Seconds < 0 || !strings.Contains(line, "s @ ")) {
			t.Errorf("%+v", phase)
		}
	})
}
