package jvm_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/jvm"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func TestClassPathUnpacksOnlyWhatJavaCannotRead(t *testing.T) {
	plain := jartest.Jar(t, "plain.jar", jartest.Files{"plain": ""})
	boot := jartest.Jar(t, "boot.jar", jartest.Boot("a.Main", jartest.Files{"own": ""}, jartest.Library{Name: "lib.jar", Files: jartest.Files{"nested": ""}}))
	path, err := classpath.Open(t.Context(), classpath.Sources(plain, boot))
	if err != nil {
		t.Fatal(err)
	}
	list, err := jvm.ClassPath(t.Context(), path, t.TempDir())
	files := filepath.SplitList(list)
	if err != nil || len(files) != 3 || files[0] != plain {
		t.Fatalf("got %q, %v", files, err)
	}
	for i, want := range []string{"plain", "own", "nested"} {
		if entry, err := classpath.OpenEntry(files[i]); err != nil || !entry.Has(want) {
			t.Errorf("%s lacks %s: %v", files[i], want, err)
		}
	}
}

func TestSubstrateVMsOptionsDoNotReachMain(t *testing.T) {
	options, rest := jvm.SplitArguments([]string{"a", "-XX:+PrintGCSummary", "-Xmx1g", "-Xray", "-Dk=v"})
	if !slices.Equal(options, []string{"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+PrintGCSummary", "-Xmx1g", "-Dk=v"}) || !slices.Equal(rest, []string{"a", "-Xray"}) {
		t.Errorf("got %q and %q", options, rest)
	}
}

func TestSpringOutputIsActiveForAManifestWithoutProperties(t *testing.T) {
	options := jvm.Options(&aotv1.Manifest{FrameworkRuns: []*aotv1.FrameworkRun{{Framework: "spring"}}})
	if !slices.Contains(options, "-Dspring.aot.enabled=true") {
		t.Errorf("got %q", options)
	}
}
