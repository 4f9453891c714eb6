// Command reference writes docs/reference/rules.md from the doc strings of the public .bzl files.
// Run it in the directory of its module: go -C devenv run ./reference.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

const pageFile = "docs/reference/rules.md"

func main() {
	page, err := render("..")
	if err == nil {
		err = os.WriteFile(filepath.Join("..", pageFile), []byte(page), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// render returns the page for the checkout in root. Anything public that has no doc is an error.
func render(root string) (string, error) {
	files, err := fs.Glob(os.DirFS(root), "rules/*.bzl")
	if err != nil {
		return "", err
	}
	var (
		l              = &loader{root: root, loaded: map[string]starlark.StringDict{}}
		contents, body strings.Builder
		earlier        []entry
		faults         []error
	)
	for _, file := range files {
		globals, err := l.load(file)
		if err != nil {
			return "", err
		}
		var links []string
		for _, name := range globals.Keys() {
			if strings.HasPrefix(name, "_") {
				continue
			}
			entries, err := l.describe(name, globals[name])
			faults = append(faults, err)
			for _, e := range entries {
				faults = append(faults, e.undocumented()...)
				e.write(&body, earlier)
				earlier, links = append(earlier, e), append(links, e.link())
			}
		}
		fmt.Fprintf(&contents, "| `@rules_aot//rules:%s` | %s |\n", filepath.Base(file), strings.Join(links, ", "))
	}
	return "<!-- Generated from the .bzl files by `make generate`. -->\n\n# Rule reference\n\n" +
		"[Rules](../rules.md) explains how they work together.\n\n| Load from | |\n|---|---|\n" + contents.String() + body.String(), errors.Join(faults...)
}

func (e entry) undocumented() (faults []error) {
	if e.doc == "" {
		faults = append(faults, fmt.Errorf("%s has no doc", e.name))
	}
	for _, r := range e.rows {
		if r.doc == "" {
			faults = append(faults, fmt.Errorf("%s of %s has no doc", r.name, e.name))
		}
	}
	return faults
}

func (e entry) link() string {
	return fmt.Sprintf("[`%s`](#%s)", e.name, strings.ToLower(strings.ReplaceAll(e.name, ".", "")))
}

// fewestToRefer is how many rows an entry must share with an earlier one to only name them.
const fewestToRefer = 10

func (e entry) write(page *strings.Builder, earlier []entry) {
	fmt.Fprintf(page, "\n## %s\n\n%s\n", e.name, oneLine(e.doc))
	rows, notes := slices.Clone(e.rows), []string(nil)
	for _, other := range earlier {
		var shared []string
		rest := slices.DeleteFunc(slices.Clone(rows), func(r row) bool {
			same := slices.Contains(other.rows, r)
			if same {
				shared = append(shared, "`"+r.name+"`")
			}
			return same
		})
		if len(shared) == len(other.rows) && len(shared) >= fewestToRefer {
			rows, notes = rest, append(notes, "It also takes every attribute of "+other.link()+".")
		} else if len(shared) >= fewestToRefer {
			rows, notes = rest, append(notes, "As for "+other.link()+", it takes "+strings.Join(shared, ", ")+".")
		}
	}
	if len(rows) > 0 {
		columns := []string{e.heading, "Type", "Meaning"}
		typed := slices.ContainsFunc(rows, func(r row) bool { return r.kind != "" })
		line := func(cells ...string) {
			if !typed {
				cells = slices.Delete(cells, 1, 2)
			}
			for _, cell := range cells {
				page.WriteString("| " + strings.ReplaceAll(oneLine(cell), "|", `\|`) + " ")
			}
			page.WriteString("|\n")
		}
		page.WriteString("\n")
		line(columns...)
		line("---", "---", "---")
		for _, r := range rows {
			line("`"+r.name+"`", r.kind, r.doc)
		}
	}
	if e.footer != "" {
		notes = append(notes, "Further arguments: "+oneLine(e.footer))
	}
	for _, note := range notes {
		page.WriteString("\n" + note + "\n")
	}
}

func oneLine(doc string) string { return strings.Join(strings.Fields(doc), " ") }
