package hints

import (
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// scope says where annotations are sought. To unpack every class of a large class path takes many
// seconds, so of published jars only some directories are read.
type scope struct {
	index *Index
	// named are the directories that the declaration asks for.
	named []string
}

// part is a directory of an entry, with those below it.
type part struct {
	entry     *classpath.Entry
	directory string
}

// classFiles yields those of every Java release.
func (p part) classFiles(yield func(string) bool) {
	for file := range p.entry.Files(p.directory) {
		if strings.HasSuffix(file, ".class") && !yield(file) {
			return
		}
	}
	if p.directory == "" {
		return
	}
	for file := range p.entry.Files("META-INF/versions/") {
		if strings.HasSuffix(file, ".class") && strings.HasPrefix(p.entry.Unversioned(file), p.directory) && !yield(file) {
			return
		}
	}
}

func newScope(index *Index, packages []string) *scope {
	s := &scope{index: index}
	for _, pkg := range packages {
		s.named = append(s.named, strings.ReplaceAll(pkg, ".", "/")+"/")
	}
	return s
}

// ownOrganizations returns the directories that the user's organization may have in published jars.
func ownOrganizations(cp *classpath.Path) []string {
	own := map[string]bool{}
	for _, entry := range cp.Entries() {
		if entry.Own {
			for _, name := range entry.Classes("") {
				own[organization(name)] = true
			}
		}
	}
	if delete(own, ""); len(own) == 0 {
		own[""] = true // Nothing tells which jars are the user's.
	}
	return slices.Sorted(maps.Keys(own))
}

// organization returns the directory of the first two names in a class's package, such as "com/shop/".
func organization(class string) string {
	names := strings.Split(class, ".")
	if len(names) == 1 {
		return ""
	}
	return strings.Join(names[:min(2, len(names)-1)], "/") + "/"
}

func isPublished(entry *classpath.Entry) bool { return !entry.Own && !entry.Coordinates.IsZero() }

// directories returns where in published jars to look for what refers to one of the classes. Such a
// jar cannot refer to the user's own code.
func (s *scope) directories(classes ...string) (outermost []string) {
	directories := slices.Clone(s.named)
	for _, name := range classes {
		if file, found := s.index.path.FindClass(name); !found || !file.Entry.Own {
			directories = append(append(directories, s.index.own()...), organization(name))
		}
	}
	slices.Sort(directories)
	for _, directory := range directories {
		if len(outermost) == 0 || !strings.HasPrefix(directory, outermost[len(outermost)-1]) {
			outermost = append(outermost, directory)
		}
	}
	return outermost
}

// parts returns the unpublished entries whole, and those directories of the others.
func (s *scope) parts(directories []string) (parts []part) {
	for _, entry := range s.index.path.Entries() {
		if !isPublished(entry) {
			parts = append(parts, part{entry, ""})
		}
	}
	for _, directory := range directories {
		for _, entry := range s.index.path.Under(directory) {
			if isPublished(entry) {
				parts = append(parts, part{entry, directory})
			}
		}
	}
	return parts
}
