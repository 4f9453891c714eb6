package main

import (
	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/framework/junit"
)

func newProcessCommand() *cobra.Command {
	steps := build.Frameworks()
	steps["junit"] = junit.Platform{}
	return cli.NewProcessCommand(steps)
}
