package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rules-aot/rules_aot/pkg/executable"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/report"
)

var changeMarks = map[string]string{"added": "+", "removed": "-", "changed": "~"}

func differenceText(d *manifest.Difference, top rowLimit) string {
	var p page
	// These lists are short, and any line may be the one that matters.
	p.changes("Settings", d.Settings)
	p.changes("Artifacts", d.Artifacts)
	p.changes("Known fixes", d.Fixes)
	p.changes("Metadata repository", d.Repository)
	p.changes("Hidden files", d.Hidden)
	p.changes("Duplicate classes", d.Duplicates)
	p.changes("Builder options", d.Options)
	p.changes("Class initialization", d.Initialization)
	p.changes("Beans fixed at build time", d.Beans)

	bySource := map[string][]manifest.Change{}
	for _, change := range d.Hints {
		sources := strings.Join(change.Sources, ", ")
		bySource[sources] = append(bySource[sources], change)
	}
	for _, sources := range slices.Sorted(maps.Keys(bySource)) {
		p.hintChanges(sources, bySource[sources], top)
	}
	return p.String()
}

func (p *page) changes(heading string, changes []manifest.Change) {
	for _, change := range changes {
		facts := slices.DeleteFunc([]string{manifest.Abridge(change.Removed), manifest.Abridge(change.Added)}, func(text string) bool { return text == "" })
		if len(facts) == 1 && change.Kind == "changed" {
			facts[0] = map[bool]string{true: "now also ", false: "no longer "}[len(change.Added) > 0] + facts[0]
		} else if len(facts) == 1 && facts[0] == change.Subject {
			facts = nil
		}
		p.linef(heading, "%s %s%s%s", changeMarks[change.Kind], change.Subject,
			prefixed(": ", strings.Join(facts, " -> ")), prefixed(", from ", strings.Join(change.Sources, ", ")))
	}
}

func (p *page) hintChanges(sources string, changes []manifest.Change, top rowLimit) {
	kinds := map[string]int{}
	for _, change := range changes {
		kinds[change.Kind]++
	}
	// What is gone comes first, since that is what breaks a program.
	order := []string{"removed", "changed", "added"}
	slices.SortStableFunc(changes, func(a, b manifest.Change) int { return slices.Index(order, a.Kind) - slices.Index(order, b.Kind) })
	var counts []string
	for _, kind := range order {
		if kinds[kind] > 0 {
			counts = append(counts, fmt.Sprint(kinds[kind], " ", kind))
		}
	}
	heading := fmt.Sprintf("Hints from %s: %s", sources, strings.Join(counts, ", "))
	shown := top.of(len(changes))
	for _, change := range changes[:shown] {
		p.linef(heading, "%s %s", changeMarks[change.Kind], change.Subject)
		if change.Kind != "changed" {
			continue
		}
		for _, fact := range change.Removed {
			p.linef(heading, "    - %s", fact)
		}
		for _, fact := range change.Added {
			p.linef(heading, "    + %s", fact)
		}
	}
	if shown < len(changes) {
		p.linef(heading, "... %d more, which --top 0 shows", len(changes)-shown)
	}
}

func growthText(c *report.Comparison, top rowLimit) string {
	if c.Equal {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s -> %s\n", renaming(c.Change), c.A.Size, c.B.Size)
	row := func(change report.Change, name string) {
		text.WriteString(sizeRow(change.Growth, relativeGrowth(change), true, name))
	}
	table := func(heading string, changes []report.Change) {
		text.WriteString(sizeHeading("Growth", "", heading))
		shown := top.of(len(changes))
		var rest report.Change
		for i, change := range changes {
			if i < shown {
				row(change, renaming(change))
			} else {
				rest.Growth = rest.Growth.Plus(change.Growth)
			}
		}
		if shown < len(changes) {
			text.WriteString(sizeRow(rest.Growth, "", true, fmt.Sprintf("... %d more", len(changes)-shown)))
		}
	}
	table("Jar", c.Jars)
	row(c.Change, "Total")
	if len(c.Packages) > 0 {
		table("Package", c.Packages)
	}
	return text.String()
}

func renaming(c report.Change) string {
	if c.NameA != "" && c.NameB != "" && c.NameA != c.NameB {
		return c.NameA + " -> " + c.NameB
	}
	return cmp.Or(c.NameA, c.NameB)
}

func relativeGrowth(c report.Change) string {
	switch {
	case c.A.Size == 0:
		return "new"
	case c.B.Size == 0:
		return "gone"
	case c.B.Size >= 2*c.A.Size:
		return fmt.Sprintf("%.3gx", float64(c.B.Size)/float64(c.A.Size))
	}
	return fmt.Sprintf("%+.1f%%", 100*float64(c.Growth.Size)/float64(c.A.Size))
}

func sectionsText(a, b string, c *executable.Comparison) string {
	if c.Equal {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "A: %s, %d bytes\nB: %s, %d bytes\n\n", a, c.SizeA, b, c.SizeB)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Section\tSize in A\tSize in B\tBytes that differ\tFirst at")
	for _, section := range c.Sections {
		share := 100 * float64(section.Bytes) / float64(max(section.SizeA, section.SizeB))
		fmt.Fprintf(table, "%s\t%d\t%d\t%d (%.1f%%)\t%#x\n", section.Name, section.SizeA, section.SizeB, section.Bytes, share, section.First)
	}
	_ = table.Flush() // A strings.Builder does not fail.
	return text.String()
}
