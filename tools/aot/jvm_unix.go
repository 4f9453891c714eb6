//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// becomeJava replaces this process, so that the JVM gets its signals and gives its exit status. Nobody
// is left to delete the argument file, so it is passed open and without a name.
func becomeJava(java string, argFile []byte, args []string) error {
	file, err := os.CreateTemp("", "aot-jvm-")
	if err != nil {
		return err
	}
	defer file.Close()
	_, writeErr := file.Write(argFile)
	_, seekErr := file.Seek(0, io.SeekStart)
	inherited, dupErr := syscall.Dup(int(file.Fd()))
	if err := errors.Join(writeErr, seekErr, dupErr, os.Remove(file.Name())); err != nil {
		return err
	}
	err = syscall.Exec(java, append([]string{java, fmt.Sprint("@/dev/fd/", inherited)}, args...), os.Environ())
	return fmt.Errorf("cannot start %s: %w", java, err)
}
