package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/fixes"
	"github.com/rules-aot/rules_aot/pkg/hints"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	"github.com/rules-aot/rules_aot/pkg/repository"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// DefaultGraalVM is the version that known fixes are chosen for if a [Request] names none.
const DefaultGraalVM = "25"

// Request lists the sources of a manifest. Only ClassPath is required.
type Request struct {
	ClassPath *classpath.Path
	// FrameworkJars are the paths of the entries that frameworks' AOT steps wrote.
	FrameworkJars []string
	// MainClass defaults to the one that an AOT step was run for, then to a Spring Boot jar's.
	MainClass string
	// GraalVM is a version such as "25.0.2".
	GraalVM string

	Repository *repository.Repository
	// In RepositoryOptions and Exclusions, "group:artifact?" means "if the artifact is present".
	RepositoryOptions repository.Options

	// Exclusions hide what jars ship. Each is "group:artifact" or a jar's file name, optionally
	// followed by "!" and the base name or path of one file. One that hides nothing is an error.
	Exclusions []string
	// Fixes defaults to [fixes.Builtin] if nil.
	Fixes         fixes.Catalog
	DisabledFixes []string

	HintFiles []HintFile
	// Declarations are the paths of files for [hints.Parse].
	Declarations []string

	Suppressions diag.Suppressions
	// KeepGoing puts every fault into [Result.Warnings], suppressed or not, for the checks to judge.
	// The manifest may then lack some sources, and must not be compiled.
	KeepGoing bool
}

// Result is a manifest, with what its user should know about it.
type Result struct {
	Manifest *aotv1.Manifest
	Warnings []*diag.Error
}

// origin is [aotv1.Origin] as a map key.
type origin struct {
	kind          aotv1.Origin_Kind
	source, entry string
}

// contribution is what one origin adds to the manifest.
type contribution struct {
	origin origin
	// at is the origin as the user knows it, which may differ from machine to machine.
	at diag.Position
	// jar is set if the origin is a file of a class path entry.
	jar *classpath.Entry

	hints           []*aotv1.Hint
	properties      *aotv1.PropertiesFile
	initializations []*aotv1.ClassInitialization
	features        []string
	arguments       []string
	// references are the files that the builder's arguments make it load from the class path.
	references []metadata.Reference
}

// task reads one source. Tasks run in parallel, and their results keep the order of the tasks.
type task func() ([]*contribution, error)

type merger struct {
	Request
	manifest *aotv1.Manifest
	// records holds each class path entry's part of the manifest.
	records       map[*classpath.Entry]*aotv1.ClassPathEntry
	hidden        map[entryFile]*aotv1.HiddenFile
	contributions []*contribution
	// neverCreated unites that list of the fixes in force.
	neverCreated []string
}

// Merge reads every source in parallel and unites their hints. The manifest depends only on the
// names and contents of the sources, and on the order of the class path and of builder arguments.
// The error joins a [*diag.Error] for each fault.
func Merge(ctx context.Context, request Request) (*Result, error) {
	request.GraalVM = cmp.Or(request.GraalVM, DefaultGraalVM)
	major, err := metadata.MajorVersion(request.GraalVM)
	if err != nil {
		return nil, err
	}
	request.ClassPath = request.ClassPath.ForRelease(major)
	m := &merger{
		Request:  request,
		manifest: &aotv1.Manifest{FormatVersion: plainFormat, MainClass: request.MainClass, GraalvmVersion: request.GraalVM},
		records:  map[*classpath.Entry]*aotv1.ClassPathEntry{},
		hidden:   map[entryFile]*aotv1.HiddenFile{},
	}
	faults := diag.List(m.read(ctx))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	m.dropConstructors()
	m.assemble()
	reviewed, err := NewProgram(m.manifest, m.ClassPath, m.HintFiles, nil).Review(ctx)
	result := &Result{Manifest: m.manifest}
	var fatal []error
	for _, fault := range slices.Concat(faults, diag.List(err), reviewed) {
		switch fault.Severity = cmp.Or(fault.Severity, diag.Sure); {
		case m.KeepGoing:
			result.Warnings = append(result.Warnings, fault)
		case m.Suppressions.Cover(fault):
		case fault.Severity == diag.Sure:
			fatal = append(fatal, fault)
		default:
			result.Warnings = append(result.Warnings, fault)
		}
	}
	if err := cmp.Or(ctx.Err(), errors.Join(fatal...)); err != nil {
		return nil, err
	}
	return result, nil
}

// read goes on after a fault, so that one run reports them all.
func (m *merger) read(ctx context.Context) error {
	classPathErr := m.recordClassPath()
	// The first to hide a file is recorded as the reason.
	exclusionErr := m.applyExclusions()
	fixTasks, fixErr := m.applyFixes()
	repositoryTasks, repositoryErr := m.applyRepository(ctx)
	hintTasks, hintErr := hintFileTasks(m.HintFiles)
	readErr := m.run(ctx, slices.Concat(m.classPathTasks(), repositoryTasks, fixTasks, hintTasks, m.declarationTasks(ctx)))
	referenceTasks, referenceErr := m.referenceTasks()
	return errors.Join(classPathErr, exclusionErr, fixErr, repositoryErr, hintErr, readErr, referenceErr, m.run(ctx, referenceTasks), m.recordDuplicates(ctx))
}

