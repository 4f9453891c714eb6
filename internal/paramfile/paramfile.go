// Package paramfile reads the files in which Bazel passes long command lines.
package paramfile

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Expand reads the arguments of "SUBCOMMAND @FILE" from a param file in the "multiline" format.
// It returns any other command line as it is.
func Expand(args []string) ([]string, error) {
	if len(args) != 2 || !strings.HasPrefix(args[1], "@") {
		return args, nil
	}
	content, err := os.ReadFile(args[1][1:])
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the param file: %w", err)
	}
	expanded := []string{args[0]}
	for line := range strings.Lines(string(content)) {
		expanded = append(expanded, strings.TrimRight(line, "\r\n"))
	}
	return expanded, nil
}
