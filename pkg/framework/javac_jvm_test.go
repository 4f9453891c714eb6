//go:build jvm && linux

package framework_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/framework"
)

// The compiles share a JVM. Each must still see its own class path alone, and tell its own errors.
func TestCompilesOfOneStepStayApart(t *testing.T) {
	request := emptyRequest(t)
	request.JavaHome = os.Getenv("GRAALVM_HOME")
	out := filepath.Join(t.TempDir(), "out.jar")
	generating := func(source string) outside {
		return func(w *framework.Workspace) error {
			helper := map[string]string{"Helper.java": "public class Helper { public static void main(String[] args) {} }"}
			if err := w.Run(t.Context(), framework.Program{Main: "Helper", Files: helper}); err != nil {
				return err
			}
			return w.AddFiles(map[string]string{"A.java": source})
		}
	}
	err := framework.Process(t.Context(), generating("class A { Helper helper; }"), request, out)
	assertFails(t, err, "[generated-code]", "sources/A.java:1: error: cannot find symbol", "class Helper")

	if err := framework.Process(t.Context(), generating(`class A { String text = "größe"; }`), request, out); err != nil {
		t.Fatal(err)
	}
	if files := readJar(t, out); !strings.Contains(files["A.class"], "größe") || files["Helper.class"] != "" {
		t.Errorf("got %q", files)
	}
}
