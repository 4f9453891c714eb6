// Package action makes a [framework.Framework] the tool of a native_framework target.
package action

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/internal/paramfile"
	"github.com/rules-aot/rules_aot/pkg/framework"
)

// Run runs step as "aot process" runs those that it knows, and returns the program's exit code.
// args are the program's arguments without its name, and messages gets the faults and the help.
func Run(ctx context.Context, step framework.Framework, args []string, messages io.Writer) int {
	root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(cli.NewProcessCommand(map[string]framework.Framework{"this": step}))
	cli.RegisterCaller(root)
	root.SetOut(messages)
	root.SetErr(messages)
	args, err := paramfile.Expand(args)
	if err == nil {
		root.SetArgs(append([]string{}, args...)) // For nil, cobra would read the process's.
		err = root.ExecuteContext(ctx)
	}
	if err != nil {
		cli.PrintError(root, err)
		return 1
	}
	return 0
}
