package classpath

import (
	"context"
	"hash/crc32"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Class is a class file on the class path.
type Class struct {
	// Name is a binary name, such as "a.b.Outer$Inner".
	Name  string
	Entry *Entry
	// File is the name in Entry, which is under META-INF/versions for a versioned class.
	File string
}

// Find returns the first entry that has the named file.
func (p *Path) Find(name string) (*Entry, bool) {
	for _, e := range p.holders()[directoryOf(name)] {
		if e.Has(name) {
			return e, true
		}
	}
	return nil, false
}

// Under returns, in order, the entries with a file whose name starts with prefix. In a multi-release
// jar, the [Entry.Unversioned] name counts too. It looks only at entries with that directory.
func (p *Path) Under(prefix string) []*Entry {
	if prefix == "" {
		return slices.DeleteFunc(slices.Clone(p.entries), func(e *Entry) bool { return len(e.files) == 0 })
	}
	var found []*Entry
	for _, e := range p.holders()[directoryOf(prefix)] {
		if e.HasPrefix(prefix) || slices.ContainsFunc(e.releases, func(release int) bool { return e.HasPrefix(releaseDir(release) + prefix) }) {
			found = append(found, e)
		}
	}
	directories := p.directories()
	for i, _ := slices.BinarySearch(directories, prefix); i < len(directories) && strings.HasPrefix(directories[i], prefix); i++ {
		found = append(found, p.holders()[directories[i]]...)
	}
	slices.SortFunc(found, func(a, b *Entry) int { return a.rank - b.rank })
	return slices.Compact(found)
}

// UnderPackage is [Path.Under] for the start of binary names, such as "a.b.".
func (p *Path) UnderPackage(prefix string) []*Entry {
	return p.Under(strings.ReplaceAll(prefix, ".", "/"))
}

// HasClass reports whether [Path.FindClass] finds the class.
func (p *Path) HasClass(name string) bool {
	_, found := p.FindClass(name)
	return found
}

// FindClass returns the class file that Java would load for a binary name.
func (p *Path) FindClass(name string) (Class, bool) {
	if strings.Contains(name, "/") {
		return Class{}, false
	}
	base := classFile(name)
	for _, e := range p.holders()[directoryOf(base)] {
		if file, ok := e.versionOf(base, p.release); ok {
			return Class{Name: name, Entry: e, File: file}, true
		}
	}
	return Class{}, false
}

// ReadClass returns the content of the file that [Path.FindClass] finds.
// The error wraps [fs.ErrNotExist] if there is none.
func (p *Path) ReadClass(name string) ([]byte, error) {
	class, ok := p.FindClass(name)
	if !ok {
		return nil, &diag.Error{ID: "missing-class", Message: name + " is not on the class path", Cause: fs.ErrNotExist}
	}
	return class.Entry.Read(class.File)
}

// Classes returns the sorted binary names that start with prefix, such as "a.b.", whichever Java
// release they are for. It leaves out module-info and package-info.
func (e *Entry) Classes(prefix string) []string {
	roots := []string{""}
	for _, release := range e.releases {
		roots = append(roots, releaseDir(release))
	}
	var names []string
	for _, root := range roots {
		for file := range e.Files(root + strings.ReplaceAll(prefix, ".", "/")) {
			if name, ok := className(file[len(root):]); ok {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Duplicate is a class that several entries define differently.
type Duplicate struct {
	// Class is the definition that Java loads.
	Class Class
	// Shadowed are the later entries whose definition differs from it.
	Shadowed []*Entry
}

// Duplicates returns, sorted by name, the classes for which the order of the class path matters.
func (p *Path) Duplicates(ctx context.Context) ([]Duplicate, error) {
	var shared []string
	for dir, holders := range p.holders() {
		if len(holders) > 1 && !strings.HasPrefix(dir, "META-INF/") {
			shared = append(shared, dir)
		}
	}
	slices.Sort(shared)
	perDirectory, err := inParallel(ctx, shared, p.duplicatesIn)
	if err != nil {
		return nil, err
	}
	duplicates := slices.Concat(perDirectory...)
	slices.SortFunc(duplicates, func(a, b Duplicate) int { return strings.Compare(a.Class.Name, b.Class.Name) })
	return duplicates, nil
}

func (p *Path) duplicatesIn(dir string) ([]Duplicate, error) {
	first := map[string]Duplicate{}
	for _, e := range p.holders()[dir] {
		for _, base := range e.classFilesIn(dir) {
			file, visible := e.versionOf(base, p.release)
			if !visible {
				continue
			}
			known, seen := first[base]
			if !seen {
				first[base] = Duplicate{Class: Class{Entry: e, File: file}}
				continue
			}
			ours, err := e.checksum(file)
			if err != nil {
				return nil, err
			}
			theirs, err := known.Class.Entry.checksum(known.Class.File)
			if err != nil {
				return nil, err
			}
			if name, isClass := className(base); isClass && ours != theirs {
				known.Class.Name, known.Shadowed = name, append(known.Shadowed, e)
				first[base] = known
			}
		}
	}
	maps.DeleteFunc(first, func(_ string, d Duplicate) bool { return d.Shadowed == nil })
	return slices.Collect(maps.Values(first)), nil
}

// classFilesIn returns the class files directly in dir, of any release, by their unversioned names.
func (e *Entry) classFilesIn(dir string) []string {
	var names []string
	collect := func(root string) {
		prefix := root + dir
		for i, _ := e.search(prefix); i < len(e.files) && strings.HasPrefix(e.files[i].name, prefix); {
			name := e.files[i].name
			if slash := strings.IndexByte(name[len(prefix):], '/'); slash >= 0 {
				i, _ = e.search(name[:len(prefix)+slash] + "0") // "0" follows "/": skip the subdirectory.
				continue
			}
			if strings.HasSuffix(name, ".class") {
				names = append(names, name[len(root):])
			}
			i++
		}
	}
	collect("")
	for _, release := range e.releases {
		collect(releaseDir(release))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (e *Entry) checksum(name string) (uint32, error) {
	if crc, known := e.CRC(name); known {
		return crc, nil
	}
	content, err := e.Read(name)
	return crc32.ChecksumIEEE(content), err
}

// versionOf returns the file that a Java release reads in place of name.
func (e *Entry) versionOf(name string, release int) (string, bool) {
	for _, candidate := range e.releases {
		if versioned := releaseDir(candidate) + name; candidate <= release && e.Has(versioned) {
			return versioned, true
		}
	}
	return name, e.Has(name)
}

// Unversioned returns the name by which Java asks for a file: without META-INF/versions/N in a
// multi-release jar.
func (e *Entry) Unversioned(name string) string {
	if rest, ok := strings.CutPrefix(name, versionsDir); ok && e.releases != nil {
		if _, base, ok := strings.Cut(rest, "/"); ok {
			return base
		}
	}
	return name
}

func indexDirectories(entries []*Entry) map[string][]*Entry {
	holders := map[string][]*Entry{}
	for _, e := range entries {
		previous := "/"
		for _, f := range e.files {
			dir := directoryOf(f.name)
			if dir == previous {
				continue
			}
			previous = dir
			for _, key := range []string{dir, e.Unversioned(dir)} {
				if list := holders[key]; len(list) == 0 || list[len(list)-1] != e {
					holders[key] = append(list, e)
				}
			}
		}
	}
	return holders
}

func directoryOf(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }

func releaseDir(release int) string { return versionsDir + strconv.Itoa(release) + "/" }

func classFile(name string) string { return strings.ReplaceAll(name, ".", "/") + ".class" }

// className rejects names with a hyphen in the places where Java uses one to mean "not a class".
func className(file string) (string, bool) {
	stem, ok := strings.CutSuffix(file, ".class")
	if !ok || strings.Contains(stem, ".") || strings.HasSuffix(stem, "-info") || strings.Contains(stem, "-INF/") {
		return "", false
	}
	return strings.ReplaceAll(stem, "/", "."), true
}
