package nearest

import (
	"path"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

const (
	classSuffix = ".class"
	// maxGuesses is how many wrong names in one directory get more than their slips corrected.
	// Slips are much cheaper to rule out.
	maxGuesses = 16
)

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
	// part is the half of the path that the map's key is not.
	type half struct{ name, part string }
	byDir, byBase := map[string][]half{}, map[string][]half{}
	for name, file := range wanted {
		dir, base := path.Split(file)
		byDir[dir], byBase[base] = append(byDir[dir], half{name, base}), append(byBase[base], half{name, dir})
	}
	matches := map[string]Match{}
	for _, entry := range cp.Entries() {
		for file := range entry.Files("") {
			file, counts := stem(entry.Unversioned(file))
			if !counts {
				continue
			}
			dir, base := path.Split(file)
			neighbours, limit := byDir[dir], maxLength
			if len(neighbours) > maxGuesses {
				limit = maxSlip
			}
			for _, neighbour := range neighbours {
				if name, match := neighbour.name, compareFiles(neighbour.part, base, limit); match.Name != "" {
					match.Name = file
					matches[name] = better(matches[name], match)
				}
			}
			for _, namesake := range byBase[base] {
				edits := distance(namesake.part, dir, maxLength)
				// A namesake beats a neighbour that is only similar.
				match := Match{Name: file, Misspelt: edits < maxSlip && isSlip(namesake.part, dir, edits), distance: edits - maxLength}
				matches[namesake.name] = better(matches[namesake.name], match)
			}
		}
	}
	return matches
}

// compareFiles does not take two names for similar because they share a long extension.
func compareFiles(name, candidate string, limit int) Match {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && strings.HasSuffix(candidate, name[dot:]) {
		name, candidate = name[:dot], strings.TrimSuffix(candidate, name[dot:])
	}
	return compare(name, candidate, limit)
}
