package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// HintFile is a user's file in one of GraalVM's formats, or a directory of them at any depth.
type HintFile struct {
	Path string
	// Kind, if empty, is told from the name by [metadata.KindOf]. A directory has none.
	Kind metadata.Kind
}

// userFile is one file among the user's hints.
type userFile struct {
	path   string
	kind   metadata.Kind
	origin origin
}

func hintFileTasks(hintFiles []HintFile) ([]task, error) {
	var (
		files  []userFile
		faults []error
		names  = stableNames(hintFiles)
	)
	for i, hintFile := range hintFiles {
		found, err := listHintFiles(hintFile, names[i])
		files, faults = append(files, found...), append(faults, err)
	}
	// A file that Args beside it name has its kind from there, whatever it is called.
	named := map[string]bool{}
	var tasks []task
	for _, file := range files {
		if file.kind == metadata.Properties && !named[absolute(file.path)] {
			named[absolute(file.path)] = true
			c, referenced, err := file.readProperties()
			faults = append(faults, err)
			tasks = append(tasks, func() ([]*contribution, error) { return []*contribution{c}, nil })
			for _, other := range referenced {
				named[absolute(other.path)] = true
				tasks = append(tasks, other.readJSON)
			}
		}
	}
	for _, file := range files {
		if file.kind == "" && !named[absolute(file.path)] {
			faults = append(faults, unknownKind(file.path))
		} else if file.kind != "" && file.kind != metadata.Properties {
			tasks = append(tasks, file.readJSON)
		}
	}
	return tasks, errors.Join(faults...)
}

func listHintFiles(hintFile HintFile, name string) ([]userFile, error) {
	info, err := os.Stat(hintFile.Path)
	if err != nil {
		return nil, unreadable(hintFile.Path, err)
	}
	if filepath.Base(filepath.Dir(hintFile.Path)) == metadata.ClassDataDirectory {
		return nil, nil // The file that lists the class reads it. Under Bazel it must be named to be there.
	}
	if !info.IsDir() || hintFile.Kind != "" {
		kind, _ := metadata.KindOf(hintFile.Path)
		return []userFile{{hintFile.Path, cmp.Or(hintFile.Kind, kind), origin{kind: aotv1.Origin_KIND_HINT_FILE, source: name}}}, nil
	}
	dir, err := classpath.OpenEntry(hintFile.Path)
	if err != nil {
		return nil, err
	}
	var files []userFile
	empty := true
	for entry := range dir.Files("") {
		base := strings.ToLower(path.Base(entry))
		if strings.HasPrefix(base, ".") { // Editors' and macOS's companions, such as ._reflect-config.json.
			continue
		}
		empty = false
		// Other JSON is listed too, since a misspelt name must not drop hints in silence.
		if kind, known := metadata.KindOf(base); known || strings.HasSuffix(base, ".json") && base != "index.json" {
			files = append(files, userFile{filepath.Join(hintFile.Path, entry), kind, origin{aotv1.Origin_KIND_HINT_FILE, name, entry}})
		}
	}
	if len(files) == 0 && !empty {
		return nil, &diag.Error{ID: "no-hints", Position: diag.Position{Source: hintFile.Path}, Message: "the directory holds no metadata file"}
	}
	return files, nil
}

func unknownKind(file string) error {
	const rename = "end its name with that of its format, such as reflect-config.json or reachability-metadata.json"
	return &diag.Error{
		ID:       "unknown-hint-file",
		Position: diag.Position{Source: file},
		Message:  "the file's name does not tell which of GraalVM's formats it has",
		Fix:      rename + ", or pass it as --hints KIND=FILE",
		BazelFix: rename,
	}
}

func (f userFile) readJSON() ([]*contribution, error) {
	content, err := readFile(f.path, metadata.MaxFileSize)
	if err == nil {
		content, err = metadata.Decode(content)
	}
	if err != nil {
		return nil, err
	}
	c := &contribution{origin: f.origin, at: diag.Position{Source: f.path}}
	c.hints, err = readMetadata(f.kind, content, c.at, func(name string) ([]byte, error) {
		return readFile(filepath.Join(filepath.Dir(f.path), name), metadata.MaxFileSize)
	})
	return []*contribution{c}, err
}

