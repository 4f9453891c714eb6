package nativeimage

import (
	"fmt"
	"os"
	"path/filepath"
)

// DefaultMemoryMB builds a Dubbo service on a machine with 8 GB that also runs Bazel.
const DefaultMemoryMB = 6 << 10

const (
	minMemoryMB = 1 << 10
	// The analysis of a typical service keeps this much alive.
	liveDataMB = 3 << 10
	// The JVM's own needs for such a service.
	beyondHeapMB = 700
)

// heapArguments size the builder's heap from its budget alone. A heap that starts at its full size
// with a large young generation is collected a few dozen times in place of nearly a thousand.
func heapArguments(memoryMB int, os string) []string {
	heap := min(memoryMB*6/7, max(memoryMB-beyondHeapMB, memoryMB*3/4))
	young := min(max(heap-liveDataMB, heap/4), heap*2/3)
	args := []string{fmt.Sprintf("-J-Xms%dm", heap), fmt.Sprintf("-J-Xmx%dm", heap), fmt.Sprintf("-J-Xmn%dm", young)}
	if os == "linux" {
		args = append(args, "-J-XX:+UseTransparentHugePages")
	}
	return args
}

// collectorArguments halve the time in the builder's collector. What outlives one collection of so
// large a young generation stays to the end, so it moves at once. Loading classes and compiling
// the builder's own code would each set off full collections.
var collectorArguments = []string{
	"-J-XX:+AlwaysTenure", "-J-XX:InitialSurvivorRatio=100", "-J-XX:MetaspaceSize=512m", "-J-XX:SweeperThreshold=100",
}

// symbolArguments give the JVM's table of names room for a service's. The builder looks up a name
// for each call that it reads, and the table grows only once its chains are eight long.
var symbolArguments = []string{"-J-XX:+UnlockExperimentalVMOptions", "-J-XX:SymbolTableSize=2097152"}

// jitArguments make HotSpot's C2 compile fewer of the builder's methods, and smaller ones. By
// default it takes a quarter of a build's CPU time, much of it for code that is soon done with.
func (g GraalVM) jitArguments() []string {
	if !g.runsOnC2() {
		return nil
	}
	return []string{
		"-J-XX:Tier4InvocationThreshold=30000", "-J-XX:Tier4MinInvocationThreshold=4000",
		"-J-XX:Tier4CompileThreshold=80000", "-J-XX:Tier4BackEdgeThreshold=200000",
		"-J-XX:MaxInlineLevel=8", "-J-XX:FreqInlineSize=150", "-J-XX:InlineSmallCode=600",
		"-J-XX:LoopOptsCount=5", "-J-XX:LoopUnrollLimit=0",
	}
}

// runsOnC2 reports whether the builder's JVM is a Linux HotSpot without the Graal JIT, as Mandrel's is.
func (g GraalVM) runsOnC2() bool {
	return g.has("lib/server/libjvm.so") && !g.has("lib/libjvmcicompiler.so")
}

func (g GraalVM) has(file string) bool {
	_, err := os.Stat(filepath.Join(g.home(), file))
	return err == nil
}

func (g GraalVM) home() string { return filepath.Join(filepath.Dir(g.Driver), "..") }
