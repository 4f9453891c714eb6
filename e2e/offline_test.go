//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"strings"
)

// No test may download the metadata repository from its real address. An aot that a test builds
// with Go does not know that address, whatever environment it then runs in, and one from Bazel is
// told to stay offline.
func init() {
	flags, _ := exec.Command("go", "env", "GOFLAGS").Output()
	_ = os.Setenv("GOFLAGS", strings.TrimSpace(string(flags))+" -ldflags=-X=main.upstream=")
	_ = os.Setenv("AOT_OFFLINE", "1")
}
