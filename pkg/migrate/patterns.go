package migrate

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	stars     = regexp.MustCompile(`\*{2,}`)
	antSyntax = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`)
)

// pattern is one of Ant's, as Maven's plugins take them.
type pattern struct {
	// glob is the same for Bazel. It is empty if Bazel has no words for it.
	glob    string
	matcher *regexp.Regexp
}

type patterns []pattern

func newPatterns(texts ...string) (all patterns) {
	for _, text := range texts {
		segments := strings.Split(strings.TrimPrefix(strings.ReplaceAll(text, `\`, "/"), "/"), "/")
		for i, segment := range segments {
			if segment == "" {
				segments[i] = "**"
			} else if segment != "**" {
				segments[i] = stars.ReplaceAllString(segment, "*")
			}
		}
		text = strings.Join(segments, "/")
		p := pattern{matcher: regexp.MustCompile("^" + antSyntax.Replace(regexp.QuoteMeta(text)) + "$")}
		if !strings.Contains(text, "?") {
			p.glob = text
		}
		all = append(all, p)
	}
	return all
}

func (ps patterns) match(file string) bool {
	return slices.ContainsFunc(ps, func(p pattern) bool { return p.matcher.MatchString(file) })
}

// globs returns the patterns below dir. Bazel refuses one that matches nothing, so those are left out.
func (ps patterns) globs(dir string, files []string) (globs []string) {
	for _, p := range ps {
		for _, file := range files {
			if !p.matcher.MatchString(file) {
				continue
			} else if p.glob == "" {
				globs = append(globs, join(dir, file))
				continue
			}
			globs = append(globs, join(dir, p.glob))
			break
		}
	}
	return globs
}

// join joins slash-separated paths, of which either may be empty.
func join(dir, name string) string { return strings.Trim(dir+"/"+name, "/") }

// filesIn returns the files below a directory of the module, from that directory, in order.
func (m *module) filesIn(dir string) (files []string) {
	// With the separator, a link to a directory is followed.
	top := filepath.Join(m.dir, dir) + string(filepath.Separator)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil: // Maven too passes over a directory that is absent.
		case entry.IsDir() && (entry.Name() == ".git" || path == m.Model.Value("build/directory")):
			return fs.SkipDir
		case isFile(path):
			name, _ := within(top, path)
			files = append(files, name)
		}
		return nil
	})
	return files
}
