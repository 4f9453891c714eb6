package build

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/rules-aot/rules_aot/internal/cache"
	"github.com/rules-aot/rules_aot/pkg/check"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// check fails on the findings that are errors, and reports the others. A pass is cached, since
// reading the bytecode of a large program takes longer than all else in an unchanged build.
func (j *job) check(ctx context.Context, prepared *Prepared) error {
	request := check.Request{
		Manifest:     prepared.Manifest,
		ClassPath:    prepared.ClassPath,
		Distribution: j.GraalVM.Distribution,
		Arguments:    j.Compile.Options.ExtraArgs,
		HintFiles:    j.Merge.HintFiles,
		Earlier:      prepared.Warnings,
		Suppressions: j.Merge.Suppressions,
	}
	var findings []*check.Finding
	dir := filepath.Join(prepared.scratch.Dir, "check")
	hit, err := j.cached(ctx, "check", dir, func() (cache.Key, error) { return j.checkKey(ctx, request) }, func() error {
		found, err := check.Run(ctx, request)
		if err != nil {
			return err
		}
		findings = found.Findings
		return cmp.Or(found.Err(), writeResult(dir, findings))
	})
	if hit {
		err = cmp.Or(err, readResult(dir, &findings))
	}
	for _, finding := range findings {
		if finding.Severity == diag.Likely {
			j.report(Event{Step: "check", State: Warned, Warning: finding})
		}
	}
	return err
}
