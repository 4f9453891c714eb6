package access

import (
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// indexResourceOption takes an option that includes resources for the hints that it stands for.
func (r *Registry) indexResourceOption(word string) {
	switch option, value, _ := strings.Cut(word, "="); option {
	case "-H:IncludeResources":
		r.index(&aotv1.Hint{Kind: &aotv1.Hint_Pattern{Pattern: &aotv1.Pattern{Regex: value}}})
	case "-H:IncludeResourceBundles":
		for name := range strings.SplitSeq(value, ",") {
			r.index(Access{Kind: Bundle, Name: name}.Hint())
		}
	}
}

// opensDirectory asks for little: that any file in it is there.
func (j *judge) opensDirectory(name string) bool {
	empty := true
	for _, entry := range j.classes.path.Under(name) {
		for file := range entry.Files(name) {
			if empty = false; j.opens(file) {
				return true
			}
		}
	}
	return empty
}

func (j *judge) opens(name string) bool {
	if strings.HasSuffix(name, "/") {
		return j.opensDirectory(name)
	}
	name = path.Clean(name)
	if _, found := j.classes.path.Find(name); !found {
		return true
	}
	if service, isService := strings.CutPrefix(name, classpath.ServicesDirectory); isService && j.classes.exists(service) {
		return true
	}
	matching := j.matching()(name)
	if slices.ContainsFunc(matching, func(hint *aotv1.Hint) bool { return hint.GetPattern().GetExclude() }) {
		return false
	}
	return j.any(matching, atRunTime, always) || j.isInBundle(name)
}

// isInBundle reports whether a file comes with a registered bundle.
func (j *judge) isInBundle(resource string) bool {
	file, isProperties := strings.CutSuffix(resource, ".properties")
	for cut := len(file); isProperties && cut > 0; cut = strings.LastIndexByte(file[:cut], '_') {
		if j.hasBundle(file[:cut], strings.TrimPrefix(file[cut:], "_"), "") {
			return true
		}
	}
	return false
}

func bundleKey(name string) string { return strings.ReplaceAll(name, "/", ".") }

func (j *judge) hasBundle(name, locale, class string) bool {
	return j.any(j.bundles[bundleKey(name)], atRunTime, func(hint *aotv1.Hint) bool {
		bundle := hint.GetBundle()
		if bundle.GetLocales() == nil && bundle.GetClassNames() == nil {
			return j.parts.hasTranslation(locale)
		}
		return slices.Contains(bundle.GetClassNames().GetNames(), class) || fallBackOn(bundle.GetLocales().GetTags(), locale)
	})
}

// loadsBundle also holds without a hint for the bundle, if its file or class can be had by itself.
func (j *judge) loadsBundle(a Access) bool {
	if a.Class == "" {
		return j.opens(a.bundleResource())
	}
	return j.hasBundle(a.Name, a.Locale, a.Class) ||
		j.findsClass(a.Class) && j.allowsMember(Access{Kind: Constructor, Class: a.Class, Use: true})
}
