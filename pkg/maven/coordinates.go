// Package maven names Maven artifacts and orders their versions as Maven does.
package maven

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Coordinates identify one file of an artifact. The zero value stands for a jar of unknown origin.
type Coordinates struct {
	Group    string
	Artifact string
	// Version is empty if it is not known.
	Version    string
	Classifier string
	// Packaging is empty for a jar.
	Packaging string
}

// ParseCoordinates reads the forms that rules_jvm_external writes in a maven_coordinates tag,
// with or without "maven_coordinates=" in front:
//
//	group:artifact[:version[:classifier]][@packaging]
//	group:artifact:packaging[:classifier]:version
func ParseCoordinates(text string) (Coordinates, error) {
	body := strings.TrimPrefix(strings.TrimSpace(text), "maven_coordinates=")
	body, packaging, hasPackaging := strings.Cut(body, "@")
	fields := strings.Split(body, ":")
	if len(fields) < 2 || len(fields) > 5 || fields[0] == "" || fields[1] == "" || strings.ContainsFunc(body, unicode.IsSpace) {
		return Coordinates{}, &diag.Error{
			ID:      "bad-coordinates",
			Message: fmt.Sprintf("%q are not Maven coordinates", text),
			Fix:     "write group:artifact:version",
		}
	}
	c := Coordinates{Group: fields[0], Artifact: fields[1], Packaging: packaging}
	switch rest := fields[2:]; {
	case len(rest) == 1:
		c.Version = rest[0]
	case len(rest) == 2 && !hasPackaging && isPackaging(rest[0]):
		c.Packaging, c.Version = rest[0], rest[1]
	case len(rest) == 2:
		c.Version, c.Classifier = rest[0], rest[1]
	case len(rest) == 3:
		c.Packaging, c.Classifier, c.Version = rest[0], rest[1], rest[2]
	}
	if c.Packaging == "jar" {
		c.Packaging = ""
	}
	return c, nil
}

// isPackaging tells a packaging from a version, which has a digit.
func isPackaging(field string) bool {
	withDigits := []string{"hk2-jar", "7z", "tar.bz2"}
	return field != "" && !strings.ContainsFunc(field, unicode.IsDigit) || slices.Contains(withDigits, field)
}

// IsZero reports whether c names no artifact.
func (c Coordinates) IsZero() bool { return c == Coordinates{} }

// Module returns "group:artifact", or "" for the zero value.
func (c Coordinates) Module() string {
	if c.IsZero() {
		return ""
	}
	return c.Group + ":" + c.Artifact
}

// String returns "group:artifact:version:classifier@packaging" without the parts that are empty.
// [ParseCoordinates] reads it back.
func (c Coordinates) String() string {
	text := c.Module()
	if c.Version != "" || c.Classifier != "" {
		text += ":" + c.Version
	}
	if c.Classifier != "" {
		text += ":" + c.Classifier
	}
	switch {
	case c.Packaging != "":
		text += "@" + c.Packaging
	case c.Classifier != "" && isPackaging(c.Version):
		text += "@jar"
	}
	return text
}
