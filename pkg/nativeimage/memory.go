package nativeimage

import "fmt"

// DefaultMemoryMB builds a Dubbo service on a machine with 8 GB that also runs Bazel.
const DefaultMemoryMB = 6 << 10

const (
	minMemoryMB = 1 << 10
	// The analysis of a typical service keeps this much alive.
	liveDataMB = 3 << 10
)

// heapArguments size the builder's heap from its budget alone. A heap that starts at its full size
// with a large young generation is collected a few dozen times in place of nearly a thousand.
func heapArguments(memoryMB int, os string) []string {
	heap := memoryMB * 6 / 7 // The rest is the JVM's own.
	young := min(max(heap-liveDataMB, heap/4), heap*2/3)
	args := []string{fmt.Sprintf("-J-Xms%dm", heap), fmt.Sprintf("-J-Xmx%dm", heap), fmt.Sprintf("-J-Xmn%dm", young)}
	if os == "linux" {
		args = append(args, "-J-XX:+UseTransparentHugePages")
	}
	return args
}
