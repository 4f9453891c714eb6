// Package nearest finds the real name that a wrong one most likely stands for.
package nearest

import (
	"cmp"
	"strings"
)

// maxLength bounds the names that are compared, since the work grows with its square.
const maxLength = 256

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
		best = better(best, compare(name, candidate))
	}
	return best
}

// compare gives the zero Match if more than half of the longer name differs.
func compare(name, candidate string) Match {
	limit := max(len(name), len(candidate)) / 2
	if max(len(name), len(candidate)) > maxLength || max(len(name)-len(candidate), len(candidate)-len(name)) > limit {
		return Match{}
	}
	edits := distance(strings.ToLower(name), strings.ToLower(candidate))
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
	return (edits == 0 || edits == 1 && length >= 3 || edits == 2 && length >= 10) && strings.Map(digits, name) == strings.Map(digits, candidate)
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

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	rows := make([]int, 3*(len(b)+1))
	older, previous, row := rows[:len(b)+1], rows[len(b)+1:2*(len(b)+1)], rows[2*(len(b)+1):]
	for j := range previous {
		previous[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j <= len(b); j++ {
			if row[j] = min(previous[j], row[j-1], previous[j-1]) + 1; a[i-1] == b[j-1] {
				row[j] = previous[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, previous, row = previous, row, older
	}
	return previous[len(b)]
}