func (m *merger) run(ctx context.Context, tasks []task) error {
	results, faults := make([][]*contribution, len(tasks)), make([]error, len(tasks))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, read := range tasks {
		group.Go(func() error {
			if ctx.Err() == nil {
				results[i], faults[i] = read()
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	m.contributions = append(m.contributions, slices.Concat(results...)...)
	return errors.Join(faults...)
}

func (m *merger) declarationTasks(ctx context.Context) []task {
	var tasks []task
	index := hints.NewIndex(m.ClassPath)
	for _, path := range m.Declarations {
		tasks = append(tasks, func() ([]*contribution, error) {
			content, err := readFile(path, metadata.MaxFileSize)
			if err != nil {
				return nil, err
			}
			declaration, err := hints.Parse(content, diag.Position{Source: path})
			if err != nil {
				return nil, err
			}
			resolved, err := index.Resolve(ctx, declaration)
			if resolved == nil {
				return nil, err
			}
			at := diag.Position{Source: resolved.Label}
			return []*contribution{{
				origin:          origin{kind: aotv1.Origin_KIND_DECLARATION, source: resolved.Label},
				at:              at,
				hints:           metadata.Union(resolved.Hints...), // A copy, since these may share parts.
				initializations: resolved.Initializations,
				features:        resolved.Features,
			}}, cmp.Or(err, metadata.Validate(resolved.Hints, at))
		})
	}
	return tasks
}

// assemble numbers the origins and unites the contributions.
func (m *merger) assemble() {
	m.contributions = slices.DeleteFunc(m.contributions, func(c *contribution) bool {
		return len(c.hints)+len(c.initializations)+len(c.features)+len(c.arguments) == 0 && c.properties == nil
	})
	indexes := m.recordOrigins()
	var all []*aotv1.Hint
	for _, c := range m.contributions {
		origins := []uint32{indexes[c.origin]}
		for _, hint := range c.hints {
			hint.Origins = origins
		}
		all, c.hints = append(all, c.hints...), nil
		if c.properties != nil {
			c.properties.Origin = origins[0]
			m.manifest.PropertiesFiles = append(m.manifest.PropertiesFiles, c.properties)
		}
	}
	m.manifest.Hints = metadata.Unite(all)
	m.manifest.Options = builderOptions(m.contributions, indexes)
	for file, hidden := range m.hidden {
		record := m.records[file.entry]
		record.HiddenFiles = append(record.HiddenFiles, hidden)
	}
	for _, record := range m.manifest.GetClassPath() {
		slices.Sort(record.MergedFiles)
		record.MergedFiles = slices.Compact(record.MergedFiles)
		slices.SortFunc(record.HiddenFiles, func(a, b *aotv1.HiddenFile) int { return strings.Compare(a.GetPath(), b.GetPath()) })
	}
}

func (m *merger) recordOrigins() map[origin]uint32 {
	indexes := map[origin]uint32{}
	for _, c := range m.contributions {
		indexes[c.origin] = 0
	}
	sorted := slices.SortedFunc(maps.Keys(indexes), func(a, b origin) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), strings.Compare(a.source, b.source), strings.Compare(a.entry, b.entry))
	})
	for i, o := range sorted {
		indexes[o] = uint32(i)
		m.manifest.Origins = append(m.manifest.Origins, &aotv1.Origin{Kind: o.kind, Source: validText(o.source), Entry: validText(o.entry)})
	}
	return indexes
}

// validText makes a file's name fit for a protobuf string, which must be UTF-8.
func validText(name string) string { return strings.ToValidUTF8(name, "\uFFFD") }

// readMetadata parses a JSON file. sibling reads a file by its path from that file's directory.
func readMetadata(kind metadata.Kind, content []byte, at diag.Position, sibling func(string) ([]byte, error)) ([]*aotv1.Hint, error) {
	parsed, err := metadata.Parse(kind, content, at)
	for _, hint := range parsed {
		if class := hint.GetPredefinedClass(); class != nil {
			path := metadata.ClassDataPath(class.GetHash())
			if class.Data, err = sibling(path); err != nil {
				message := fmt.Sprintf("the bytes of a predefined class belong beside this file, in %s: %s", path, diag.List(err)[0].Message)
				return nil, &diag.Error{ID: "missing-class-data", Position: at, Message: message, Cause: err}
			}
		}
	}
	return parsed, err
}

// withFix replaces the fixes of faults in a file that the user cannot edit.
func withFix(err error, fix, bazelFix string) error {
	var faults []error
	for _, fault := range diag.List(err) {
		fault.Fix, fault.BazelFix = fix, bazelFix
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}
