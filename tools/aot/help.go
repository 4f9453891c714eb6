package main

import (
	"cmp"
	"maps"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/fixes"
)

// version is for the linker's -X, where the build records no module version.
var version string

func toolVersion() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return cmp.Or(version, recorded, "(devel)")
}

var (
	flagInHelp     = regexp.MustCompile(`(?m)^ +(?:-\w, )?--(\S+) (\S+)`)
	directoryValue = regexp.MustCompile(`(?i)^(dir|directory)$`)
	fileValue      = regexp.MustCompile(`(?i)^(cp|compiler|archive|program|script|manifest)$|^file|path|jar|zip`)
)

// registerCompletions tells the shell what each flag takes, mostly by the value's name in the help.
func registerCompletions(cmd *cobra.Command) {
	for _, flag := range flagInHelp.FindAllStringSubmatch(cmd.Flags().FlagUsages(), -1) {
		name, value := flag[1], flag[2]
		complete := cobra.FixedCompletions(choices(name), cobra.ShellCompDirectiveNoFileComp)
		switch {
		case strings.Contains(value, "|"):
			complete = cobra.FixedCompletions(strings.Split(value, "|"), cobra.ShellCompDirectiveNoFileComp)
		case directoryValue.MatchString(value):
			complete = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
		case fileValue.MatchString(value):
			continue
		}
		_ = cmd.RegisterFlagCompletionFunc(name, complete) // It fails only for a flag that has its own.
	}
}

func choices(flag string) (values []string) {
	switch flag {
	case "link":
		return []string{"dynamic", "mostly_static", "static"}
	case "gc":
		return []string{"serial", "epsilon", "G1"}
	case "optimization":
		return []string{"b", "s", "0", "1", "2", "3"}
	case "target":
		return []string{"linux-amd64", "linux-arm64"}
	case "distribution":
		return distributions
	case "framework":
		return slices.Sorted(maps.Keys(build.Frameworks()))
	case "disable-fix":
		for _, fix := range fixes.Builtin() {
			values = append(values, fix.ID)
		}
	}
	return values
}
