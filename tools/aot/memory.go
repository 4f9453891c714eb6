package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it takes no memory. It makes the collector leave small heaps alone.
var ballast []byte //nolint:unused // The collector counts it.

// Most of the heap lives until a command ends, and Go's default would let a large one double.
func init() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 32<<20)
		debug.SetGCPercent(40)
	}
}
