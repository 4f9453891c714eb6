//go:build linux

package nativeimage_test

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

func TestTraceToolchain(t *testing.T) {
	compiler, err := exec.LookPath("cc")
	if err != nil {
		t.Skip(err)
	}
	headers := jartest.Dir(t, jartest.Files{"with space/stdlib.h": "#include_next <stdlib.h>\n"})
	r := nativeimage.Request{C: nativeimage.CToolchain{Compiler: compiler, Flags: []string{"-I" + headers + "/with space"}}}
	first, err := nativeimage.TraceToolchain(t.Context(), r, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"libc.so*", "libc.a", "libz.*", "*crt1.o", "stdio.h", "*ld*"} {
		if !slices.ContainsFunc(first.Files, func(file string) bool { ok, _ := filepath.Match(want, filepath.Base(file)); return ok }) {
			t.Errorf("no %s in %v", want, first.Files)
		}
	}
	if !slices.Contains(first.Files, headers+"/with space/stdlib.h") {
		t.Errorf("the flags' header is not in %v", first.Files)
	}
	second, err := nativeimage.TraceToolchain(t.Context(), r, t.TempDir())
	if diff := cmp.Diff(first, second); err != nil || diff != "" {
		t.Errorf("a second trace differs: %v\n%s", err, diff)
	}

	r.Options.ExtraArgs = []string{"-H:NativeLinkerOption=-lnowhere"}
	if _, err := nativeimage.TraceToolchain(t.Context(), r, t.TempDir()); err == nil || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("got %v, want the missing library", err)
	}
}
