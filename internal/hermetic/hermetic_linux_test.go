package hermetic

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func shell(script string, output *strings.Builder) Command {
	return Command{Path: "/bin/sh", Args: []string{"-c", script}, Output: output}
}

func waitForDeath(t *testing.T, pid string) {
	t.Helper()
	pid = strings.TrimSpace(pid)
	if pid == "" {
		t.Fatal("the child printed no process ID")
	}
	for range 500 {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %s still runs", pid)
}

func TestOnlyTheGivenEnvironmentIsSeen(t *testing.T) {
	t.Setenv("CANARY", "secret")
	for want, env := range map[string][]string{"[][]": nil, "[][1]": {"A=1"}} {
		var output strings.Builder
		command := shell(`echo "[$CANARY][$A]" >&2; pwd`, &output)
		command.Env, command.Dir = env, t.TempDir()
		err := command.Run(t.Context())
		if want += "\n" + command.Dir + "\n"; err != nil || output.String() != want {
			t.Errorf("got %q, %v; want %q", output.String(), err, want)
		}
	}
}

func TestExitCodeIsReported(t *testing.T) {
	var exit *exec.ExitError
	if err := shell("exit 3", new(strings.Builder)).Run(t.Context()); !errors.As(err, &exit) || exit.ExitCode() != 3 {
		t.Errorf("got %v, want exit status 3", err)
	}
}

func TestTimeLimitKillsDescendants(t *testing.T) {
	var output strings.Builder
	command := shell("sleep 60 & echo $!; wait", &output)
	command.Timeout = 500 * time.Millisecond
	if err := command.Run(t.Context()); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v, want %v", err, ErrTimeout)
	}
	waitForDeath(t, output.String())
}

func TestCancellationIsNoTimeout(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	command := shell("sleep 60", new(strings.Builder))
	command.Timeout = time.Minute
	if err := command.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestDescendantsDoNotOutliveSuccess(t *testing.T) {
	var output strings.Builder
	if err := shell("sleep 60 & echo $!", &output).Run(t.Context()); err != nil {
		t.Error(err)
	}
	waitForDeath(t, output.String())
}

func TestChildDiesWithUs(t *testing.T) {
	if os.Getenv("HERMETIC_PARENT") != "" {
		t.Fatal(Command{Path: "/bin/sh", Args: []string{"-c", "echo $$; exec sleep 60"}, Output: os.Stdout}.Run(t.Context()))
	}
	parent := exec.Command(os.Args[0], "-test.run=^TestChildDiesWithUs$")
	parent.Env = []string{"HERMETIC_PARENT=1"}
	output, err := parent.StdoutPipe()
	if err = errors.Join(err, parent.Start()); err != nil {
		t.Fatal(err)
	}
	pid, err := bufio.NewReader(output).ReadString('\n')
	if err = errors.Join(err, parent.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // It reports the kill.
	waitForDeath(t, pid)
}
