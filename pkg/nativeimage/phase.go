package nativeimage

import (
	"regexp"
	"strconv"
	"strings"
)

// Phase is a stage that the builder has finished. It prints nothing when a stage starts.
type Phase struct {
	// Index counts from 1 to Total.
	Index, Total int
	// Name is such as "Performing analysis".
	Name    string
	Seconds float64
}

// Phases returns the names of the builder's stages in order, as [ParsePhase] gives them.
func Phases() []string {
	return []string{
		"Initializing", "Performing analysis", "Building universe", "Parsing methods",
		"Inlining methods", "Compiling methods", "Laying out methods", "Creating image",
	}
}

// The builder formats numbers in the locale that -Duser.language gives it.
var phaseLine = regexp.MustCompile(`\[(\d\d?)/(\d\d?)\] ([A-Za-z ]+)\.\.\..*\((\d{1,9}[.,]\d)s @ `)

// ParsePhase reads one line of the builder's output, and reports whether it ends a stage.
func ParsePhase(line string) (Phase, bool) {
	found := phaseLine.FindStringSubmatch(line)
	if found == nil {
		return Phase{}, false
	}
	index, _ := strconv.Atoi(found[1])
	total, _ := strconv.Atoi(found[2])
	name := strings.Replace(found[3], "Layouting", "Laying out", 1) // GraalVM 21's word.
	return Phase{Index: index, Total: total, Name: name, Seconds: decimal(found[4])}, true
}

func decimal(digits string) float64 {
	value, _ := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	return value
}
