package main

import (
	"regexp"
	"strings"
	"testing"
)

func TestEverySubcommandHasExamples(t *testing.T) {
	option := regexp.MustCompile(` --([a-z][a-z0-9-]*)`)
	for _, cmd := range subcommands() {
		if cmd.Hidden {
			continue
		}
		examples := regexp.MustCompile(`aot `+cmd.Name()+`\b.*`).FindAllString(strings.ReplaceAll(cmd.Example, "\\\n", ""), -1)
		if len(examples) == 0 || cmd.Short == "" {
			t.Errorf("%s has no example or no summary", cmd.Name())
		}
		for _, example := range examples {
			ours, _, _ := strings.Cut(example, " -- ")
			for _, flag := range option.FindAllStringSubmatch(ours, -1) {
				if cmd.Flags().Lookup(flag[1]) == nil {
					t.Errorf("%q: there is no --%s", example, flag[1])
				}
			}
		}
	}
}
