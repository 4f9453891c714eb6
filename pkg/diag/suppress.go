package diag

import (
	"slices"
	"strings"
)

// Suppressions name faults to leave out. Each is "ID" or "ID:SUBJECT", where a * in SUBJECT stands
// for any text.
type Suppressions []string

// Cover reports whether fault is to be left out. An error without a subject never is.
func (s Suppressions) Cover(fault *Error) bool {
	return (fault.Subject != "" || fault.Severity == Likely) && slices.ContainsFunc(s, func(suppression string) bool {
		id, pattern, narrowed := strings.Cut(suppression, ":")
		return id == fault.ID && (!narrowed || matches(pattern, fault.Subject))
	})
}

// matches is not [path.Match], whose other wildcards occur in subjects such as "a.B[]".
func matches(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	last := len(parts) - 1
	if last == 0 {
		return pattern == text
	}
	text, found := strings.CutPrefix(text, parts[0])
	for i := 1; found && i < last; i++ {
		_, text, found = strings.Cut(text, parts[i])
	}
	return found && strings.HasSuffix(text, parts[last])
}
