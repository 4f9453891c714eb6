// Package cli is the part of the aot command line that an outside framework's program shares.
package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// UsageError is a wrong command line, as opposed to wrong input.
type UsageError struct{ error }

// UsageErrorf returns a [UsageError].
func UsageErrorf(format string, args ...any) error {
	return UsageError{fmt.Errorf(format, args...)}
}

// RegisterCaller adds the flag that [Caller] reads.
func RegisterCaller(root *cobra.Command) {
	root.PersistentFlags().Bool("bazel", false, "word fixes as edits to BUILD files")
	root.PersistentFlags().Lookup("bazel").Hidden = true
}

// Caller says whose words the fixes in messages use.
func Caller(cmd *cobra.Command) diag.Caller {
	if cmd.Root().PersistentFlags().Lookup("bazel").Value.String() == "true" {
		return diag.Bazel
	}
	return diag.Command
}

// PrintError prints each fault of err with its fix.
func PrintError(cmd *cobra.Command, err error) {
	for _, fault := range diag.List(err) {
		cmd.PrintErrln("error:", fault.Text(Caller(cmd)))
	}
}
