// Package diag is the error type of every stage: what is wrong, where, and the edit that fixes it.
package diag

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"unicode/utf8"
)

// Position is a place in the user's input. Parts that do not apply are zero.
type Position struct {
	// Source is a jar, a directory, a file or a Bazel label.
	Source string `json:"source,omitempty"`
	// Entry is a slash-separated path inside Source.
	Entry string `json:"entry,omitempty"`
	// Line and Column count from 1, columns in characters.
	Line   int `json:"line,omitempty"`
	Column int `json:"column,omitempty"`
}

// String returns "source!/entry:line:column", without the parts that are zero.
func (p Position) String() string {
	text := p.Source
	if p.Source != "" && p.Entry != "" {
		text += "!/"
	}
	text += p.Entry
	if p.Line > 0 {
		text += fmt.Sprintf(":%d", p.Line)
		if p.Column > 0 {
			text += fmt.Sprintf(":%d", p.Column)
		}
	}
	return text
}

// After returns p at the line and column that follow start, the text of its file up to there.
func (p Position) After(start string) Position {
	p.Line = 1 + strings.Count(start, "\n") + strings.Count(start, "\r") - strings.Count(start, "\r\n")
	p.Column = 1 + utf8.RuneCountInString(start[strings.LastIndexAny(start, "\r\n")+1:])
	return p
}

// Caller says whose words a fix should use.
type Caller int

const (
	// Command is a user of the aot command or of the library.
	Command Caller = iota
	// Bazel is a user who edits BUILD files.
	Bazel
)

// Severity says how sure a fault is to break the executable.
type Severity string

const (
	// Sure faults stop the build. A fault without a severity is one.
	Sure Severity = "error"
	// Likely faults are reported, and the build goes on.
	Likely Severity = "warning"
)

// Error is a fault that the user can correct.
type Error struct {
	// ID names the kind of fault in lower case with hyphens. It is stable across releases.
	ID       string   `json:"id"`
	Severity Severity `json:"severity,omitempty"`
	// Subject is the class, resource, option or jar that the fault is about. With the ID it names
	// the fault in a suppression, so it holds no line number, version or path of the machine.
	Subject  string   `json:"subject,omitempty"`
	Position Position `json:"position,omitzero"`
	Message  string   `json:"message"`
	// Fix is the edit that corrects the fault.
	Fix string `json:"fix,omitempty"`
	// BazelFix replaces Fix when Bazel is the caller.
	BazelFix string `json:"-"`
	// Cause is the underlying error, if any. Message already describes it.
	Cause error `json:"-"`
}

// Unreadable returns the fault "unreadable-file". Its message does not repeat the path in cause.
func Unreadable(at Position, cause error) *Error {
	reason := cause
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		reason = pathError.Err
	}
	return &Error{ID: "unreadable-file", Position: at, Message: "cannot be read: " + reason.Error(), Cause: cause}
}

func (e *Error) Error() string { return e.Text(Command) }

func (e *Error) Unwrap() error { return e.Cause }

// FixFor returns the fix in the caller's words.
func (e *Error) FixFor(caller Caller) string {
	if caller == Bazel && e.BazelFix != "" {
		return e.BazelFix
	}
	return e.Fix
}

// Text returns the fault and its fix in the caller's words.
func (e *Error) Text(caller Caller) string {
	text := fmt.Sprintf("%s [%s]", e.Message, e.ID)
	if place := e.Position.String(); place != "" {
		text = place + ": " + text
	}
	if fix := e.FixFor(caller); fix != "" {
		text += "\n  fix: " + strings.ReplaceAll(fix, "\n", "\n       ")
	}
	return text
}

// List flattens err, which may come from [errors.Join], into its faults, in order.
// An error of another type becomes a fault with the ID "error".
func List(err error) []*Error {
	switch err := err.(type) { //nolint:errorlint // A wrapper adds context, which unwrapping would drop.
	case nil:
		return nil
	case *Error:
		return []*Error{err}
	case interface{ Unwrap() []error }:
		var all []*Error
		for _, part := range err.Unwrap() {
			all = append(all, List(part)...)
		}
		return all
	default:
		return []*Error{{ID: "error", Message: err.Error(), Cause: err}}
	}
}

// QuoteForShell makes text one word of a command in a fix.
func QuoteForShell(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
