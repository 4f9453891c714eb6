package manifest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/hints"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func (m *merger) recordClassPath() error {
	var faults []error
	startClass := ""
	for _, entry := range m.ClassPath.Entries() {
		processed := entry.Has(framework.RunFile)
		record := &aotv1.ClassPathEntry{
			Name:      validText(entry.Name),
			Own:       entry.Own,
			Framework: slices.Contains(m.FrameworkJars, entry.Path) || processed && !entry.Own,
		}
		if !entry.Coordinates.IsZero() {
			record.Coordinates = entry.Coordinates.String()
		}
		m.records[entry] = record
		m.manifest.ClassPath = append(m.manifest.ClassPath, record)
		if processed {
			faults = append(faults, m.recordFrameworkRun(entry))
		}
		if entry.Own && startClass == "" {
			startClass = entry.Attribute("Start-Class")
		}
	}
	m.manifest.MainClass = cmp.Or(m.manifest.GetMainClass(), startClass)
	m.applyRemovals()
	return errors.Join(faults...)
}

func (m *merger) recordFrameworkRun(entry *classpath.Entry) error {
	content, err := entry.Read(framework.RunFile)
	if err != nil {
		return err
	}
	run, at := &aotv1.FrameworkRun{}, entry.Position(framework.RunFile)
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(content, run); err != nil {
		return &diag.Error{ID: "malformed-json", Position: at, Message: err.Error(), Fix: "run the framework's AOT step again", Cause: err}
	}
	m.manifest.FrameworkRuns = append(m.manifest.FrameworkRuns, run)
	from := origin{aotv1.Origin_KIND_FRAMEWORK, entry.Name, framework.RunFile}
	m.contributions = append(m.contributions, &contribution{origin: from, at: at, arguments: run.GetBuilderArguments()})
	m.manifest.MainClass = cmp.Or(m.manifest.GetMainClass(), run.GetMainClass())
	if mainClass := m.manifest.GetMainClass(); run.GetMainClass() != "" && run.GetMainClass() != mainClass {
		return &diag.Error{
			ID:       "main-class-mismatch",
			Position: at,
			Message:  fmt.Sprintf("the AOT step of %s was run for %s, but the main class is %s", run.GetFramework(), run.GetMainClass(), mainClass),
			Fix:      "give both steps the same --main-class",
			BazelFix: fmt.Sprintf("set main_class = %q, or take this jar out of deps", run.GetMainClass()),
		}
	}
	return nil
}

func (m *merger) classPathTasks() []task {
	var tasks []task
	for _, entry := range m.ClassPath.Entries() {
		for name := range entry.Files(metadata.Root) {
			if kind, found := metadata.Discovered(name); found && m.hidden[entryFile{entry, name}] == nil {
				tasks = append(tasks, m.entryFileTask(entryFile{entry, name}, kind, false))
			}
		}
		if entry.Own {
			tasks = append(tasks, func() ([]*contribution, error) {
				own := origin{kind: aotv1.Origin_KIND_OWN_RESOURCES, source: entry.Name}
				return []*contribution{{origin: own, at: entry.Position(""), hints: hints.OwnResources(entry)}}, nil
			})
		}
	}
	return tasks
}

type entryFile struct {
	entry *classpath.Entry
	name  string
}

// entryFileTask records a file as merged and returns the task that reads it. builderReads holds if
// the builder loads a JSON file itself, and so must be able to.
func (m *merger) entryFileTask(file entryFile, kind metadata.Kind, builderReads bool) task {
	record := m.records[file.entry]
	c := &contribution{origin: origin{aotv1.Origin_KIND_CLASS_PATH, file.entry.Name, file.name}, at: file.entry.Position(file.name), jar: file.entry}
	if record.GetFramework() {
		c.origin.kind = aotv1.Origin_KIND_FRAMEWORK
	}
	if kind != metadata.Properties {
		record.MergedFiles = append(record.MergedFiles, validText(file.name))
	}
	return func() ([]*contribution, error) {
		content, err := file.entry.Read(file.name)
		if err == nil && kind != metadata.Properties && file.entry.Own && !builderReads {
			content, err = metadata.Decode(content)
		}
		if err != nil {
			return nil, err
		}
		if kind == metadata.Properties {
			c.properties, err = metadata.ParseProperties(content, c.at)
			c.references = classPathReferences(c.properties.GetArgs(), path.Dir(file.name))
		} else {
			c.hints, err = readMetadata(kind, content, c.at, file.sibling)
		}
		if err != nil && !file.entry.Own {
			fix, bazelFix := exclusionFix(file)
			err = withFix(err, fix, bazelFix)
		}
		return []*contribution{c}, err
	}
}

func (f entryFile) sibling(name string) ([]byte, error) {
	return f.entry.Read(path.Join(path.Dir(f.name), name))
}

