package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
)

const referenceFile = "../../docs/reference/command.md"

var writeReference = flag.Bool("write-reference", false, "rewrite "+referenceFile)

func TestReferenceIsCurrent(t *testing.T) {
	want := commandReference()
	if *writeReference {
		if err := os.WriteFile(referenceFile, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run make generate (-want +got):\n%s", referenceFile, diff)
	}
}

var (
	flagUsage = regexp.MustCompile(`(?m)^ +((?:-\w, )?--\S+(?: \S+)?)  +(.*)$`)
	// markup holds the characters of a help text that Markdown would not show as they are.
	markup = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "$", `\$`)
)

// commandReference renders what each subcommand's --help prints.
func commandReference() string {
	var page strings.Builder
	page.WriteString("<!-- Generated from the command's --help by `make generate`. -->\n\n# Command reference\n\n")
	page.WriteString("[The `aot` command](../command.md) explains class paths, the cache and exit codes.\n\n| Subcommand | Job |\n|---|---|\n")
	commands := slices.DeleteFunc(subcommands(), func(cmd *cobra.Command) bool { return cmd.Hidden })
	for _, cmd := range commands {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s |\n", cmd.Name(), markup.Replace(cmd.Short))
	}
	for _, cmd := range commands {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n", cmd.Name(), markup.Replace(cmp.Or(cmd.Long, cmd.Short+".")))
		fmt.Fprintf(&page, "```\naot %s\n\n%s\n```\n", cmd.Use, cmd.Example)
		if cmd.Flags().HasAvailableFlags() {
			page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
		}
		for _, usage := range flagUsage.FindAllStringSubmatch(cmd.Flags().FlagUsages(), -1) {
			fmt.Fprintf(&page, "| `%s` | %s |\n", strings.ReplaceAll(usage[1], "|", `\|`), markup.Replace(usage[2]))
		}
	}
	return page.String()
}
