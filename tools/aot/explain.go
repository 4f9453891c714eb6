package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func newExplainCommand() *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:   "explain MANIFEST [NAME]",
		Short: "Tell what a manifest registers, who asked for it, and what was overridden",
		Long: "Tell what a manifest registers, who asked for it, and what was overridden.\n\n" +
			"NAME is a class, CLASS#MEMBER, package, resource, bundle, jar, GROUP:ARTIFACT, fix, label or hint file.",
		Example: "  aot explain app.pb\n  aot explain app.pb com.example.Order\n  aot explain app.pb 'Order#total'\n  aot explain app.pb io.netty:netty-common",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			m, err := manifest.Load(args[0])
			if err != nil {
				return err
			}
			name := strings.Join(args[1:], "")
			explanation := manifest.Explain(m, name)
			if output.isJSON() {
				err = printJSON(cmd.OutOrStdout(), explanation)
			} else {
				_, err = io.WriteString(cmd.OutOrStdout(), explanationText(explanation, name == ""))
			}
			if err == nil && !explanation.Registered {
				return notRegistered(args[0], name, explanation.Nearest)
			}
			return err
		},
	}
	output.register(cmd)
	return cmd
}

func notRegistered(source, name, nearest string) error {
	fault := &diag.Error{
		ID:       "not-registered",
		Position: diag.Position{Source: source},
		Message:  fmt.Sprintf("%q is not registered", name),
		Fix:      "if the program reaches it by reflection or as a resource, add a hint; aot verify prints the missing ones",
	}
	if nearest != "" {
		fault.Fix = "did you mean " + nearest + "?\nOtherwise, " + fault.Fix
	}
	return fault
}

// page is text in sections, each with a heading above its first line.
type page struct {
	strings.Builder
	heading string
}

func (p *page) linef(heading, format string, args ...any) {
	if heading != p.heading {
		if p.Len() > 0 {
			p.WriteString("\n")
		}
		p.heading = heading
		p.WriteString(heading + "\n")
	}
	fmt.Fprintf(p, "  "+format+"\n", args...)
}

func explanationText(e *manifest.Explanation, summary bool) string {
	var p page
	for _, sentence := range e.Answer {
		p.linef("Answer", "%s", sentence)
	}
	if e.Registered && e.Nearest != "" {
		p.linef("Answer", "Did you mean %s?", e.Nearest)
	}
	if summary {
		p.summary(e)
	} else {
		for _, name := range e.ClassPath {
			p.linef("Class path", "%s", name)
		}
		p.hints(e.Hints)
	}
	for _, bean := range e.Beans {
		p.linef("Beans fixed at build time", "%s: %s", bean.Name, bean.State())
	}
	var previous []manifest.Origin
	for _, option := range e.Options {
		if !slices.Equal(option.Origins, previous) {
			p.linef("Builder options", "from %s", originList(option.Origins))
		}
		p.linef("Builder options", "  %s", option.Argument)
		previous = option.Origins
	}
	for _, match := range e.Repository {
		p.linef("Metadata repository", "%s%s: %s (%s%s)", match.Artifact, prefixed(", required by ", match.RequiredBy),
			cmp.Or(match.Directory, "nothing"), match.Match, prefixed(": ", match.Detail))
	}
	for _, fix := range e.Fixes {
		heading := "Known fixes"
		if fix.Disabled {
			heading += " that are turned off"
		}
		p.linef(heading, "%s, for %s", fix.ID, fix.Artifact)
		p.linef(heading, "  %s%s", fix.Reason, prefixed(" ", fix.Link))
	}
	for _, hidden := range e.Hidden {
		heading := "Hidden files"
		if !e.Registered {
			heading += ", which may have had a hint for it"
		}
		p.linef(heading, "%s (%s: %s)", diag.Position{Source: hidden.Source, Entry: hidden.Entry}, hidden.Reason, hidden.Detail)
	}
	for _, duplicates := range e.Duplicates {
		p.linef("Duplicate classes", "%s shadows %s: %s", duplicates.Used, strings.Join(duplicates.Shadowed, ", "), manifest.Abridge(duplicates.Classes))
	}
	return p.String()
}

func (p *page) summary(e *manifest.Explanation) {
	p.linef("Manifest", "%s, for GraalVM %s%s", count(len(e.ClassPath), "jar or directory", "jars and directories"), e.GraalVM, prefixed(", main class ", e.MainClass))
	for _, run := range e.Frameworks {
		p.linef("Frameworks", "%s%s%s%s", run.Name, prefixed(" ", run.Version),
			prefixed("; profiles ", strings.Join(run.Profiles, ", ")), prefixed("; properties ", strings.Join(run.PropertyKeys, ", ")))
	}
	bySort, bySource := map[string]int{}, map[string]int{}
	for _, hint := range e.Hints {
		bySort[hint.Sort]++
		var sources []string
		for _, origin := range hint.Origins {
			sources = append(sources, origin.Kind+" "+origin.Source)
		}
		for _, source := range slices.Compact(sources) {
			bySource[source]++
		}
	}
	p.counts("Hints", bySort)
	p.counts("Hints by source", bySource)
}

func (p *page) counts(heading string, counts map[string]int) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		p.linef(heading, "%6d  %s", counts[name], name)
	}
}

func (p *page) hints(hints []manifest.Hint) {
	const heading = "Hints"
	for _, hint := range hints {
		p.linef(heading, "%s %s (%s%s)", hint.Sort, hint.Subject, hint.Dialect, prefixed(", if ", hint.Condition))
		for _, detail := range hint.Details {
			p.linef(heading, "  %s%s", detail.Text, prefixed(", only from ", originList(detail.Origins)))
		}
		for _, origin := range hint.Origins {
			p.linef(heading, "  from %s", origin)
		}
	}
}

func originList(origins []manifest.Origin) string {
	texts := make([]string, len(origins))
	for i, origin := range origins {
		texts[i] = origin.String()
	}
	return strings.Join(texts, ", ")
}

// prefixed returns prefix and text, or nothing if text is empty.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