func classPathReferences(args []string, dir string) []metadata.Reference {
	var all []metadata.Reference
	for _, word := range args {
		for _, reference := range metadata.References(strings.ReplaceAll(word, "${.}", dir)) {
			if reference.OnClassPath {
				all = append(all, reference)
			}
		}
	}
	return all
}

// referenceTasks reads the files that arguments name, from every entry that has them.
func (m *merger) referenceTasks() ([]task, error) {
	type fileAs struct {
		entryFile
		kind metadata.Kind
	}
	var (
		tasks   []task
		faults  []error
		holders = m.holdersOfReferences()
		seen    = map[metadata.Reference]bool{}
		queued  = map[fileAs]bool{}
	)
	for _, c := range m.contributions {
		for _, reference := range c.references {
			if seen[reference] {
				continue
			}
			seen[reference] = true
			if len(holders[reference.Name]) == 0 && !reference.Optional {
				faults = append(faults, c.fault("missing-metadata", fmt.Sprintf("Args names %s, which no class path entry has", reference.Name)))
			}
			for _, entry := range holders[reference.Name] {
				file := entryFile{entry, reference.Name}
				hidden := m.hidden[file]
				if hidden.GetReason() == aotv1.HiddenFile_REASON_USER {
					message := fmt.Sprintf("Args makes the builder load %s, which the exclusion %q hides", entry.Position(file.name), hidden.GetDetail())
					faults = append(faults, c.fault("excluded-but-named", message))
					continue
				}
				// The builder loads it whatever else hides it, and the manifest must say so.
				delete(m.hidden, file)
				kind, discovered := metadata.Discovered(file.name)
				alreadyRead := discovered && hidden == nil && kind == reference.Kind && !entry.Own
				if !alreadyRead && !queued[fileAs{file, reference.Kind}] {
					queued[fileAs{file, reference.Kind}] = true
					tasks = append(tasks, m.entryFileTask(file, reference.Kind, c.jar != nil))
				}
			}
		}
	}
	return tasks, errors.Join(faults...)
}

// holdersOfReferences passes over the class path once, however many names there are.
func (m *merger) holdersOfReferences() map[string][]*classpath.Entry {
	holders, prefix := map[string][]*classpath.Entry{}, metadata.Root
	for _, c := range m.contributions {
		for _, reference := range c.references {
			holders[reference.Name] = nil
			if !strings.HasPrefix(reference.Name, prefix) {
				prefix = ""
			}
		}
	}
	for _, entry := range m.ClassPath.Entries() {
		for name := range entry.Files(prefix) {
			if list, wanted := holders[name]; wanted {
				holders[name] = append(list, entry)
			}
		}
	}
	return holders
}

// fault is an error in c's file, with the way to leave that file out if it is a library's.
func (c *contribution) fault(id, message string) *diag.Error {
	fault := &diag.Error{ID: id, Position: c.at, Message: message}
	if c.jar != nil && !c.jar.Own {
		fault.Fix, fault.BazelFix = exclusionFix(entryFile{c.jar, c.origin.entry})
	}
	return fault
}

func (m *merger) recordDuplicates(ctx context.Context) error {
	duplicates, err := m.ClassPath.Duplicates(ctx)
	entries := m.ClassPath.Entries()
	indexes := make(map[*classpath.Entry]uint32, len(entries))
	for i, entry := range entries {
		indexes[entry] = uint32(i)
	}
	groups := map[string]*aotv1.DuplicateClasses{}
	for _, duplicate := range duplicates {
		var holders []uint32
		for _, entry := range append([]*classpath.Entry{duplicate.Class.Entry}, duplicate.Shadowed...) {
			if !m.isRemoved(entry, duplicate.Class.File) {
				holders = append(holders, indexes[entry])
			}
		}
		if len(holders) < 2 {
			continue
		}
		key := fmt.Sprint(holders)
		if groups[key] == nil {
			groups[key] = &aotv1.DuplicateClasses{Entries: holders}
			m.manifest.DuplicateClasses = append(m.manifest.DuplicateClasses, groups[key])
		}
		groups[key].Classes = append(groups[key].Classes, validText(duplicate.Class.Name))
	}
	return err
}

// Abridge joins the first few names for a message, and counts the others.
func Abridge(names []string) string {
	const shown = 3
	if len(names) <= shown+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// CheckClassPath refuses a class path that m was not merged from.
func CheckClassPath(m *aotv1.Manifest, path *classpath.Path) error {
	var merged, given []string
	for _, entry := range m.GetClassPath() {
		merged = append(merged, entry.GetName())
	}
	for _, entry := range path.Entries() {
		given = append(given, entry.Name)
	}
	if slices.Equal(merged, given) {
		return nil
	}
	return &diag.Error{
		ID:      "class-path-changed",
		Message: fmt.Sprintf("the manifest was merged from the class path %v, and this one is %v", merged, given),
		Fix:     "give the class path that aot merge got",
	}
}
