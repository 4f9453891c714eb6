//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// command is a row of the table.
type command struct {
	name string
	args []string
	// prints is what its output must hold, so that no failure passes for a quick run.
	prints string
	// fails is set if it may exit with 1, for a finding or a difference.
	fails bool
	// slow keeps it from the sizes past -slow-jars.
	slow bool
	// needs are the commands that write its inputs.
	needs []*command
	done  bool
}

func join(args []string, more ...string) []string { return slices.Concat(args, more) }

// commandsFor returns the rows for a generated program.
func commandsFor(p program) []*command {
	merge := join(mergeArgs(p.classPath), "--main-class=com.shop.Main")
	declared := slices.Concat(merge, p.own, p.declarations)
	merged := &command{name: "merge", args: join(declared, "--out=1.pb"), prints: "hints from"}
	annotated := &command{name: "merge, 2 annotations", args: join(declared, p.annotations...), prints: "hints from"}
	annotated.args = append(annotated.args, "--out=2.pb")
	recorder := &command{args: []string{"recorder", "--java-home=" + os.Getenv("GRAALVM_HOME"), "--out=recorder.jar"}}
	ofProgram, needs := join(p.classPath, "--manifest=1.pb"), []*command{merged}
	return []*command{
		merged,
		annotated,
		{name: "merge, 2 annotations sought in every jar", args: join(slices.Concat(merge, p.annotations), "--out=3.pb"), prints: "hints from", slow: true},
		{name: "check", args: join([]string{"check"}, ofProgram...), prints: "0 errors, 0 warnings", needs: needs},
		{name: "explain a class", args: []string{"explain", "1.pb", "com.shop.p00000000.Service"}, prints: "//own0:hints", needs: needs},
		{name: "explain a misspelt class", args: []string{"explain", "1.pb", "com.shop.p00000000.Sevrice"}, prints: ".Service", fails: true, needs: needs},
		{name: "diff of manifests", args: []string{"diff", "1.pb", "2.pb"}, prints: "com.shop", fails: true, needs: []*command{merged, annotated}},
		{
			name: "verify, with its JVM", prints: "misses: 0", needs: []*command{merged, recorder},
			args: join(join([]string{"verify"}, ofProgram...), "--recorder=recorder.jar", "--", fmt.Sprint(len(p.own)-1), fmt.Sprint(servicesPerJar)),
		},
		{name: "report", args: []string{"report", "1.json"}, prints: "lib"},
		{name: "report --html", args: []string{"report", "1.json", "--html=page.html"}},
		{name: "diff of reports", args: []string{"diff", "1.json", "2.json"}, prints: "lib", fails: true},
	}
}

func commandsForGivenPath() []*command {
	path := []string{"--classpath=" + *classPath}
	merged := &command{name: "merge", args: join(mergeArgs(path), "--out=1.pb"), prints: "hints from"}
	return []*command{
		merged,
		{name: "check", args: join([]string{"check", "--manifest=1.pb"}, path...), prints: " error", fails: true, needs: []*command{merged}},
		{name: "explain a class", args: []string{"explain", "1.pb", "java.lang.String"}, prints: "java.lang.String", fails: true, needs: []*command{merged}},
	}
}

func mergeArgs(classPath []string) []string {
	args := join([]string{"merge"}, classPath...)
	if *repository != "" {
		args = append(args, "--repository="+*repository)
	}
	return args
}

func measureCommands(t *table, sizes []int) (err error) {
	if !slices.ContainsFunc(commandsFor(program{}), func(c *command) bool { return t.wanted.MatchString(c.name) }) {
		return nil
	}
	if *aot == "" {
		*aot = filepath.Join(*dir, "aot")
		if _, _, err := execute("..", "go", "build", "-o", *aot, "./tools/aot"); err != nil {
			return err
		}
	}
	if *classPath != "" {
		if err := measureEach(t, givenPath, commandsForGivenPath()); err != nil {
			return err
		}
	}
	for _, jars := range sizes {
		p, err := generate(jars)
		if err != nil {
			return err
		}
		if err := measureEach(t, jars, commandsFor(p)); err != nil {
			return err
		}
	}
	return nil
}

func measureEach(t *table, jars int, commands []*command) error {
	for _, c := range commands {
		if !t.wanted.MatchString(c.name) || c.slow && jars > *slowJars {
			continue
		}
		var costs []cost
		for range max(*runs, 1) {
			measured, err := c.run()
			if err != nil {
				return fmt.Errorf("%s, %s: %w", c.name, heading(jars), err)
			}
			costs = append(costs, measured)
		}
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
		t.add(c.name, jars, costs[len(costs)/2])
	}
	return nil
}

// run passes the arguments in a file, as Bazel does.
func (c *command) run() (cost, error) {
	for _, needed := range c.needs {
		if !needed.done {
			if _, err := needed.run(); err != nil {
				return cost{}, err
			}
		}
	}
	if err := writeFile(filepath.Join(*dir, "params"), strings.Join(c.args[1:], "\n")); err != nil {
		return cost{}, err
	}
	start := time.Now()
	output, state, err := execute(*dir, *aot, c.args[0], "@params")
	wall := time.Since(start)
	if err != nil && (!c.fails || state == nil || state.ExitCode() != 1) {
		return cost{}, err
	}
	if !strings.Contains(output, c.prints) {
		return cost{}, fmt.Errorf("aot %s did not print %q:\n%.2000s", c.args[0], c.prints, output)
	}
	c.done = true
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{cpu: state.UserTime() + state.SystemTime(), wall: wall, memory: peak}, nil
}
