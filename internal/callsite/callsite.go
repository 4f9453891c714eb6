// Package callsite finds the calls in a program's own code that would fail in a native executable
// for want of a hint: reflection, proxies, resources, bundles, serialization and data binding.
//
// It looks only at code that can run, and only at calls whose target it can tell from the bytecode.
package callsite

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Request describes one program.
type Request struct {
	Manifest *aotv1.Manifest
	// ClassPath is the one that the manifest was merged from. The entries that are Own are examined.
	ClassPath *classpath.Path
	// Arguments are those that the builder gets besides the manifest's.
	Arguments []string
}

// The search for values may take baseSteps, stepsPerCall more for each call within the program, and
// stepsPerAccess for each dynamic access. That keeps its time linear. Past it, a value is unknown.
const (
	baseSteps      = 100_000
	stepsPerCall   = 4
	stepsPerAccess = 200
)

type analysis struct {
	*reach
	setup
	budget int
	// grants are what the builder registers for the calls that it understands.
	grants []*aotv1.Hint
	// judgments wait until all grants, and the whole setup, are known.
	judgments []func()
	shapes    map[boundClass]*shape
	asked     map[question]bool
	// doubt holds for every finding.
	doubt    string
	findings map[findingKey]*diag.Error
}

// Check returns one finding for each class, resource or proxy that lacks a hint, sorted by place.
// A finding is [diag.Sure] if the call runs and fails with nothing to catch it, and otherwise
// [diag.Likely]. The error is for a class of the user's that cannot be read.
func Check(ctx context.Context, request Request) ([]*diag.Error, error) {
	m, path := request.Manifest, request.ClassPath
	if !slices.ContainsFunc(path.Entries(), func(entry *classpath.Entry) bool { return entry.Own }) {
		return nil, ctx.Err()
	}
	a := &analysis{
		reach:  newReach(newProgram(m, path), m, access.New(m, path, request.Arguments...)),
		setup:  setup{map[boundClass]bool{}, map[string]bool{}, map[library]bool{}, map[library]bool{}},
		shapes: map[boundClass]*shape{}, asked: map[question]bool{}, findings: map[findingKey]*diag.Error{},
	}
	a.run(ctx)
	a.budget = baseSteps + stepsPerCall*len(a.targets)
	a.readOptions(m, request.Arguments)
	for _, c := range a.instantiations {
		a.noteAdapterClass(c)
	}
	a.noteSpringMixIns(m)
	for _, c := range a.libraryCalls {
		if ctx.Err() == nil {
			a.examine(c)
		}
	}
	if len(a.grants) > 0 && len(a.judgments) > 0 {
		a.registry = access.New(withHints(m, a.grants), path, request.Arguments...)
	}
	for _, judge := range a.judgments {
		if ctx.Err() == nil {
			judge()
		}
	}
	if err := cmp.Or(a.err, ctx.Err()); err != nil {
		return nil, err
	}
	return a.sortedFindings(), nil
}

// withHints shares all else with m, which may be most of the memory in use.
func withHints(m *aotv1.Manifest, more []*aotv1.Hint) *aotv1.Manifest {
	extended := &aotv1.Manifest{}
	m.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, value protoreflect.Value) bool {
		extended.ProtoReflect().Set(field, value)
		return true
	})
	extended.Hints = slices.Concat(m.GetHints(), more)
	return extended
}

func (a *analysis) examine(c call) {
	a.budget = max(a.budget, 0) + stepsPerAccess
	code := a.flowOf(c.method).Code
	// A list of members comes out short, and Gson writes an empty object, without an exception.
	silent := strings.Contains(c.Descriptor, ")[Ljava/lang/reflect/") || libraryOf(c.Class) == gson && strings.HasPrefix(c.Name, "to")
	t := trail{at: c.site}.doubting(!silent && c.method.tolerates(code, c.index, isAnyFailure), doubtCaught)
	ruleFor(c.Ref)(a, c, t.doubting(!c.sure, doubtReach))
}

func (a *analysis) later(judge func()) { a.judgments = append(a.judgments, judge) }

func (a *analysis) grant(granted access.Access) {
	hint := granted.Hint()
	if granted.Kind == access.Field { // A unified entry would open the rest of the class to queries.
		hint.Dialect = aotv1.Dialect_DIALECT_LEGACY
	}
	a.grants = append(a.grants, hint)
}

// registeringOption matches the builder's options that register what the manifest does not show.
var registeringOption = regexp.MustCompile(`^-H:(Preserve|\w+ConfigurationFiles|ConfigurationFileDirectories)=`)

// readOptions finds the features and options that register what the registry cannot know.
func (a *analysis) readOptions(m *aotv1.Manifest, arguments []string) {
	words := slices.Clone(arguments)
	for _, more := range m.GetOptions().GetArguments() {
		words = append(words, more.GetWords()...)
	}
	usersWords := len(words)
	for _, file := range m.GetPropertiesFiles() {
		words = append(words, file.GetArgs()...)
	}
	for _, feature := range m.GetOptions().GetFeatures() {
		if slices.ContainsFunc(feature.GetOrigins(), func(i uint32) bool { return m.GetOrigins()[i].GetKind() != aotv1.Origin_KIND_FIX }) {
			a.doubt = doubtFeature
		}
	}
	for i, word := range words {
		if registeringOption.MatchString(word) || slices.ContainsFunc(metadata.Features(word), func(name string) bool {
			c := a.followed(name)
			return i < usersWords || c != nil && c.own
		}) {
			a.doubt = doubtFeature
		}
	}
}
