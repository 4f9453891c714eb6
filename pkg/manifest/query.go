package manifest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// explainer decides what in a manifest a name asks about. The empty name asks about everything.
type explainer struct {
	manifest *aotv1.Manifest
	origins  []Origin
	name     string
	// typeName is name as a class or package, with dots for nesting too.
	typeName string
	// lacksPackage holds for "Order" and "Order.Line", and surelyClass for "shop.Order".
	lacksPackage, surelyClass bool
	// artifacts and sources hold what the name stands for if it is a jar or an artifact.
	artifacts, sources map[string]bool
	// exact leaves out arrays, nested classes and what is in a package.
	exact bool
}

var (
	startsAsClass = regexp.MustCompile(`^\p{Lu}`)
	endsAsClass   = regexp.MustCompile(`^[^/]+\.\p{Lu}[^./]*\p{Ll}[^./]*$`)
)

func newExplainer(m *aotv1.Manifest, name string) *explainer {
	x := &explainer{manifest: m, name: name, artifacts: map[string]bool{}, sources: map[string]bool{name: true}}
	x.typeName = dotted(strings.TrimSuffix(strings.TrimRight(metadata.TypeName(strings.ReplaceAll(name, "/", ".")), "*"), "."))
	x.lacksPackage = !strings.Contains(x.typeName, ".") || startsAsClass.MatchString(x.typeName)
	x.surelyClass = endsAsClass.MatchString(name)

	coordinates := map[string]string{}
	for _, entry := range m.GetClassPath() {
		coordinates[entry.GetName()] = entry.GetCoordinates()
		if entry.GetName() == name || x.isArtifact(entry.GetCoordinates()) {
			x.sources[entry.GetName()], x.artifacts[entry.GetCoordinates()] = true, entry.GetCoordinates() != ""
		}
	}
	for _, match := range m.GetRepositoryMatches() {
		if match.GetDirectory() != "" && x.isArtifact(match.GetArtifact()) {
			x.sources[match.GetDirectory()] = true
		}
	}
	for _, fix := range m.GetFixes() {
		if x.isArtifact(fix.GetArtifact()) {
			x.sources[fix.GetId()] = true
		}
	}
	for _, o := range m.GetOrigins() {
		told := Origin{Kind: enumWord(o.GetKind().String()), Source: o.GetSource(), Entry: o.GetEntry()}
		if o.GetKind() == aotv1.Origin_KIND_CLASS_PATH {
			told.Coordinates = coordinates[o.GetSource()]
		}
		x.origins = append(x.origins, told)
	}
	return x
}

func dotted(name string) string { return strings.ReplaceAll(name, "$", ".") }

func (x *explainer) isSource(source string) bool { return x.name == "" || x.sources[source] }

func (x *explainer) fromSource(origins ...uint32) bool {
	return x.name == "" || slices.ContainsFunc(origins, func(index uint32) bool { return x.sources[x.origins[index].Source] })
}

func (x *explainer) isArtifact(coordinates string) bool {
	_, withoutGroup, _ := strings.Cut(coordinates, ":")
	return x.name == "" || x.artifacts[coordinates] || strings.HasPrefix(withoutGroup+":", x.name+":") ||
		strings.Contains(x.name, ":") && strings.HasPrefix(coordinates+":", x.name+":")
}

// isClass holds for the class asked about, with or without its package.
func (x *explainer) isClass(class string) bool {
	return dotted(class) == x.typeName || x.lacksPackage && strings.HasSuffix(dotted(class), "."+x.typeName)
}

// isWithin holds if what is asked about is in that package.
func (x *explainer) isWithin(pkg string) bool {
	return strings.HasPrefix(x.typeName, pkg+".") && !strings.Contains(x.name, "/")
}

// isType holds for the class asked about, for its arrays and nested classes, and for the classes
// below a package.
func (x *explainer) isType(class string) bool {
	element := strings.TrimRight(class, "[]")
	return x.isClass(class) || !x.exact && (x.isClass(element) || strings.HasPrefix(dotted(element), x.typeName+"."))
}

// bundleFile is what follows a bundle's name in that of its file.
var bundleFile = regexp.MustCompile(`^(_[a-z]{2,3}(_\w+)?)?\.properties$`)

// selects holds for a glob, pattern or bundle that covers the resource asked about.
func (x *explainer) selects(hint *aotv1.Hint) bool {
	if bundle := hint.GetBundle(); bundle != nil {
		ending, found := strings.CutPrefix(strings.TrimPrefix(x.name, "/"), strings.ReplaceAll(bundle.GetName(), ".", "/"))
		return found && bundleFile.MatchString(ending)
	}
	if glob := hint.GetGlob().GetGlob(); glob != "" && !strings.ContainsAny(glob, `*\`) { // Most are, and need no expression.
		return strings.Trim(glob, "/") == strings.Trim(x.name, "/")
	}
	// A pattern such as ".*" must not pass for a hint for a class.
	return (hint.GetGlob() != nil || hint.GetPattern() != nil) && !x.surelyClass && metadata.MatchesResource(hint, x.name)
}

func (x *explainer) isAbout(hint *aotv1.Hint) bool {
	if _, subject := metadata.Describe(hint); subject == x.name {
		return true
	}
	typ := metadata.Access(hint).GetType()
	if typ == nil {
		typ = hint.GetSerialization().GetType()
	}
	names := slices.Concat(
		[]string{typ.GetName(), typ.GetLambda().GetDeclaringClass(), hint.GetBundle().GetName(), hint.GetPredefinedClass().GetNameInfo()},
		typ.GetProxy().GetNames(), hint.GetProxy().GetNames(), hint.GetBundle().GetClassNames().GetNames())
	return slices.ContainsFunc(names, func(name string) bool { return name != "" && x.isType(name) }) ||
		x.selects(hint)
}

// isAboutArgument also holds for the initialization of a package that the class is in.
func (x *explainer) isAboutArgument(word string) bool {
	return slices.ContainsFunc(metadata.Features(word), x.isType) ||
		slices.ContainsFunc(metadata.Initializations(word), func(initialization *aotv1.ClassInitialization) bool {
			return x.isType(initialization.GetName()) || x.isWithin(initialization.GetName())
		})
}
