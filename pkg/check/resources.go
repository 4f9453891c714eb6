package check

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const bundleExtension = ".properties"

// resourceUse is one of the user's hints, which may be for resources or a bundle.
type resourceUse struct {
	place *manifest.Place
	hint  *aotv1.Hint
}

func (f *missFinder) findResources(uses []resourceUse) {
	var (
		misses []miss
		paths  []string
		bundle []bool
	)
	for _, use := range uses {
		if m, file, missing := f.missingResource(use.hint); missing {
			m.place = use.place
			misses, paths, bundle = append(misses, m), append(paths, file), append(bundle, use.hint.GetBundle() != nil)
		}
	}
	matches := nearest.Resources(f.ClassPath, slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return file == "" })...)
	for i, m := range misses {
		m.nearest = matches[paths[i]]
		// In a file, the name may be that of a failed lookup, such as for another language.
		m.lost = m.nearest.Misspelt && m.place.GetKind() == aotv1.Origin_KIND_DECLARATION &&
			!f.registry().Allows(access.Access{Kind: access.Resource, Name: m.nearest.Name})
		if bundle[i] {
			m.nearest.Name = strings.ReplaceAll(strings.TrimSuffix(m.nearest.Name, bundleExtension), "/", ".")
		}
		f.misses = append(f.misses, m)
	}
}

// missingResource reports whether hint selects nothing, and the file that it names if it names one.
func (f *missFinder) missingResource(hint *aotv1.Hint) (_ miss, file string, missing bool) {
	_, subject := metadata.Describe(hint)
	if hint.GetBundle() != nil {
		stem := strings.ReplaceAll(subject, ".", "/")
		found := strings.Contains(subject, ":") || hint.GetBundle().GetClassNames() != nil || access.InPlatform(subject) ||
			f.anyFile(stem, func(file string) bool {
				return file[len(stem):] == bundleExtension || file[len(stem):] == ".class" || strings.HasPrefix(file[len(stem):], "_")
			})
		return miss{subject: subject, problem: "the bundle " + subject + " is not on the class path", texts: []string{quoted(subject)}}, stem + bundleExtension, !found
	}
	selector := metadata.ClassPathSelector(hint)
	if selector == nil {
		return miss{}, "", false
	}
	prefix, literal := selector.LiteralPrefix()
	if access.InPlatform(strings.ReplaceAll(prefix, "/", ".")) || f.selectsAny(selector, prefix, literal) {
		return miss{}, "", false
	}
	if !literal {
		return miss{subject: subject, problem: subject + " matches no resource on the class path", texts: []string{quoted(subject)}}, "", true
	}
	return miss{subject: prefix, problem: prefix + " is not a resource on the class path", texts: []string{prefix}}, prefix, true
}

// selectsAny also tries directories, which the builder includes as resources.
func (f *missFinder) selectsAny(selector *regexp.Regexp, prefix string, literal bool) bool {
	if _, found := f.ClassPath.Find(prefix); found && literal {
		return true
	}
	whole, lastDir := regexp.MustCompile("^(?:"+selector.String()+")$"), ""
	return f.anyFile(prefix, func(file string) bool {
		if dir, _ := path.Split(file); dir != lastDir {
			for lastDir = dir; dir != ""; dir, _ = path.Split(dir[:len(dir)-1]) {
				if whole.MatchString(dir) || whole.MatchString(dir[:len(dir)-1]) {
					return true
				}
			}
		}
		return whole.MatchString(file)
	})
}

func (p *program) anyFile(prefix string, test func(file string) bool) bool {
	return slices.ContainsFunc(p.ClassPath.Under(prefix), func(entry *classpath.Entry) bool {
		for file := range entry.Files(prefix) {
			if test(file) {
				return true
			}
		}
		return false
	})
}
