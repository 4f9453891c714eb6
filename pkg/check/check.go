// Package check finds, from a manifest and its class path, what would break the compile or the
// executable. It starts no process and needs no GraalVM.
//
// What will surely break is an error and a likely fault is a warning. Nothing else is reported.
package check

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/internal/callsite"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Finding is a fault with a severity and a subject.
type Finding = diag.Error

// Request describes one program. Manifest and ClassPath are required.
type Request struct {
	// Manifest also tells the GraalVM version, and the profiles that the AOT steps were run with.
	Manifest *aotv1.Manifest
	// ClassPath is the one that the manifest was merged from.
	ClassPath *classpath.Path
	// Distribution is "community", "mandrel", "oracle", or empty if it is not known.
	Distribution string
	// Arguments are those that the user adds to the builder's command line.
	Arguments []string
	// HintFiles, as the merge got them, let findings name a line in those files.
	HintFiles []manifest.HintFile
	// Earlier is what the stages before have reported: warnings, unless their severity says otherwise.
	Earlier      []*Finding
	Suppressions diag.Suppressions
}

// Result is what the checks found.
type Result struct {
	// Findings are sorted, errors first.
	Findings []*Finding `json:"findings"`
	// Suppressed counts those that were left out.
	Suppressed int `json:"suppressed"`
}

// Err joins the findings that are errors.
func (r *Result) Err() error {
	var faults []error
	for _, finding := range r.Findings {
		if finding.Severity == diag.Sure {
			faults = append(faults, finding)
		}
	}
	return errors.Join(faults...)
}

// program is what every check is given. The checks share it, and must not change it.
type program struct {
	*manifest.Program
	// release is GraalVM's major version, which is also its JDK's.
	release      int
	distribution string
	// extra are the user's own arguments for the builder.
	extra   []string
	earlier []*Finding
	own     []*classpath.Entry
	// registry is built when the first check asks for it.
	registry func() *access.Registry
}

// checks run in parallel. An error of one, such as a damaged class, becomes a finding too.
var checks = []func(*program, context.Context) ([]*Finding, error){
	(*program).Review,
	(*program).mainClass,
	(*program).classVersions,
	(*program).builderClasses,
	(*program).frameworkVersions,
	(*program).options,
	(*program).features,
	(*program).imageHeap,
	(*program).fatalHints,
	(*program).unmatchedHints,
	(*program).callSites,
	(*program).frozenBeans,
	(*program).unseenBeanParts,
	(*program).agents,
	(*program).unsupportedLibraries,
	(*program).unsupportedCode,
	(*program).signedJars,
}

// Run makes every check. Its error is about the request, not about the program.
func Run(ctx context.Context, request Request) (*Result, error) {
	m := request.Manifest
	release, err := metadata.MajorVersion(cmp.Or(m.GetGraalvmVersion(), manifest.DefaultGraalVM))
	if err := cmp.Or(err, manifest.CheckClassPath(m, request.ClassPath)); err != nil {
		return nil, err
	}
	p := &program{
		Program:      manifest.NewProgram(m, request.ClassPath.ForRelease(release), request.HintFiles, request.Arguments),
		release:      release,
		distribution: request.Distribution,
		extra:        request.Arguments,
		earlier:      request.Earlier,
		own:          slices.DeleteFunc(slices.Clone(request.ClassPath.Entries()), func(entry *classpath.Entry) bool { return !entry.Own }),
	}
	p.registry = sync.OnceValue(func() *access.Registry { return access.New(p.Manifest, p.ClassPath, p.extra...) })
	found := make([][]*Finding, len(checks))
	var group sync.WaitGroup
	for i, check := range checks {
		group.Go(func() {
			findings, err := check(p, ctx)
			found[i] = append(findings, diag.List(err)...)
		})
	}
	group.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return collect(request, slices.Concat(found...)), nil
}

func collect(request Request, found []*Finding) *Result {
	type key struct{ id, subject string }
	repeated := map[key]bool{}
	for _, finding := range found {
		repeated[key{finding.ID, finding.Subject}] = true
	}
	for _, earlier := range request.Earlier {
		// The merge reviews the manifest as well, and an AOT step looks for the main class.
		if earlier.Subject != "" && earlier.ID != "hint-matches-nothing" && repeated[key{earlier.ID, earlier.Subject}] {
			continue
		}
		finding := *earlier
		finding.Severity = cmp.Or(finding.Severity, diag.Likely)
		found = append(found, &finding)
	}
	found = append(found, unknownSuppressions(request.Suppressions)...)
	for _, finding := range found {
		finding.Severity = cmp.Or(finding.Severity, diag.Sure)
	}
	slices.SortStableFunc(found, compare)
	// Several checks may stumble on one damaged class.
	found = slices.CompactFunc(found, func(a, b *Finding) bool { return compare(a, b) == 0 })
	kept := slices.DeleteFunc(append([]*Finding{}, found...), request.Suppressions.Cover)
	return &Result{Findings: kept, Suppressed: len(found) - len(kept)}
}

func compare(a, b *Finding) int {
	return cmp.Or(
		cmp.Compare(a.Severity, b.Severity),
		strings.Compare(a.Position.Source, b.Position.Source),
		strings.Compare(a.Position.Entry, b.Position.Entry),
		cmp.Compare(a.Position.Line, b.Position.Line),
		cmp.Compare(a.Position.Column, b.Position.Column),
		strings.Compare(a.ID, b.ID),
		strings.Compare(a.Subject, b.Subject),
		strings.Compare(a.Message, b.Message))
}

func (p *program) callSites(ctx context.Context) ([]*Finding, error) {
	// Without a framework's hints, every call that they serve would be reported.
	if slices.ContainsFunc(p.earlier, func(finding *Finding) bool {
		return finding.Severity == diag.Sure && failedStep.MatchString(finding.ID)
	}) {
		return nil, nil
	}
	return callsite.Check(ctx, callsite.Request{Manifest: p.Manifest, ClassPath: p.ClassPath, Arguments: p.extra})
}

// failedStep matches the IDs of the faults that leave a program without the output of an AOT step.
var failedStep = regexp.MustCompile(`^(spring-|dubbo-|micronaut-|quarkus-|process-|no-jdk$|main-class-missing$|build-path-in-output$)`)

// withRemedy gives a finding the user's edit if the place is the user's, and else the way to leave it out.
func withRemedy(finding *Finding, place *manifest.Place, edit string) *Finding {
	if finding.Fix, finding.BazelFix = place.LeaveOut(); finding.Fix == "" {
		finding.Fix = edit
	}
	return finding
}

// hasArgument reports whether the builder gets one of words, or may get it from an argument file.
func (p *program) hasArgument(words ...string) bool {
	return slices.ContainsFunc(p.Arguments, func(arguments manifest.Arguments) bool {
		return slices.ContainsFunc(arguments.Words, func(word string) bool {
			return slices.Contains(words, word) || arguments.Place.Origin == nil && strings.HasPrefix(word, "@")
		})
	})
}
