package nativeimage

import (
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
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// intermittentCrash is a race in the builder (oracle/graal#10199) that a second run gets past.
const intermittentCrash = "should not reach here: unexpected encoding: true true"

// Result describes a finished compile.
type Result struct {
	// Notes say what this GraalVM's metadata formats could not express exactly.
	Notes []metadata.Note
	// Warnings say how the next build can be quicker.
	Warnings []*diag.Error
}

// Compile runs native-image and delivers its outputs. If the builder fails, the error is a
// [*diag.Error] with the cause and its fix, and only the log is written.
func Compile(ctx context.Context, r Request) (*Result, error) {
	major, err := r.accept()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(manifest.CheckClassPath(r.Manifest, r.ClassPath), r.checkProbes()); err != nil {
		return nil, err
	}
	var result Result
	if err := os.MkdirAll(filepath.Dir(r.Outputs.Image), 0o755); err != nil {
		return nil, err
	}
	err = r.inScratch(cmp.Or(r.Outputs.Report, filepath.Dir(r.Outputs.Image)), func(scratch string) (err error) {
		if err := r.checkLibc(ctx, scratch); err != nil {
			return err
		}
		if result.Notes, err = r.stageInputs(ctx, scratch, major); err != nil {
			return err
		}
		output, last, err := r.build(ctx, scratch, major)
		if err != nil {
			return err
		}
		if r.takesShortcuts() && !last.shortcuts {
			result.Warnings = append(result.Warnings, shortcutsFailed())
		}
		out := filepath.Join(scratch, outputDir)
		if r.Outputs.Report != "" || r.MaxSize > 0 {
			_ = r.measure(ctx, out, output, major) // An image is as good without a report.
		}
		if err := errors.Join(ctx.Err(), os.RemoveAll(filepath.Join(out, sizesFile))); err != nil {
			return err
		}
		return r.deliver(scratch)
	})
	if err != nil {
		return nil, err
	}
	return &result, nil
}

// build runs the builder, writes the log and explains a failure. It returns the last run and its output.
func (r Request) build(ctx context.Context, scratch string, major int) (output string, with attempt, err error) {
	var log strings.Builder
	with = r.firstAttempt()
	for crashed := false; ; {
		args := r.arguments(major, with)
		output, err = r.runBuilder(ctx, scratch, args)
		crashReport := readCrashReport(scratch)
		fmt.Fprintf(&log, "native-image \\\n  %s\n\n%s%s", strings.Join(args, " \\\n  "), output, crashReport)
		if err == nil || ctx.Err() != nil {
			break
		} else if !crashed && strings.Contains(output, intermittentCrash) {
			crashed = true
			log.WriteString("\nThis crash is intermittent. Another attempt:\n\n")
		} else if with.sizes && sizesFailed.MatchString(output+crashReport) {
			with.sizes = false
			log.WriteString("\nThe builder failed to list sizes for the report. Another attempt without them:\n\n")
		} else if with.shortcuts && reachedAnalysis(output) {
			with.shortcuts = false
			log.WriteString("\nThe quick build's shortcuts may be the cause. Another attempt without them:\n\n")
		} else {
			break
		}
	}
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		err = r.diagnose(output, exit.ExitCode())
	}
	if r.Outputs.Log != "" {
		err = errors.Join(err, atomicfile.WriteBytes(r.Outputs.Log, []byte(log.String())))
	}
	return output, with, err
}

// readCrashReport saves what would go with the scratch directory.
func readCrashReport(scratch string) (text string) {
	names, _ := fs.Glob(os.DirFS(scratch), outputDir+"/svm_err_*.md")
	for _, name := range names {
		content, _ := os.ReadFile(filepath.Join(scratch, name))
		text += string(content)
	}
	return text
}

func (r Request) runBuilder(ctx context.Context, scratch string, args []string) (string, error) {
	driver, err := filepath.Abs(r.GraalVM.Driver)
	out := filepath.Join(scratch, outputDir)
	if err := errors.Join(err, os.RemoveAll(out), os.Mkdir(out, 0o755), hermetic.WriteArgFile(filepath.Join(scratch, argsFile), args)); err != nil {
		return "", err
	}
	var output strings.Builder
	command := hermetic.Command{Path: driver, Args: []string{"@" + argsFile}, Env: r.environment(scratch), Dir: scratch, Output: &output}
	if r.Progress != nil {
		command.Output = io.MultiWriter(&output, r.Progress)
	}
	err = command.Run(ctx)
	return output.String(), err
}
