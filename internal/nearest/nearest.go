// Package nearest finds the real name that a wrong one most likely stands for.
package nearest

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// maxLength bounds the names that are compared, since the work grows with its square.
	maxLength = 256
	maxSlip   = 2
)

// Match is a real name. The zero value means that none is near.
type Match struct {
	Name string
	// Misspelt holds if the two names differ by no more than a slip of the hand.
	Misspelt bool
	distance int
}

// Among returns the candidate that is nearest to name.
func Among(name string, candidates []string) (best Match) {
	for _, candidate := range candidates {
		best = better(best, compare(name, candidate, maxLength))
	}
	return best
}

// compare gives the zero Match if it takes more than limit edits, or more than half of the longer name.
func compare(name, candidate string, limit int) Match {
	limit = min(limit, max(len(name), len(candidate))/2)
	edits := distance(name, candidate, limit)
	if edits > limit {
		return Match{}
	}
	return Match{Name: candidate, Misspelt: isSlip(name, candidate, edits), distance: edits}
}

// isSlip does not count numbers, which tell versions of one thing apart.
func isSlip(name, candidate string, edits int) bool {
	digits := func(char rune) rune {
		if char < '0' || char > '9' {
			return -1
		}
		return char
	}
	length := max(len(name), len(candidate))
	return (edits == 0 || edits == 1 && length >= 3 || edits == maxSlip && length >= 10) && strings.Map(digits, name) == strings.Map(digits, candidate)
}

func better(a, b Match) Match {
	switch {
	case b.Name == "":
		return a
	case a.Name == "", b.Misspelt && !a.Misspelt:
		return b
	case a.Misspelt == b.Misspelt && cmp.Or(cmp.Compare(b.distance, a.distance), strings.Compare(b.Name, a.Name)) < 0:
		return b
	}
	return a
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into
// b, whatever the letter case. It gives up with a number above limit.
func distance(a, b string, limit int) int {
	for a != "" && b != "" && same(a[0], b[0]) {
		a, b = a[1:], b[1:]
	}
	if max(len(a), len(b)) > maxLength || max(len(a)-len(b), len(b)-len(a)) > limit {
		return limit + 1
	}
	var rows [3][maxLength + 1]uint16
	older, previous, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		previous[j] = uint16(j)
	}
	for i := 1; i <= len(a); i++ {
		row[0] = uint16(i)
		for j := 1; j <= len(b); j++ {
			if row[j] = min(previous[j], row[j-1], previous[j-1]) + 1; same(a[i-1], b[j-1]) {
				row[j] = previous[j-1]
			} else if i > 1 && j > 1 && same(a[i-1], b[j-2]) && same(a[i-2], b[j-1]) {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		if int(slices.Min(row[:len(b)+1])) > limit {
			return limit + 1
		}
		older, previous, row = previous, row, older
	}
	return int(previous[len(b)])
}

func same(a, b byte) bool {
	const toLower = 'a' - 'A'
	return a == b || a|toLower == b|toLower && 'a' <= a|toLower && a|toLower <= 'z'
}
