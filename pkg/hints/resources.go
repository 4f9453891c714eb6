package hints

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

var (
	// notResource matches code, and what only describes the jar to the JVM or to build tools.
	notResource = regexp.MustCompile(`\.class$|^META-INF/(native-image/|maven/|aot/|(?i:MANIFEST\.MF|INDEX\.LIST|[^/]+\.(SF|RSA|DSA|EC))$)`)
	// translation matches base_language[_Script][_COUNTRY].properties.
	translation = regexp.MustCompile(`^([\w/$-]+?)_[a-z]{2}(_[A-Z][a-z]{3})?(_[A-Z]{2}|_\d{3})?\.properties$`)
)

// OwnResources returns hints that include each resource of an entry, and the directories above it,
// which class path scanners list. Class files, META-INF/native-image, and the jar's manifest,
// signatures and Maven descriptor are left out.
//
// GraalVM can load any included properties file as a resource bundle. Those with translations
// beside them are also registered as bundles, as its exact mode demands.
func OwnResources(entry *classpath.Entry) []*aotv1.Hint {
	names, bundles := map[string]bool{}, map[string]bool{}
	for file := range entry.Files("") {
		name := entry.Unversioned(file)
		// Java cannot ask for a name that is not clean text.
		if notResource.MatchString(name) || !utf8.ValidString(name) || path.Clean("/"+name) != "/"+name {
			continue
		}
		if match := translation.FindStringSubmatch(name); match != nil && entry.Has(match[1]+".properties") {
			bundles[strings.ReplaceAll(match[1], "/", ".")] = true
		}
		for ; name != "." && !names[name]; name = path.Dir(name) {
			names[name] = true
		}
	}
	var hints []*aotv1.Hint
	for _, name := range slices.Sorted(maps.Keys(names)) {
		hints = append(hints, resourceHint(name))
	}
	for _, name := range slices.Sorted(maps.Keys(bundles)) {
		hints = append(hints, bundleHint(name))
	}
	return hints
}

// resourceHint prefers a glob, which the builder matches faster. A glob cannot escape every
// character, so other names become quoted patterns.
func resourceHint(name string) *aotv1.Hint {
	if !strings.ContainsAny(name, `*?[]{}\#`+"\r\n") {
		return globHint(name)
	}
	return patternHint(`ALL-UNNAMED:\Q` + strings.ReplaceAll(name, `\E`, `\E\\E\Q`) + `\E`)
}
