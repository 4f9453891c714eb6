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
	path *classpath.Path
	// named are the directories that the declaration asks for, and own those of the user's organization.
	named, own []string
}

// part is a directory of an entry, with those below it.
type part struct {
	entry     *classpath.Entry
	directory string
}

func (p part) files(yield func(string) bool) {
	for file := range p.entry.Files(p.directory) {
		if !yield(file) {
			return
		}
	}
	if p.directory == "" {
		return
	}
	for file := range p.entry.Files("META-INF/versions/") {
		if strings.HasPrefix(p.entry.Unversioned(file), p.directory) && !yield(file) {
			return
		}
	}
}

func newScope(cp *classpath.Path, packages []string) *scope {
	s := &scope{path: cp}
	for _, pkg := range packages {
		s.named = append(s.named, strings.ReplaceAll(pkg, ".", "/")+"/")
	}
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
	s.own = slices.Sorted(maps.Keys(own))
	return s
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

// dependents returns where to look for what refers to one of the classes. A published jar cannot
// refer to the user's own code.
func (s *scope) dependents(classes ...string) (parts []part) {
	directories := slices.Clone(s.named)
	for _, name := range classes {
		if file, found := s.path.FindClass(name); !found || !file.Entry.Own {
			directories = append(append(directories, s.own...), organization(name))
		}
	}
	slices.Sort(directories)
	var outermost []string
	for _, directory := range directories {
		if len(outermost) == 0 || !strings.HasPrefix(directory, outermost[len(outermost)-1]) {
			outermost = append(outermost, directory)
		}
	}
	for _, entry := range s.path.Entries() {
		if !isPublished(entry) {
			parts = append(parts, part{entry, ""})
			continue
		}
		for _, directory := range outermost {
			if entry.HasPrefix(directory) {
				parts = append(parts, part{entry, directory})
			}
		}
	}
	return parts
}
