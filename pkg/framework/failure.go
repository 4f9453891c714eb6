package framework

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const (
	// keptLog is how many bytes from the end of a JVM's output are kept, at least.
	keptLog = 4 << 20
	// shownFrames and shownLines bound what an error quotes of a stack trace and of other output.
	shownFrames = 5
	shownLines  = 20
)

// exceptionLine matches the line that opens a stack trace or a cause. Its groups are "Caused by: ",
// if it is there, and the exception.
var exceptionLine = regexp.MustCompile(`^(?:Exception in thread ".*?" |(Caused by: ))?((?:[\pL_$][\pL\pN_$]*\.)+\p{Lu}[\pL\pN_$]*(?::.*)?)$`)

// tail is a writer that forgets all but the end.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if len(*t) > 2*keptLog {
		*t = slices.Delete(*t, 0, len(*t)-keptLog)
	}
	return len(p), nil
}

// explain turns the error of a JVM into a fault. Cancellation and nil pass through.
func (w *Workspace) explain(err error, id, what, cause string) error {
	fault := &diag.Error{ID: id, Cause: err}
	var exit *exec.ExitError
	switch {
	case errors.Is(err, hermetic.ErrTimeout):
		fault.ID = "process-timeout"
		fault.Message = fmt.Sprintf("%s: the AOT step did not end within %v", w.name, w.timeout())
		fault.Fix = "the step runs your code up to the framework's start: it must not wait for anything there, such as a server"
	case errors.As(err, &exit):
		cause = strings.ReplaceAll(cause, w.root+string(filepath.Separator), "")
		fault.Message = fmt.Sprintf("%s: %s (%v):\n    %s\n ", w.name, what, exit, strings.ReplaceAll(cause, "\n", "\n    "))
	default:
		return err
	}
	return fault
}

// exceptionIn returns the last stack trace in a log as its messages and the first frames of its root
// cause. For a log that ends in no stack trace, as when a framework explains the failure itself, it
// returns the last lines.
func exceptionIn(log string) string {
	var trace, message, frames []string
	isCause, linesAfter := false, 0
	for line := range strings.Lines(log) {
		line = strings.TrimRight(line, "\r\n")
		match := exceptionLine.FindStringSubmatch(line)
		switch {
		case match != nil:
			isCause, message = match[1] != "", []string{match[1] + match[2]}
		case strings.HasPrefix(line, "\tat ") || strings.HasPrefix(line, "\t... "):
			isFrame := line[1] == 'a'
			if message != nil {
				if !isCause {
					trace = nil
				}
				// A cause that shares all its frames with its wrapper lists none.
				if isFrame {
					frames = nil
				}
				trace, message = append(trace, message...), nil
			}
			if linesAfter = 0; isFrame {
				frames = append(frames, "  "+line[1:])
			}
		case strings.HasPrefix(line, "\t") || line == "":
			// Suppressed exceptions.
		case message != nil && len(message) < shownLines:
			message = append(message, line)
		default:
			linesAfter++
		}
	}
	if trace == nil || linesAfter > shownFrames {
		return lastLines(log)
	}
	return strings.Join(append(trace, frames[:min(len(frames), shownFrames)]...), "\n")
}

func lastLines(log string) string {
	lines := strings.FieldsFunc(log, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(0, len(lines)-shownLines):], "\n")
}
