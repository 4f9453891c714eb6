package main

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"
)

// format is the value of --format.
type format string

func (f *format) register(cmd *cobra.Command) {
	*f = "text"
	cmd.Flags().Var(f, "format", "print the result as `text|json`")
}

func (f *format) String() string { return string(*f) }

func (f *format) Type() string { return "string" }

func (f *format) Set(value string) error {
	if value != "text" && value != "json" {
		return errors.New("want text or json")
	}
	*f = format(value)
	return nil
}

func (f *format) isJSON() bool { return *f == "json" }

func printJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
