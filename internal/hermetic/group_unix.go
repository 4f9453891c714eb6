//go:build unix

package hermetic

import (
	"errors"
	"os"
	"syscall"
)

func killGroup(leader *os.Process) error {
	err := syscall.Kill(-leader.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

// killSurvivors ends what an exited leader left in its group, which is usually nothing.
func killSurvivors(leader *os.Process) { _ = killGroup(leader) }
