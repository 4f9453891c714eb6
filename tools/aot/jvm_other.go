//go:build !unix

package main

import (
	"errors"
	"os"
	"os/exec"
)

// becomeJava ends this process as the JVM ends. The console's signals reach both.
func becomeJava(java string, argFile []byte, args []string) error {
	file, err := os.CreateTemp("", "aot-jvm-")
	if err != nil {
		return err
	}
	_, err = file.Write(argFile)
	cmd := exec.Command(java, append([]string{"@" + file.Name()}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err = errors.Join(err, file.Close()); err == nil {
		err = cmd.Run()
	}
	err = errors.Join(err, os.Remove(file.Name()))
	if cmd.ProcessState != nil {
		os.Exit(cmd.ProcessState.ExitCode())
	}
	return err
}
