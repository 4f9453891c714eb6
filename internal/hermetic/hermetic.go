// Package hermetic runs child processes that inherit nothing and leave nothing running.
package hermetic

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// ErrTimeout reports that a command was killed at its time limit.
var ErrTimeout = errors.New("time limit reached")

// pipeDelay bounds the wait for output from descendants that outlive the command.
const pipeDelay = time.Second

// Command is a program with everything that it may see.
type Command struct {
	// Path is the program's absolute path.
	Path string
	Args []string
	// Env is the whole environment, as KEY=VALUE. Nil means an empty one.
	Env []string
	Dir string
	// Input is standard input. Nil means an empty one.
	Input io.Reader
	// Output receives standard output and standard error in the order written. Nil discards them.
	Output io.Writer
	// Timeout is the time limit. Zero means none.
	Timeout time.Duration
	// Grace, if set, is how long the command may take to end after SIGTERM, before it is killed.
	Grace time.Duration
}

// Run runs the command in a process group of its own, and kills that group when the command ends,
// ctx is cancelled or the time limit passes. On Linux the command also dies with this process.
//
// The error is [ErrTimeout], the context's cause, an [*exec.ExitError], or the reason that the
// command did not start.
func (c Command) Run(ctx context.Context) error {
	if c.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, c.Timeout, ErrTimeout)
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Env = append([]string{}, c.Env...) // A nil Env would inherit ours.
	cmd.Dir = c.Dir
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Input, c.Output, c.Output
	cmd.SysProcAttr = groupAttributes()
	cmd.Cancel = func() error {
		if c.Grace > 0 && cmd.Process.Signal(syscall.SIGTERM) == nil {
			return nil
		}
		return killGroup(cmd.Process)
	}
	cmd.WaitDelay = max(pipeDelay, c.Grace)

	// Linux signals the child when the thread that started it ends, not the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Run()
	if cmd.Process != nil {
		killSurvivors(cmd.Process)
	}
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return err
	}
}
