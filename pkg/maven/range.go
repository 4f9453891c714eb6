package maven

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Range is a set of versions. The zero value holds every version.
type Range struct {
	text      string
	intervals []interval
}

// interval has no bound on a side whose version is empty.
type interval struct {
	low, high               string
	withLowest, withHighest bool
}

// ParseRange reads Maven's syntax: "[1.0,2.0)", "(,1.5]", "[1.2]", or several of them joined by
// commas. A bare version holds only itself, and "" holds every version.
func ParseRange(text string) (Range, error) {
	rest := strings.Join(strings.Fields(text), "")
	r := Range{text: rest}
	if rest != "" && !strings.ContainsAny(rest, "[](),") {
		rest = "[" + rest + "]"
	}
	for rest != "" {
		end := strings.IndexAny(rest, ")]") + 1
		next, ok := parseInterval(rest[:end])
		if !ok {
			return Range{}, &diag.Error{
				ID:      "bad-version-range",
				Message: fmt.Sprintf("%q is not a range of Maven versions", text),
				Fix:     "write the lower bound first, as in [1.0,2.0), [1.0,) or [1.0]",
			}
		}
		r.intervals = append(r.intervals, next)
		rest = strings.TrimPrefix(rest[end:], ",")
	}
	return r, nil
}

func parseInterval(text string) (interval, bool) {
	if len(text) < 3 || text[0] != '[' && text[0] != '(' {
		return interval{}, false
	}
	low, high, twoBounds := strings.Cut(text[1:len(text)-1], ",")
	if !twoBounds {
		high = low
	}
	i := interval{low, high, text[0] == '[', text[len(text)-1] == ']'}
	empty := low != "" && high != "" && CompareVersions(low, high) >= 0 && !i.contains(low)
	return i, !empty && !strings.ContainsAny(low+high, "[(,")
}

// Contains reports whether version is in r. As in Maven, 2.0-RC1 is below 2.0, so "[1,2)" holds it.
func (r Range) Contains(version string) bool {
	return r.intervals == nil || slices.ContainsFunc(r.intervals, func(i interval) bool { return i.contains(version) })
}

// String returns the range as it was written, without spaces.
func (r Range) String() string { return r.text }

func (i interval) contains(version string) bool {
	ordered := func(a, b string, orEqual bool) bool {
		order := CompareVersions(a, b)
		return order < 0 || order == 0 && orEqual
	}
	return (i.low == "" || ordered(i.low, version, i.withLowest)) && (i.high == "" || ordered(version, i.high, i.withHighest))
}
