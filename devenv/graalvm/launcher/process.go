package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// execute runs the builder, unless this is a dry run, and returns its exit status.
func (r *request) execute(c *command) (int, error) {
	// Signals are caught from here on, so that the directory is removed whatever happens.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer signal.Stop(signals)
	dir, err := os.MkdirTemp("", "native-image-")
	if err != nil {
		return statusDriverError, err
	}
	defer os.RemoveAll(dir)

	env := []string{"DRIVER_TEMP_DIR_ENV_VARIABLE=" + dir}
	for key, value := range c.env {
		env = append(env, key+"="+value)
	}
	slices.Sort(env)
	// The builder stops when this file is gone, which covers a launcher that gets SIGKILL.
	jvmArgs := slices.Concat(c.jvmArgs, []string{"-keepalive", fmt.Sprintf("/proc/%d/comm", os.Getpid())})
	if r.verbose {
		words := quoteAll(slices.Concat(env, []string{c.java}, jvmArgs, c.builderArgs))
		fmt.Fprintf(r.stdout, "Executing [\n%s\n]\n", strings.Join(words, " \\\n"))
	}
	if r.dryRun {
		return 0, nil
	}

	// The JVM's file is quoted as GraalVM's driver does it, so that what breaks there, such as a
	// line break in a -D value, breaks here too.
	jvmFile, builderFile := filepath.Join(dir, "jvm.args"), filepath.Join(dir, "builder.args")
	if err := errors.Join(
		os.WriteFile(jvmFile, []byte(strings.ReplaceAll(strings.Join(quoteAll(jvmArgs), "\n"), `\`, `\\`)), 0o600),
		os.WriteFile(builderFile, []byte(strings.Join(c.builderArgs, "\x00")), 0o600),
	); err != nil {
		return statusDriverError, err
	}
	builder := exec.Command(c.java, "@"+jvmFile, "--image-args-file="+builderFile)
	builder.Dir, builder.Env, builder.Stdout, builder.Stderr = r.workDir, env, r.stdout, r.stderr
	if err := builder.Start(); err != nil {
		return statusDriverError, err
	}
	return wait(builder, signals)
}

// wait passes signals on to the builder until it has ended.
func wait(builder *exec.Cmd, signals <-chan os.Signal) (int, error) {
	done := make(chan error)
	go func() { done <- builder.Wait() }()
	for {
		select {
		case received := <-signals:
			_ = builder.Process.Signal(received) // It fails only if the builder has just ended.
		case err := <-done:
			if builder.ProcessState == nil {
				return statusDriverError, err
			}
			if status := builder.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
				return 128 + int(status.Signal()), nil
			}
			return builder.ProcessState.ExitCode(), nil
		}
	}
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// quoteAll quotes words for a shell.
func quoteAll(words []string) []string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
		}
	}
	return quoted
}
