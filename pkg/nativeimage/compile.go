package nativeimage

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// intermittentCrash is a race in the builder (oracle/graal#10199) that a second run gets past.
const intermittentCrash = "should not reach here: unexpected encoding: true true"

// Result describes a finished compile.
type Result struct {
	// Notes say what this GraalVM's metadata formats could not express exactly.
	Notes []metadata.Note
}

// Compile runs native-image and delivers its outputs. If the builder fails, the error is a
// [*diag.Error] with the cause and its fix, and only the log is written.
func Compile(ctx context.Context, r Request) (*Result, error) {
	args, err := Arguments(r)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(r.checkClassPath(), r.checkMainMethod(), r.checkProbes()); err != nil {
		return nil, err
	}
	var result Result
	if err := os.MkdirAll(filepath.Dir(r.Outputs.Image), 0o755); err != nil {
		return nil, err
	}
	err = r.inScratch(cmp.Or(r.Outputs.Report, filepath.Dir(r.Outputs.Image)), args, func(scratch string) (err error) {
		if err := r.checkLibc(ctx, scratch); err != nil {
			return err
		}
		if result.Notes, err = r.stageInputs(ctx, scratch); err != nil {
			return err
		}
		if err := r.build(ctx, scratch, args); err != nil {
			return err
		}
		return r.deliver(scratch)
	})
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// build runs the builder, writes the log and explains a failure.
func (r Request) build(ctx context.Context, scratch string, args []string) error {
	log := fmt.Appendf(nil, "native-image \\\n  %s\n\n", strings.Join(args, " \\\n  "))
	output, err := r.runBuilder(ctx, scratch)
	if err != nil && bytes.Contains(output, []byte(intermittentCrash)) {
		log = fmt.Appendf(log, "%s\nThis crash is intermittent. Second attempt:\n\n", output)
		output, err = r.runBuilder(ctx, scratch)
	}
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = r.diagnose(string(output), exit.ExitCode())
	}
	// The report of a crash would go with the scratch directory.
	reports, _ := fs.Glob(os.DirFS(scratch), outputDir+"/svm_err_*.md")
	for _, name := range reports {
		report, _ := os.ReadFile(filepath.Join(scratch, name))
		output = append(output, report...)
	}
	if r.Outputs.Log != "" {
		err = errors.Join(err, atomicfile.WriteBytes(r.Outputs.Log, append(log, output...)))
	}
	return err
}

func (r Request) runBuilder(ctx context.Context, scratch string) ([]byte, error) {
	driver, err := filepath.Abs(r.GraalVM.Driver)
	if err != nil {
		return nil, err
	}
	out := filepath.Join(scratch, outputDir)
	if err := errors.Join(os.RemoveAll(out), os.Mkdir(out, 0o755)); err != nil {
		return nil, err
	}
	var output bytes.Buffer
	command := hermetic.Command{Path: driver, Args: []string{"@" + argsFile}, Env: r.environment(scratch), Dir: scratch, Output: &output}
	if r.Progress != nil {
		command.Output = io.MultiWriter(&output, r.Progress)
	}
	err = command.Run(ctx)
	return output.Bytes(), err
}