// readProperties turns the words of a user's file into builder arguments. The builder cannot reach
// the file's directory, so the metadata files that words name are returned in their place.
func (f userFile) readProperties() (*contribution, []userFile, error) {
	c := &contribution{origin: f.origin, at: diag.Position{Source: f.path}}
	content, err := readFile(f.path, metadata.MaxPropertiesSize)
	if err == nil {
		c.properties, err = metadata.ParseUserProperties(content, c.at)
	}
	var referenced []userFile
	for _, word := range c.properties.GetArgs() {
		references := metadata.References(word)
		if len(references) == 0 {
			c.arguments = append(c.arguments, word)
		}
		for _, reference := range references {
			if reference.OnClassPath && !strings.HasPrefix(reference.Name, "${.}") {
				c.references = append(c.references, reference)
				continue
			}
			file := f.referenced(reference)
			if _, err := os.Stat(file.path); !reference.Optional || !errors.Is(err, fs.ErrNotExist) {
				referenced = append(referenced, file)
			}
		}
	}
	for _, word := range c.properties.GetJavaArgs() {
		c.arguments = append(c.arguments, "-J"+word)
	}
	for _, word := range c.arguments {
		if strings.Contains(word, "${.}") || strings.Contains(word, "${java.home}") || strings.HasPrefix(word, "@") {
			fault := c.fault("unresolved-argument", fmt.Sprintf("%#q names a place that the builder cannot reach from a hint file", word))
			fault.Fix = "put the file on the class path, under " + metadata.Root
			err = errors.Join(err, fault)
		}
	}
	return c, referenced, err
}

func (f userFile) referenced(reference metadata.Reference) userFile {
	file := userFile{path: reference.Name, kind: reference.Kind, origin: f.origin}
	relative, beside := strings.CutPrefix(reference.Name, "${.}")
	if beside {
		file.path = filepath.Join(filepath.Dir(f.path), relative)
	} else {
		relative = filepath.Base(relative)
	}
	if f.origin.entry != "" {
		file.origin.entry = path.Join(path.Dir(f.origin.entry), relative)
	} else {
		file.origin.source = path.Join(path.Dir(f.origin.source), relative)
	}
	return file
}

var bazelOutputRoot = regexp.MustCompile(`^(.*/)?bazel-out/[^/]+/(bin|genfiles)/`)

// stableNames names hint files in the same way on every machine. A path below the working directory
// or Bazel's output root stays. Of any other, as many last elements are kept as tell it from the rest.
func stableNames(hintFiles []HintFile) []string {
	suffixes := func(file string) []string {
		elements := strings.Split(filepath.ToSlash(absolute(file)), "/")[1:]
		all := make([]string, len(elements))
		for i := range elements {
			all[len(all)-1-i] = path.Join(elements[i:]...)
		}
		return all
	}
	uses, counted := map[string]int{}, map[string]bool{}
	for _, file := range hintFiles {
		if key := absolute(file.Path); !counted[key] {
			counted[key] = true
			for _, suffix := range suffixes(file.Path) {
				uses[suffix]++
			}
		}
	}
	names := make([]string, len(hintFiles))
	for i, file := range hintFiles {
		names[i] = bazelOutputRoot.ReplaceAllString(filepath.ToSlash(filepath.Clean(file.Path)), "")
		if !filepath.IsLocal(names[i]) {
			candidates := suffixes(file.Path)
			names[i] = candidates[max(0, slices.IndexFunc(candidates, func(suffix string) bool { return uses[suffix] == 1 }))]
		}
	}
	return names
}

func absolute(file string) string {
	if resolved, err := filepath.Abs(file); err == nil {
		return resolved
	}
	return file
}
