//go:build unix

package main

import (
	"fmt"
	"io"
	"log"
	"regexp"
	"slices"
	"strings"
	"time"
)

// cost is what one piece of work took.
type cost struct {
	cpu, wall time.Duration
	memory    int64
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f / %.2f / %d", c.cpu.Seconds(), c.wall.Seconds(), c.memory/1e6)
}

// givenPath stands for the size of the class path in -classpath.
const givenPath = 0

type cell struct {
	row  string
	jars int
}

// table has a row for each kind of work, and a column for each size.
type table struct {
	wanted *regexp.Regexp
	rows   []string
	sizes  []int
	costs  map[cell]cost
}

func (t *table) add(row string, jars int, c cost) {
	if !slices.Contains(t.rows, row) {
		t.rows = append(t.rows, row)
	}
	if !slices.Contains(t.sizes, jars) {
		t.sizes = append(t.sizes, jars)
	}
	if t.costs == nil {
		t.costs = map[cell]cost{}
	}
	t.costs[cell{row, jars}] = c
	log.Printf("%s, %s: %s", row, heading(jars), c)
}

func heading(jars int) string {
	if jars == givenPath {
		return "Your class path"
	}
	return fmt.Sprint(jars, " jars")
}

// growth compares a row's two largest sizes. Each ratio is over that of the sizes, so 1 is linear.
func (t *table) growth(row string) string {
	sizes := slices.DeleteFunc(slices.Sorted(slices.Values(t.sizes)), func(jars int) bool {
		_, measured := t.costs[cell{row, jars}]
		return !measured || jars == givenPath
	})
	if len(sizes) < 2 {
		return ""
	}
	from, to := sizes[len(sizes)-2], sizes[len(sizes)-1]
	small, large, scale := t.costs[cell{row, from}], t.costs[cell{row, to}], float64(to)/float64(from)
	ratio := func(large, small int64) string {
		if small <= 0 { // Bazel tells its heap in whole MB.
			return "-"
		}
		return fmt.Sprintf("%.2f", float64(large)/float64(small)/scale)
	}
	return ratio(int64(large.cpu), int64(small.cpu)) + " / " + ratio(large.memory, small.memory)
}

// print writes Markdown.
func (t *table) print(w io.Writer) {
	if t.rows == nil {
		return
	}
	line := func(first string, middle func(jars int) string, last string) {
		cells := []string{first}
		for _, jars := range t.sizes {
			cells = append(cells, middle(jars))
		}
		fmt.Fprintf(w, "| %s |\n", strings.Join(append(cells, last), " | "))
	}
	fmt.Fprint(w, "\nCPU seconds / wall seconds / MB. Growth is that of CPU time / memory over that of the input: 1 is linear.\n\n")
	line("Work", heading, "Growth")
	line("---", func(int) string { return "---" }, "---")
	for _, row := range t.rows {
		line(row, func(jars int) string {
			if c, measured := t.costs[cell{row, jars}]; measured {
				return c.String()
			}
			return ""
		}, t.growth(row))
	}
}
