//go:build unix

// Command merge measures `aot merge` as a whole process, on a given class path and on generated jars.
// With -check it measures `aot check` on the merged manifest instead.
//
//	go -C bench run ./merge [-check] [-jars 1000,10000] [-classpath CP] [-repository ZIP]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"text/tabwriter"
	"time"
)

var (
	aot        = flag.String("aot", "", "the aot `command` to measure (default: built from this checkout)")
	check      = flag.Bool("check", false, "measure aot check, as Bazel's validation action runs it")
	classPath  = flag.String("classpath", "", "a class `path` to measure, as aot merge takes it")
	repository = flag.String("repository", "", "the metadata repository's `zip`, used for every case")
	jars       = flag.String("jars", "1000,10000", "the `numbers` of generated jars to measure")
	runs       = flag.Int("runs", 7, "the `number` of runs for each case, after one to warm the file cache")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	if *runs < 1 {
		return fmt.Errorf("-runs %d: want at least 1", *runs)
	}
	scratch, err := os.MkdirTemp("", "aot-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if *aot == "" {
		*aot = filepath.Join(scratch, "aot")
		if output, err := exec.Command("go", "-C", "..", "build", "-o", *aot, "./tools/aot").CombinedOutput(); err != nil {
			return fmt.Errorf("building aot: %w\n%s", err, output)
		}
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "case\tmedian wall\tmedian CPU\tpeak memory\tresult")
	if *classPath != "" {
		if err := measure(table, "given class path", *classPath, scratch); err != nil {
			return err
		}
	}
	for _, field := range strings.FieldsFunc(*jars, func(char rune) bool { return char == ',' }) {
		count, err := strconv.Atoi(field)
		if err != nil {
			return fmt.Errorf("-jars: %w", err)
		}
		list, err := generate(scratch, count)
		if err != nil {
			return err
		}
		if err := measure(table, field+" generated jars", "@"+list, scratch); err != nil {
			return err
		}
	}
	return nil
}

func measure(table *tabwriter.Writer, name, classPath, scratch string) error {
	out := filepath.Join(scratch, "manifest.pb")
	args := []string{"merge", "--classpath", classPath, "--out", out}
	if *repository != "" {
		args = append(args, "--repository", *repository)
	}
	if *check {
		if output, err := exec.Command(*aot, args...).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", name, err, output)
		}
		args = []string{"check", "--classpath", classPath, "--manifest", out}
	}
	var (
		walls, cpus []time.Duration
		peak        int64
		result      []byte
	)
	for range 1 + *runs {
		var stderr strings.Builder
		command := exec.Command(*aot, args...)
		command.Stderr = &stderr
		start := time.Now()
		var err error
		if result, err = command.Output(); err != nil {
			return fmt.Errorf("%s: %w\n%s", name, err, &stderr)
		}
		walls = append(walls, time.Since(start))
		cpus = append(cpus, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		peak = max(peak, peakBytes(command.ProcessState))
	}
	fmt.Fprintf(table, "%s\t%.3f s\t%.3f s\t%d MB\t%s", name, median(walls[1:]), median(cpus[1:]), peak/1e6, strings.TrimPrefix(string(result), out+": "))
	return nil
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}

func peakBytes(state *os.ProcessState) int64 {
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak * 1024
}
