package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"
)

// splitAtDash returns the arguments before --, and those after it, which are for another program.
func splitAtDash(cmd *cobra.Command, args []string) (own, passed []string) {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash], args[dash:]
	}
	return args, nil
}

// firstChanged returns the first of the named flags that the command line gives, or "".
func firstChanged(cmd *cobra.Command, names ...string) string {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return name
		}
	}
	return ""
}

// overwrites reports whether output is one of the inputs, under any name.
func overwrites(output string, inputs ...string) bool {
	target, err := os.Stat(output)
	return err == nil && slices.ContainsFunc(inputs, func(input string) bool {
		info, err := os.Stat(input)
		return err == nil && os.SameFile(info, target)
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
