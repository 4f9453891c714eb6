package report

import (
	"fmt"
	"os"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// largestShown is the number of jars, and of packages, that an error names.
const largestShown = 6

// CheckSize is [Report.CheckSize] for the file image. Its report in dir only adds to the error.
func CheckSize(image, dir string, limit Bytes) error {
	info, err := os.Stat(image)
	if err != nil {
		return err
	}
	bare := Report{Name: info.Name(), Size: Bytes(info.Size())}
	if err = bare.CheckSize(limit); err != nil {
		if r, _ := Load(dir); r != nil && r.Size == bare.Size {
			return r.CheckSize(limit)
		}
	}
	return err
}

// CheckSize returns a [*diag.Error] with the ID "too-large", which tells what is largest, if the
// image has more bytes than limit. Zero means no limit.
func (r *Report) CheckSize(limit Bytes) error {
	if limit == 0 || r.Size <= limit {
		return nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s is %s, which is %s over its limit of %s", r.Name, r.Size, r.Size-limit, limit)
	for i, jar := range r.Parts[:min(len(r.Parts), largestShown)] {
		if i == 0 {
			text.WriteString("\n  largest parts:")
		}
		fmt.Fprintf(&text, "\n  %11s  %s", jar.Size, jar.Name)
	}
	packages := r.Packages()
	for i, p := range packages[:min(len(packages), largestShown)] {
		if i == 0 {
			text.WriteString("\n  largest packages:")
		}
		fmt.Fprintf(&text, "\n  %11s  %s, in %s", p.Size, p.Name, p.Jar.Name)
	}
	enough := fmt.Sprintf("%dMB", (r.Size+1e6-1)/1e6)
	return &diag.Error{
		ID:       "too-large",
		Message:  text.String(),
		Fix:      "make it smaller, for which --report DIR and aot report show every part, or pass --max-size " + enough,
		BazelFix: fmt.Sprintf("make it smaller, for which --output_groups=report shows every part, or set max_size = %q", enough),
	}
}
