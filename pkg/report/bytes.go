package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Bytes is a size.
type Bytes int64

// maxBytes is far above any image, and keeps sums from overflowing.
const maxBytes Bytes = 1e12

var (
	bytesSyntax = regexp.MustCompile(`^(\d+(?:\.\d+)?) ?([a-z]*)$`)
	units       = map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30,
	}
)

// ParseBytes reads a positive size such as "90MB", "1.5GiB" or "4096". As in -Xmx, "90m" is 90 MiB.
func ParseBytes(text string) (Bytes, error) {
	if found := bytesSyntax.FindStringSubmatch(strings.ToLower(text)); found != nil {
		number, _ := strconv.ParseFloat(found[1], 64)
		if size := number * units[found[2]]; size >= 1 && size <= float64(maxBytes) {
			return Bytes(size + 0.5), nil
		}
	}
	return 0, fmt.Errorf("%q is no size from 1 byte to 1000 GB, such as 90MB or 86MiB", text)
}

// String rounds the size to a decimal unit, as in "86.97 MB".
func (b Bytes) String() string {
	switch magnitude := max(b, -b); {
	case magnitude < 1000:
		return fmt.Sprintf("%d B", int64(b))
	case magnitude < 999_950:
		return fmt.Sprintf("%.1f kB", float64(b)/1e3)
	}
	return fmt.Sprintf("%.2f MB", float64(b)/1e6)
}
