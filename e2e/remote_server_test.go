//go:build e2e && linux

package e2e

import (
	"bufio"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// remoteServer is BuildBox with a bare worker. See devenv/remote.
type remoteServer struct {
	t              *testing.T
	prefix, cache  string
	address        string
	buildbox, shim *exec.Cmd
}

// startRemoteServer starts a server that ends with the test. Its cache is empty, unless
// RULES_AOT_REMOTE_CACHE names a directory to keep it in.
func startRemoteServer(t *testing.T) *remoteServer {
	t.Helper()
	s := &remoteServer{t: t, prefix: installTools(t, "remote"), cache: cmp.Or(os.Getenv("RULES_AOT_REMOTE_CACHE"), t.TempDir())}
	t.Cleanup(s.kill)
	s.start()
	return s
}

func (s *remoteServer) start() {
	s.t.Helper()
	socket := filepath.Join(s.t.TempDir(), "socket")
	s.buildbox = exec.Command(filepath.Join(s.prefix, "bin/serve"), s.cache, socket)
	s.shim = exec.Command(filepath.Join(s.prefix, "bin/shim"), socket)
	announcement, err := s.shim.StdoutPipe()
	if err != nil {
		s.t.Fatal(err)
	}
	for _, cmd := range []*exec.Cmd{s.buildbox, s.shim} {
		cmd.Stderr = s.t.Output()
		// A test that times out runs no cleanup.
		cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		if err := cmd.Start(); err != nil {
			s.t.Fatal(err)
		}
	}
	line, err := bufio.NewReader(announcement).ReadString('\n')
	if err != nil {
		s.t.Fatalf("the server did not start: %v", err)
	}
	s.address = strings.TrimSpace(line)
}

// kill ends the server and its worker as a power cut would.
func (s *remoteServer) kill() {
	for _, cmd := range []*exec.Cmd{s.buildbox, s.shim} {
		if cmd != nil && cmd.Process != nil {
			// Both report only that the process was killed, now or before.
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		}
	}
}
