package maven

import (
	"cmp"
	"slices"
	"strings"
)

// CompareVersions returns -1, 0 or 1 as a is older than, the same as or newer than b in Maven's
// order: 1-alpha < 1-beta < 1-M1 < 1-RC1 < 1-SNAPSHOT < 1 = 1.0.Final < 1-sp < 1-other < 1-1 < 1.1.
func CompareVersions(a, b string) int {
	return slices.CompareFunc(parseVersion(a), parseVersion(b), compareTokens)
}

// IsPreRelease reports whether version is an alpha, a beta, a milestone, a release candidate,
// a snapshot or an early-access build.
func IsPreRelease(version string) bool {
	version = strings.NewReplacer("+", "-", "_", "-").Replace(version)
	return slices.ContainsFunc(parseVersion(version), func(t token) bool {
		return t.rank < release || slices.Contains([]string{"dev", "ea", "nightly", "pr", "pre", "preview"}, t.text)
	})
}

// Major returns the number that version starts with, without leading zeros, or "" if there is none.
func Major(version string) string {
	version = strings.TrimPrefix(version, "v")
	return trimZeros(version[:len(version)-len(strings.TrimLeft(version, digits))])
}

const digits = "0123456789"

// rank orders the tokens that can stand at the same place in two versions.
type rank int

const (
	alpha rank = iota
	beta
	milestone
	candidate
	snapshot
	release // Ends every version, so that 1-rc sorts before 1 and 1-sp after it.
	servicePack
	otherWord
	buildNumber // A number after a hyphen or a word.
	dottedNumber
)

type token struct {
	rank rank
	text string
}

func compareTokens(a, b token) int {
	if a.rank != b.rank {
		return cmp.Compare(a.rank, b.rank)
	}
	if a.rank >= buildNumber && len(a.text) != len(b.text) {
		return cmp.Compare(len(a.text), len(b.text))
	}
	return cmp.Compare(a.text, b.text)
}

// parseVersion splits at dots, at hyphens and between digits and letters. It drops what does not
// count: words such as "Final", and zeros at the end of a run of dotted numbers.
func parseVersion(version string) []token {
	var tokens []token
	endRun := func() {
		for n := len(tokens); n > 0 && tokens[n-1].text == "0"; n-- {
			tokens = tokens[:n-1]
		}
	}
	numberRank := dottedNumber
	for rest := strings.ToLower(version); rest != ""; {
		switch number := len(rest) - len(strings.TrimLeft(rest, digits)); {
		case number > 0:
			tokens = append(tokens, token{numberRank, trimZeros(rest[:number])})
			rest = rest[number:]
		case rest[0] == '.':
			numberRank, rest = dottedNumber, rest[1:]
		case rest[0] == '-':
			endRun()
			numberRank, rest = buildNumber, rest[1:]
		default:
			endRun()
			end := strings.IndexAny(rest+".", digits+".-")
			word := wordToken(rest[:end], end < len(rest) && strings.Contains(digits, rest[end:end+1]))
			if word.rank != release {
				tokens = append(tokens, word)
			}
			numberRank, rest = buildNumber, rest[end:]
		}
	}
	endRun()
	return append(tokens, token{rank: release})
}

func wordToken(word string, beforeDigit bool) token {
	switch {
	case word == "alpha", word == "a" && beforeDigit:
		return token{rank: alpha}
	case word == "beta", word == "b" && beforeDigit:
		return token{rank: beta}
	case word == "milestone", word == "m" && beforeDigit:
		return token{rank: milestone}
	case word == "rc", word == "cr":
		return token{rank: candidate}
	case word == "snapshot":
		return token{rank: snapshot}
	case word == "final", word == "ga", word == "release":
		return token{rank: release}
	case word == "sp":
		return token{rank: servicePack}
	}
	return token{otherWord, word}
}

func trimZeros(number string) string {
	for len(number) > 1 && number[0] == '0' {
		number = number[1:]
	}
	return number
}
