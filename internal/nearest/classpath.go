package nearest

import (
	"path"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

const classSuffix = ".class"

// Classes returns the nearest class for each of names that has one: the same in another notation,
// a similar one in its package, or its namesake in another package.
func Classes(cp *classpath.Path, names ...string) map[string]Match {
	matches, files := map[string]Match{}, map[string]string{}
	for _, name := range names {
		if respelt, found := respell(cp, name); found {
			matches[name] = Match{Name: respelt, Misspelt: true}
		} else {
			files[name] = strings.ReplaceAll(name, ".", "/")
		}
	}
	for name, match := range search(cp, files, func(file string) (string, bool) { return strings.CutSuffix(file, classSuffix) }) {
		match.Name = strings.ReplaceAll(match.Name, "/", ".")
		matches[name] = match
	}
	return matches
}

// respell reads name as a class literal, a path, or a nested class written with dots.
func respell(cp *classpath.Path, name string) (string, bool) {
	name = strings.ReplaceAll(strings.TrimSuffix(strings.TrimSpace(name), classSuffix), "/", ".")
	for len(name) <= 4*maxLength {
		if _, found := cp.FindClass(name); found {
			return name, true
		}
		dot := strings.LastIndexByte(name, '.')
		if dot < 0 {
			break
		}
		name = name[:dot] + "$" + name[dot+1:]
	}
	return "", false
}

// Resources returns the nearest file that is no class for each of names that has one.
func Resources(cp *classpath.Path, names ...string) map[string]Match {
	files := map[string]string{}
	for _, name := range names {
		files[name] = name
	}
	return search(cp, files, func(file string) (string, bool) { return file, !strings.HasSuffix(file, classSuffix) })
}

// search passes over the class path once, however many names there are. wanted maps each name to
// its path, and stem says whether a file counts and by which path.
func search(cp *classpath.Path, wanted map[string]string, stem func(file string) (string, bool)) map[string]Match {
	if len(wanted) == 0 {
		return nil
	}
	byDir, byBase := map[string][]string{}, map[string][]string{}
	for name, file := range wanted {
		dir, base := path.Split(file)
		byDir[dir], byBase[base] = append(byDir[dir], name), append(byBase[base], name)
	}
	matches := map[string]Match{}
	for _, entry := range cp.Entries() {
		for file := range entry.Files("") {
			file, counts := stem(entry.Unversioned(file))
			if !counts {
				continue
			}
			dir, base := path.Split(file)
			for _, name := range byDir[dir] {
				if match := compareFiles(wanted[name][len(dir):], base); match.Name != "" {
					match.Name = file
					matches[name] = better(matches[name], match)
				}
			}
			for _, name := range byBase[base] {
				if wantedDir := strings.TrimSuffix(wanted[name], base); max(len(wantedDir), len(dir)) <= maxLength {
					edits := distance(wantedDir, dir)
					// A namesake beats a neighbour that is only similar.
					matches[name] = better(matches[name], Match{Name: file, Misspelt: edits < 2 && isSlip(wantedDir, dir, edits), distance: edits - maxLength})
				}
			}
		}
	}
	return matches
}

// compareFiles does not take two names for similar because they share a long extension.
func compareFiles(name, candidate string) Match {
	if extension := path.Ext(name); extension == path.Ext(candidate) {
		return compare(strings.TrimSuffix(name, extension), strings.TrimSuffix(candidate, extension))
	}
	return compare(name, candidate)
}
