//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A project is a scratch directory that both Bazel and Maven build. After the first error its
// methods do nothing.
type project struct {
	dir string
	err error
}

// newProject joins project/ and two of the examples. Bazel's sandbox would hide a checkout in /tmp
// without the mount.
func newProject(dir, checkout string) *project {
	p := &project{dir: dir, err: os.Mkdir(dir, 0o755)}
	p.shell(`cp -r "$1/bench/maven/project/." .
tar -c -C "$1/examples" --exclude='bazel-*' --exclude='MODULE.bazel*' spring-boot dubbo | tar -x
{ cat spring-boot/.bazelrc; echo "common '--override_module=rules_aot=$1' '--sandbox_add_mount_pair=$1'"; } >.bazelrc`, checkout)
	return p
}

func (p *project) run(cmd *exec.Cmd) string {
	if p.err != nil {
		return ""
	}
	cmd.Dir = p.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.err = fmt.Errorf("%s: %w\n%s", cmd, err, output)
	}
	return string(output)
}

func (p *project) shell(script string, args ...string) string {
	return p.run(exec.Command("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...))
}

// edit adds a field that no cache has seen to the file's class.
func (p *project) edit(name ...string) {
	p.shell(`sed -i "\$s/^}/  static int edit$2;\n}/" "$1" && grep -q "edit$2" "$1"`, filepath.Join(name...), fmt.Sprint(time.Now().UnixNano()))
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}
