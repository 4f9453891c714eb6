package nativeimage_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

func TestJITFlagsGoToC2Alone(t *testing.T) {
	for name, test := range map[string]struct {
		libraries []string
		tuned     bool
	}{
		"C2":        {[]string{"server/libjvm.so"}, true},
		"Graal JIT": {[]string{"server/libjvm.so", "libjvmcicompiler.so"}, false},
		"macOS":     {[]string{"server/libjvm.dylib"}, false},
	} {
		home := t.TempDir()
		if err := os.MkdirAll(filepath.Join(home, "lib/server"), 0o755); err != nil {
			t.Fatal(err)
		}
		for _, library := range test.libraries {
			if err := os.WriteFile(filepath.Join(home, "lib", library), nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		r := plainRequest()
		r.GraalVM.Driver = filepath.Join(home, "bin/native-image")
		args, err := nativeimage.Arguments(r)
		if tuned := slices.Contains(args, "-J-XX:MaxInlineLevel=8"); err != nil || tuned != test.tuned {
			t.Errorf("%s: got %q, %v", name, args, err)
		}
	}
}
