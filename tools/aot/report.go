package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/report"
)

func newReportCommand() *cobra.Command {
	var (
		output format
		page   string
		top    rowLimit
		limit  report.Bytes
	)
	cmd := &cobra.Command{
		Use:   "report REPORT",
		Short: "Show an image's size by jar and package, and its build time by phase",
		Long: "Show an image's size by jar and package, and its build time by phase.\n\n" +
			"REPORT is the --report directory of aot build, NAME.report from Bazel, or the report.json in it.",
		Example: "  aot report bazel-bin/server.report\n  aot report server.report --html server.html",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := report.Load(args[0])
			if err != nil {
				return err
			}
			if page != "" {
				if overwrites(page, args[0], filepath.Join(args[0], report.FileName)) {
					return cli.UsageErrorf("the output %s is also an input", page)
				}
				if err := atomicfile.Write(page, 0o644, r.WriteHTML); err != nil {
					return err
				}
			}
			if output.isJSON() {
				err = printJSON(cmd.OutOrStdout(), r)
			} else if cli.Caller(cmd) != diag.Bazel {
				_, err = io.WriteString(cmd.OutOrStdout(), reportText(r, top))
			}
			return errors.Join(err, r.CheckSize(limit))
		},
	}
	output.register(cmd)
	top.register(cmd)
	registerMaxSize(cmd, &limit)
	cmd.Flags().StringVar(&page, "html", "", "also write a page with a treemap to this `FILE`")
	return cmd
}

// rowLimit is the value of --top.
type rowLimit uint

func (l *rowLimit) register(cmd *cobra.Command) {
	cmd.Flags().UintVar((*uint)(l), "top", 15, "the most `rows` in each list of the text, or 0 for all")
}

// of returns how many of these rows to show. One row takes no more room than saying that it is left out.
func (l rowLimit) of(rows int) int {
	if l == 0 || uint(max(rows-1, 0)) <= uint(l) {
		return rows
	}
	return int(l)
}

func reportText(r *report.Report, top rowLimit) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s%s\n", r.Name, r.Size, prefixed(", built by ", r.GraalVM))
	for _, note := range r.Notes {
		fmt.Fprintln(&text, note)
	}
	share := func(size report.Bytes) string {
		return fmt.Sprintf("%.1f%%", 100*float64(size)/float64(max(r.Size, 1)))
	}
	row := func(s report.Sizes, name string) { text.WriteString(sizeRow(s, share(s.Size), false, name)) }
	table := func(heading string, parts []*report.Part, name func(int) string) {
		text.WriteString(sizeHeading("Size", "Share", heading))
		shown := top.of(len(parts))
		var rest report.Sizes
		for i, part := range parts {
			if i < shown {
				row(part.Sizes, name(i))
			} else {
				rest = rest.Plus(part.Sizes)
			}
		}
		if shown < len(parts) {
			row(rest, fmt.Sprintf("... %d more", len(parts)-shown))
		}
	}

	table("Jar", r.Parts, func(i int) string { return r.Parts[i].Name })
	row(r.Sizes, "Total")
	packages := r.Packages()
	var inJars []*report.Part
	for _, p := range packages {
		inJars = append(inJars, p.Part)
	}
	if len(packages) > 0 {
		table("Package", inJars, func(i int) string { return packages[i].Name + ", in " + packages[i].Jar.Name })
	}
	for _, group := range r.Parts {
		if group.Kind == report.Unattributed && len(group.Parts) > 0 {
			table("In "+group.Name, group.Parts, func(i int) string { return group.Parts[i].Name })
		}
	}

	if total := r.Seconds(); total > 0 {
		fmt.Fprintf(&text, "\n%10s %6s  Phase\n", "Time", "Share")
		for _, phase := range r.Phases {
			fmt.Fprintf(&text, "%8.1f s %5.1f%%  %s\n", phase.Seconds, 100*phase.Seconds/total, phase.Name)
		}
		fmt.Fprintf(&text, "%8.1f s %5.1f%%  Total\n", total, 100.0)
	}
	return text.String()
}

const sizeColumns = "%10s %6s %10s %10s %10s %10s  %s\n"

func sizeHeading(size, share, name string) string {
	return "\n" + fmt.Sprintf(sizeColumns, size, share, "Code", "Heap", "Resources", "Other", name)
}

// sizeRow puts the name last, so that a long one moves no column.
func sizeRow(s report.Sizes, share string, signed bool, name string) string {
	cell := func(size report.Bytes) string {
		switch {
		case size == 0:
			return "-"
		case signed && size > 0:
			return "+" + size.String()
		}
		return size.String()
	}
	return fmt.Sprintf(sizeColumns, cell(s.Size), share, cell(s.Code), cell(s.Heap), cell(s.Resources), cell(s.Other), name)
}
