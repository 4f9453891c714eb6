package nativeimage_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

const probeIndex = `{"graalvm":"25.0.2","cpu":"arm64","probes":["Posix"]}`

func TestUnusableProbesStopTheBuildBeforeTheBuilder(t *testing.T) {
	for want, files := range map[string]jartest.Files{
		"needs the results of the C probes": nil,
		"cannot read probes.json":           {"Posix.cap": ""},
		"are for GraalVM 21.0.2 on arm64":   {"probes.json": strings.Replace(probeIndex, "25", "21", 1), "Posix.cap": ""},
		"are for GraalVM 25.0.2 on amd64":   {"probes.json": strings.Replace(probeIndex, "arm", "amd", 1), "Posix.cap": ""},
		"Posix.cap is missing":              {"probes.json": probeIndex},
	} {
		r := scripted(t, succeed)
		r.Target = nativeimage.Target{CPU: "arm64", Home: t.TempDir()}
		if files != nil {
			r.Target.Probes = jartest.Dir(t, files)
		}
		fault := compileFault(t, r)
		if text := fault.Error(); !strings.Contains(text, want) || !strings.Contains(text, "aot probe-run") || len(outputFiles(t, r)) > 0 {
			t.Errorf("want %q and no log, got %s and %v", want, text, outputFiles(t, r))
		}
	}
}

func TestACrossBuildShipsTheTargetsLibraries(t *testing.T) {
	r := scripted(t, succeed+`cd .aot/out
printf builder >libawt.so; printf shim >libjvm.so
echo '{"jdk_libraries":["libawt.so","libjvm.so"]}' >build-artifacts.json`)
	r.Target = nativeimage.Target{
		CPU:    "arm64",
		Home:   jartest.Dir(t, jartest.Files{"lib/libawt.so": "target", "lib/libjvm.so": "target"}),
		Probes: jartest.Dir(t, jartest.Files{"probes.json": probeIndex, "Posix.cap": ""}),
	}
	compileAndLog(t, r)
	for name, want := range map[string]string{"libawt.so": "target", "libjvm.so": "shim"} {
		if got, _ := os.ReadFile(filepath.Join(filepath.Dir(r.Outputs.Image), name)); string(got) != want {
			t.Errorf("%s is the %s's, want the %s's", name, got, want)
		}
	}

	r.Target.Home, r.Outputs.Image = t.TempDir(), filepath.Join(t.TempDir(), "app")
	if _, err := nativeimage.Compile(t.Context(), r); err == nil || len(outputFiles(t, r)) > 0 {
		t.Errorf("without the target's library: error %v, files %v", err, outputFiles(t, r))
	}
}

func TestProbesRunThroughTheEmulatorOrSayWhyNot(t *testing.T) {
	programs := jartest.Dir(t, jartest.Files{"probes.json": probeIndex, "Posix": "echo size=8"})
	results := filepath.Join(t.TempDir(), "results")
	if faults := diag.List(nativeimage.RunProbes(t.Context(), programs, "", results)); len(faults) != 1 || faults[0].ID != "probe-failed" {
		t.Errorf("a program that cannot run here gave %v", faults)
	}
	if err := nativeimage.RunProbes(t.Context(), programs, "/bin/sh", results); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(filepath.Join(results, "Posix.cap")); string(got) != "size=8\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheCompilersLibcMustSuitTheLinking(t *testing.T) {
	for link, macros := range map[nativeimage.Link]string{nativeimage.Static: "#define __GLIBC__ 2", nativeimage.Dynamic: "#define OTHER 1"} {
		r := scripted(t, succeed)
		r.Options.Link, r.C.Compiler = link, scripted(t, "echo '"+macros+"'").GraalVM.Driver
		if fault := compileFault(t, r); fault.ID != "wrong-libc" {
			t.Errorf("%s: %v", link, fault)
		}
	}
}
