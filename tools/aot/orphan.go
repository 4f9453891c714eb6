package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"time"
)

var parentLine = regexp.MustCompile(`\nPPid:.*`)

// untilOrphaned ends when our parent loses its own. Without a sandbox, Bazel's process wrapper
// outlives a killed server, and the builder would keep its memory beside the next build's.
// It never ends where there is no /proc.
func untilOrphaned(ctx context.Context) context.Context {
	grandparent := func() string {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", os.Getppid()))
		return string(parentLine.Find(status))
	}
	ctx, cancel := context.WithCancel(ctx)
	go func(first string) {
		defer cancel()
		for ctx.Err() == nil && grandparent() == first {
			time.Sleep(time.Second)
		}
	}(grandparent())
	return ctx
}
