package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/framework/junit"
)

// The programs of outside frameworks share these with every subcommand.
type (
	classPathFlags = cli.ClassPathFlags
	processFlags   = cli.ProcessFlags
)

var (
	absolute    = cli.Absolute
	caller      = cli.Caller
	printError  = cli.PrintError
	usageErrorf = cli.UsageErrorf
)

func newProcessCommand() *cobra.Command {
	steps := build.Frameworks()
	steps["junit"] = junit.Platform{}
	return cli.NewProcessCommand(steps)
}
