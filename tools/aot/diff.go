package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/executable"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/report"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func newDiffCommand() *cobra.Command {
	var (
		output format
		top    rowLimit
	)
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Tell what changed between two manifests, two reports or two Linux executables",
		Long: "Tell what changed between two manifests, two reports or two Linux executables.\n\n" +
			"Exits with 1 if anything did.",
		Example: "  aot diff old.pb bazel-bin/server.manifest.pb\n  aot diff old.json bazel-bin/server.report\n  aot diff first/server second/server",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			a, errA := openOperand(args[0])
			b, errB := openOperand(args[1])
			if err := errors.Join(errA, errB); err != nil {
				return err
			}
			result, text, err := a.compare(cmd.Context(), b, top)
			switch {
			case err != nil:
			case output.isJSON():
				err = printJSON(cmd.OutOrStdout(), result)
			case text == "":
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s and %s %s\n", a.path, b.path, sameness(result))
			default:
				_, err = io.WriteString(cmd.OutOrStdout(), text)
			}
			if err == nil && text != "" {
				return errReported
			}
			return err
		},
	}
	output.register(cmd)
	top.register(cmd)
	return cmd
}

// operand is a file to compare. An executable has neither manifest nor report.
type operand struct {
	path, kind string
	manifest   *aotv1.Manifest
	report     *report.Report
}

// openOperand goes by content, since none of the three kinds has a fixed name.
func openOperand(path string) (o operand, err error) {
	o.path = path
	isA := func(kind string, failure error, otherKind ...string) bool {
		o.kind, err = kind, failure
		fault, _ := errors.AsType[*diag.Error](failure)
		return fault == nil || !slices.Contains(otherKind, fault.ID)
	}
	if _, failure := executable.Sections(path); isA("an executable", failure, "not-elf", "unreadable-file") {
		return o, err
	}
	if o.manifest, err = manifest.Load(path); isA("a manifest", err, "damaged-manifest", "unreadable-file") {
		return o, err
	}
	if o.report, err = report.Load(path); isA("a report", err, "not-a-report") {
		return o, err
	}
	return o, &diag.Error{ID: "not-comparable", Position: diag.Position{Source: path}, Message: "not a manifest, a report or a Linux executable, or damaged"}
}

// compare returns the result for JSON, and as text, which is empty if nothing changed.
func (o operand) compare(ctx context.Context, b operand, top rowLimit) (result any, text string, err error) {
	switch {
	case o.kind != b.kind:
		return nil, "", &diag.Error{ID: "not-comparable", Message: fmt.Sprintf("%s is %s, and %s is %s", o.path, o.kind, b.path, b.kind)}
	case o.manifest != nil:
		difference := manifest.Diff(o.manifest, b.manifest)
		return difference, differenceText(difference, top), nil
	case o.report != nil:
		comparison := report.Compare(o.report, b.report)
		return comparison, growthText(comparison, top), nil
	}
	comparison, err := executable.Compare(ctx, o.path, b.path)
	if err != nil {
		return nil, "", err
	}
	return comparison, sectionsText(o.path, b.path, comparison), nil
}

func sameness(result any) string {
	switch result := result.(type) {
	case *executable.Comparison:
		return fmt.Sprintf("are identical: %d bytes", result.SizeA)
	case *report.Comparison:
		return "have the same sizes: " + result.A.Size.String()
	}
	return "have the same artifacts, hints and options"
}
