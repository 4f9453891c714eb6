package hermetic

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader *os.Process) error {
	taskkill := filepath.Join(os.Getenv("SystemRoot"), "System32", "taskkill.exe")
	return exec.Command(taskkill, "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
}

// killSurvivors does nothing: Windows finds descendants only through a parent that still runs.
func killSurvivors(*os.Process) {}
