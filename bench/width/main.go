//go:build unix

// Command width times aot's commands and Bazel's analysis phase on generated repositories of growing
// size, and prints one table. Run it through devenv/run, which supplies bazel and GRAALVM_HOME:
//
//	devenv/run go -C bench run ./width [-only REGEXP] [-jars 200,2000,20000]
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	aot        = flag.String("aot", "", "the aot `command` to measure (default: built from this checkout)")
	only       = flag.String("only", "", "measure only the rows whose name matches this `regexp`")
	jars       = flag.String("jars", "200,2000,20000", "the sizes, as `numbers` of jars")
	slowJars   = flag.Int("slow-jars", 2000, "the largest size for Bazel and for the search of every jar, as a `number` of jars")
	runs       = flag.Int("runs", 3, "the `number` of runs of a command")
	classPath  = flag.String("classpath", "", "a class `path` of yours to merge, check and explain, with absolute paths")
	repository = flag.String("repository", "", "the absolute path of a metadata repository's `zip`, for every merge")
	dir        = flag.String("dir", "", "a `directory` in which to keep the inputs for the next run (default: a temporary one)")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	sizes, err := parseSizes(*jars)
	if err != nil {
		return err
	}
	t := &table{}
	if t.wanted, err = regexp.Compile(*only); err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	if *dir == "" {
		if *dir, err = os.MkdirTemp("", "aot-bench"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(*dir)) }()
	}
	if *dir, err = filepath.Abs(*dir); err != nil {
		return err
	}
	if err := os.MkdirAll(*dir, 0o755); err != nil {
		return err
	}
	// What was measured before a failure is still worth seeing.
	defer t.print(os.Stdout)
	if err := measureCommands(t, sizes); err != nil {
		return err
	}
	return measureBazel(t, sizes)
}

func parseSizes(list string) (sizes []int, _ error) {
	for _, field := range strings.FieldsFunc(list, func(char rune) bool { return char == ',' }) {
		size, err := strconv.Atoi(field)
		if err != nil || size < jarsPerImage {
			return nil, fmt.Errorf("-jars %s: want a number from %d on", field, jarsPerImage)
		}
		sizes = append(sizes, size)
	}
	return sizes, nil
}

// execute returns all that a command printed, and how it ended.
func execute(dir, name string, args ...string) (string, *os.ProcessState, error) {
	command := exec.Command(name, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(name), args[0], err, output[max(0, len(output)-2000):])
	}
	return string(output), command.ProcessState, err
}

func writeFile(path, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
}
