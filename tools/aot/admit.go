package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/report"
)

// newAdmitCommand is the step after Bazel's compile. As an action of its own, it lets the limit
// change without a compile, and leaves no executable if the limit is exceeded.
func newAdmitCommand() *cobra.Command {
	var dir, maxSize string
	cmd := &cobra.Command{
		Use:     "admit IMAGE OUT",
		Short:   "Copy a compiled image to its place, unless it is too large",
		Example: "  aot admit app.unchecked app --max-size 90MB --report app.report",
		Hidden:  true,
		Args:    cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			var limit sizeFlag
			if err := limit.Set(maxSize); maxSize != "" && err != nil {
				return &diag.Error{ID: "bad-option", Message: err.Error(), Fix: "change --max-size", BazelFix: "change the attribute max_size"}
			}
			if err := report.CheckSize(args[0], dir, report.Bytes(limit)); err != nil {
				return err
			}
			image, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer image.Close()
			return atomicfile.Write(args[1], 0o755, func(w io.Writer) error {
				_, err := io.Copy(w, image)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&dir, "report", "", "the compile's report `DIR`")
	cmd.Flags().StringVar(&maxSize, "max-size", "", "the largest `SIZE` to admit")
	return cmd
}

// sizeFlag is the value of --max-size.
type sizeFlag report.Bytes

func registerMaxSize(cmd *cobra.Command, limit *report.Bytes) {
	cmd.Flags().Var((*sizeFlag)(limit), "max-size", "fail if the image is larger than this `SIZE`, such as 90MB")
}

func (s *sizeFlag) String() string {
	if *s == 0 {
		return ""
	}
	return report.Bytes(*s).String()
}

func (s *sizeFlag) Type() string { return "size" }

func (s *sizeFlag) Set(text string) error {
	size, err := report.ParseBytes(text)
	*s = sizeFlag(size)
	return err
}
