package manifest

import (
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
	// artifacts and sources hold what the name stands for if it is a jar or an artifact.
	artifacts, sources map[string]bool
}

func newExplainer(m *aotv1.Manifest, name string) *explainer {
	x := &explainer{manifest: m, name: name, artifacts: map[string]bool{}, sources: map[string]bool{name: true}}
	x.typeName = dotted(strings.TrimSuffix(strings.TrimRight(metadata.TypeName(name), "*"), "."))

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
	return x.name == "" || x.artifacts[coordinates] || strings.Contains(x.name, ":") && strings.HasPrefix(coordinates+":", x.name+":")
}

// isType holds for the class asked about, by its full or simple name, for its arrays and nested
// classes, and for the classes below a package.
func (x *explainer) isType(class string) bool {
	class = dotted(class)
	element := strings.TrimRight(class, "[]")
	return class == x.typeName || strings.HasPrefix(element+".", x.typeName+".") ||
		!strings.Contains(x.typeName, ".") && strings.HasSuffix(element, "."+x.typeName)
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
		metadata.MatchesResource(hint, x.name)
}

// isAboutArgument also holds for the initialization of a package that the class is in.
func (x *explainer) isAboutArgument(word string) bool {
	return slices.ContainsFunc(metadata.Features(word), x.isType) ||
		slices.ContainsFunc(metadata.Initializations(word), func(initialization *aotv1.ClassInitialization) bool {
			return x.isType(initialization.GetName()) || strings.HasPrefix(x.name, initialization.GetName()+".")
		})
}
