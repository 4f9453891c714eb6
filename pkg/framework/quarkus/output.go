package quarkus

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const jarManifest = "META-INF/MANIFEST.MF"

// removals holds, by entry, the files that must not get into the image. A nil set is the whole entry.
type removals map[*classpath.Entry]map[string]bool

func (r removals) add(entry *classpath.Entry, file string) {
	files, known := r[entry]
	if !known {
		r[entry] = map[string]bool{file: true}
	} else if files != nil {
		files[file] = true
	}
}

func (r removals) has(entry *classpath.Entry, file string) bool {
	files, known := r[entry]
	return known && (files == nil || files[file])
}

// adopt takes from Quarkus's native-sources directory how it differs from the request's class path.
// The directory has a runner jar with the application and all new classes, copies of the libraries,
// and the builder's command line.
func adopt(ctx context.Context, w *framework.Workspace, m *model, dir string) error {
	line, err := os.ReadFile(filepath.Join(dir, "native-image.args"))
	if err != nil {
		return err
	}
	expected, err := os.ReadFile(filepath.Join(dir, "graalvm.version"))
	if err != nil {
		return err
	}
	command, err := parseCommand(string(line))
	if err := errors.Join(err, checkGraalVM(w.Record.GetVersion(), string(expected), w.Request.GraalVM)); err != nil {
		return err
	}
	opened, err := classpath.Open(ctx, []classpath.Source{{Path: filepath.Join(dir, command.jar), IgnoreManifestClassPath: true}})
	if err != nil {
		return err
	}
	runner, removed := opened.Entries()[0], removals{}
	if err := errors.Join(m.compareLibraries(dir, removed), copyNewFiles(w, runner, removed)); err != nil {
		return err
	}
	for _, member := range m.members {
		if member.role == deployment {
			continue
		}
		for _, file := range command.excluded(member) {
			removed.add(member.Entry, file)
		}
		if files, changed := removed[member.Entry]; changed {
			w.Record.Removals = append(w.Record.Removals, &aotv1.Removal{Entry: member.Name, Files: slices.Sorted(maps.Keys(files))})
		}
	}
	w.Record.BuilderArguments = command.arguments
	return recordManifest(w, runner)
}

// compareLibraries finds the jars that Quarkus dropped, and the files that it cut out of others.
func (m *model) compareLibraries(dir string, removed removals) error {
	for _, member := range m.members {
		if member.role != runtime {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, "lib", member.copyName())); err == nil {
			continue
		}
		modified, err := classpath.OpenEntry(filepath.Join(dir, "lib", "modified-"+member.copyName()))
		if errors.Is(err, fs.ErrNotExist) {
			removed[member.Entry] = nil
			continue
		}
		if err != nil {
			return err
		}
		for file := range member.Files("") {
			if !modified.Has(file) {
				removed.add(member.Entry, file)
			}
		}
	}
	return nil
}

// copyName is what Quarkus calls its copy of a library.
func (m member) copyName() string { return m.coordinates.Group + "." + filepath.Base(m.staged) }

// copyNewFiles leaves the application's unchanged files in their own jars, where reports find them.
func copyNewFiles(w *framework.Workspace, runner *classpath.Entry, removed removals) error {
	files := map[string]string{}
	for name := range runner.Files("") {
		content, err := runner.Read(name)
		if err != nil {
			return err
		}
		if holder, found := w.Request.ClassPath.Find(name); found {
			original, err := holder.Read(name)
			if err != nil {
				return err
			}
			if bytes.Equal(content, original) && !removed.has(holder, name) {
				continue
			}
			if strings.HasSuffix(name, ".class") {
				removed.add(holder, name)
			}
		}
		files[name] = string(content)
	}
	delete(files, jarManifest)
	return w.AddFiles(files)
}

// recordManifest keeps what java -jar and native-image -jar would take from the runner's manifest.
func recordManifest(w *framework.Workspace, runner *classpath.Entry) error {
	for _, attribute := range []string{"Add-Exports", "Add-Opens"} {
		for _, opened := range slices.Sorted(strings.FieldsSeq(runner.Attribute(attribute))) {
			option := "--" + strings.ToLower(attribute) + "=" + opened + "=ALL-UNNAMED"
			w.Record.JvmOptions = append(w.Record.JvmOptions, option)
			w.Record.BuilderArguments = append(w.Record.BuilderArguments, option)
		}
	}
	w.Record.MainClass = runner.Attribute("Main-Class")
	if given := w.Request.MainClass; given != "" && given != w.Record.GetMainClass() {
		return &diag.Error{
			ID:       "main-class-mismatch",
			Message:  fmt.Sprintf("quarkus: the application starts in %s, not in %s", w.Record.GetMainClass(), given),
			Fix:      "leave out --main-class, and mark the class with @QuarkusMain",
			BazelFix: "leave out main_class, and mark the class with @QuarkusMain",
		}
	}
	return nil
}
