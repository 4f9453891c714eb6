// Package report tells what an image is made of and how long its build took, compares two such
// reports, and holds an image to a size limit.
package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-aot/rules_aot/internal/atomicfile"
	"github.com/rules-aot/rules_aot/internal/jsonfile"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// FileName is the report's name in the report directory of a compile.
const FileName = "report.json"

const (
	format = 1
	// maxFileSize is that of a report of about two million classes.
	maxFileSize = 256 << 20
	// depth counts the levels below the image: jar, package and class.
	depth = 3
)

// Report describes one image.
type Report struct {
	// Format is raised when a reader must know a new field to get the sums right.
	Format int `json:"reportFormat"`
	// GraalVM is the builder's name for itself.
	GraalVM string `json:"graalvm,omitempty"`
	// Phases are in order, and add up to the builder's time.
	Phases []Phase `json:"phases,omitempty"`
	// PeakMemory is the builder's.
	PeakMemory Bytes `json:"peakMemory,omitempty"`
	// Notes say what could not be measured.
	Notes []string `json:"notes,omitempty"`
	// Part is the whole file.
	Part
}

// Phase is a stage of the builder's work.
type Phase struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// Part is the image, a jar, a package or a class; a directory or a resource; or, in parentheses,
// something that is none of these. If it has parts, they add up to it, and the largest is first.
type Part struct {
	Name string `json:"name"`
	// Kind and Coordinates are set one level below the image.
	Kind        Kind   `json:"kind,omitempty"`
	Coordinates string `json:"coordinates,omitempty"`
	Sizes
	Parts []*Part `json:"parts,omitempty"`
}

// Kind says whose bytes a part holds.
type Kind string

// The kinds of part.
const (
	// Own is the user's code, and Generated what the frameworks' AOT steps made for it.
	Own       Kind = "own"
	Generated Kind = "generated"
	Library   Kind = "library"
	// Runtime is the JDK or GraalVM.
	Runtime Kind = "runtime"
	// Unattributed bytes belong to no one jar, or the builder does not tell to which.
	Unattributed Kind = "unattributed"
)

// Sizes divides Size by what the bytes are.
type Sizes struct {
	Size Bytes `json:"size"`
	// Code is compiled Java.
	Code Bytes `json:"code,omitempty"`
	// Heap is the image heap without the resources in it.
	Heap      Bytes `json:"heap,omitempty"`
	Resources Bytes `json:"resources,omitempty"`
	// Other is C code and the tables of the file format.
	Other Bytes `json:"other,omitempty"`
}

func (s Sizes) columns() []Bytes { return []Bytes{s.Code, s.Heap, s.Resources, s.Other} }

// Plus adds the four kinds of bytes, and derives Size from them.
func (s Sizes) Plus(t Sizes) Sizes {
	sum := Sizes{Code: s.Code + t.Code, Heap: s.Heap + t.Heap, Resources: s.Resources + t.Resources, Other: s.Other + t.Other}
	sum.Size = sum.Code + sum.Heap + sum.Resources + sum.Other
	return sum
}

func (s Sizes) minus(t Sizes) Sizes {
	return s.Plus(Sizes{Code: -t.Code, Heap: -t.Heap, Resources: -t.Resources, Other: -t.Other})
}

// Seconds is the builder's whole time.
func (r *Report) Seconds() (sum float64) {
	for _, phase := range r.Phases {
		sum += phase.Seconds
	}
	return sum
}

// Package is a part two levels below the image, with the jar that it is in.
type Package struct {
	Jar *Part
	*Part
}

// Packages returns the packages and resource directories of the jars, the JDK and GraalVM, the
// largest first.
func (r *Report) Packages() []Package {
	var all []Package
	for _, jar := range r.Parts {
		for _, part := range jar.Parts {
			if jar.Kind != Unattributed {
				all = append(all, Package{jar, part})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Package) int { return cmp.Compare(b.Size, a.Size) })
	return all
}

// Save writes the report as JSON.
func (r *Report) Save(path string) error {
	content, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, append(content, '\n'))
}

// Load reads a saved report, or the one in a report directory. Its error is a [*diag.Error].
func Load(path string) (*Report, error) {
	info, err := os.Stat(path)
	missing := err != nil
	if !missing && info.IsDir() {
		path = filepath.Join(path, FileName)
		info, err = os.Stat(path)
	}
	fault := &diag.Error{
		ID:       "bad-report",
		Position: diag.Position{Source: path},
		Fix:      "give the --report directory of aot build, or NAME.report from Bazel's output group report",
	}
	if err == nil && info.Size() > maxFileSize {
		fault.Message = fmt.Sprintf("larger than the %d MiB that a report may have", maxFileSize>>20)
		return nil, fault
	}
	content, err := os.ReadFile(path)
	if err != nil {
		unreadable := diag.Unreadable(fault.Position, err)
		unreadable.Fix = fault.Fix
		if missing {
			unreadable.Fix = "correct the path, or build the file first"
		}
		return nil, unreadable
	}
	var r Report
	if unparsed, ok := errors.AsType[*diag.Error](jsonfile.Decode(content, &r, "not-a-report", fault.Position)); ok {
		unparsed.Message, unparsed.Fix = "not a report: "+unparsed.Message, fault.Fix
		return nil, unparsed
	}
	switch flaw := r.flaw(depth); {
	case r.Format > format:
		fault.Message, fault.Fix = fmt.Sprintf("a report of format %d, from a later release", r.Format), "update aot"
	case r.Format < 1:
		fault.ID, fault.Message = "not-a-report", "not a report: it has no reportFormat"
	case flaw != "":
		fault.Message, fault.Fix = "a damaged report: "+flaw, ""
	default:
		return &r, nil
	}
	return nil, fault
}

// flaw says why the part breaks the promises of [Part], or returns "".
func (p *Part) flaw(levels int) string {
	switch {
	case p == nil:
		return "a part is null"
	case slices.ContainsFunc(p.columns(), func(size Bytes) bool { return size < 0 || size > maxBytes }) || p.Sizes != p.Plus(Sizes{}):
		return fmt.Sprintf("the sizes of %q do not add up", p.Name)
	case len(p.Parts) == 0:
		return ""
	case levels == 0:
		return fmt.Sprintf("the class %q has parts", p.Name)
	}
	var sum Sizes
	for _, part := range p.Parts {
		if flaw := part.flaw(levels - 1); flaw != "" {
			return flaw
		}
		sum = sum.Plus(part.Sizes)
	}
	if sum != p.Sizes {
		return fmt.Sprintf("the parts of %q do not add up to it", p.Name)
	}
	return ""
}
