package migrate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

const mainRepository = "maven"

// install is a maven.install, with what Maven resolves it to.
type install struct {
	name      string
	boms      []maven.Coordinates
	artifacts []mvn.Dependency
	// excluded are left out of the whole repository.
	excluded []string
	// added are the artifacts that only Bazel needs, with whatever they bring.
	added      []maven.Coordinates
	resolution mvn.Resolution
}

// find returns the index of the artifact in any version, or -1.
func (in *install) find(c maven.Coordinates) int {
	return slices.IndexFunc(in.artifacts, func(d mvn.Dependency) bool { return withoutVersion(d.Coordinates) == withoutVersion(c) })
}

func (in *install) list() mvn.List {
	list := mvn.List{BOMs: in.boms}
	for _, artifact := range in.artifacts {
		artifact.Exclusions = slices.Concat(artifact.Exclusions, in.excluded)
		list.Dependencies = append(list.Dependencies, artifact)
	}
	return list
}

// calls returns the tags for MODULE.bazel. shared are the attributes that all installs have.
func (in *install) calls(shared starlark.Attrs) []starlark.Call {
	name := in.name
	if name == mainRepository {
		name = ""
	}
	var boms, artifacts []string
	for _, bom := range in.boms {
		boms = append(boms, bom.String())
	}
	var singles []starlark.Call
	byName := func(a, b mvn.Dependency) int {
		return strings.Compare(withoutVersion(a.Coordinates).String(), withoutVersion(b.Coordinates).String())
	}
	for _, artifact := range slices.SortedFunc(slices.Values(in.artifacts), byName) {
		c := artifact.Coordinates
		if c.Classifier == "" && c.Packaging == "" && slices.Contains(in.resolution.Managed, c) {
			c.Version = ""
		}
		if len(artifact.Exclusions) == 0 && c.Classifier == "" && c.Packaging == "" {
			artifacts = append(artifacts, c.String())
			continue
		}
		singles = append(singles, starlark.Call{Function: "maven.artifact", Attrs: starlark.Attrs{
			"name": name, "group": c.Group, "artifact": c.Artifact, "version": c.Version,
			"classifier": c.Classifier, "packaging": c.Packaging, "exclusions": artifact.Exclusions,
		}})
	}
	attrs := starlark.Attrs{"name": name, "artifacts": artifacts, "boms": boms, "excluded_artifacts": slices.Sorted(slices.Values(in.excluded))}
	maps.Copy(attrs, shared)
	return append([]starlark.Call{{Function: "maven.install", Attrs: attrs}}, singles...)
}

// boms returns what gives the module its versions: its parent from a repository, and its imports.
func (m *module) boms() (boms []maven.Coordinates) {
	top := m
	for top.project.sibling(mvn.CoordinatesOf(top.Model.Get("parent"))) != nil {
		top = top.project.sibling(mvn.CoordinatesOf(top.Model.Get("parent")))
	}
	parent := mvn.CoordinatesOf(top.Model.Get("parent"))
	if parent.Module() == "org.springframework.boot:spring-boot-starter-parent" {
		parent.Artifact = "spring-boot-dependencies"
	}
	candidates := []maven.Coordinates{parent}
	for _, imported := range m.Imports {
		c := mvn.CoordinatesOf(imported)
		candidates = append(candidates, maven.Coordinates{Group: m.expand(c.Group), Artifact: m.expand(c.Artifact), Version: m.expand(c.Version)})
	}
	for _, c := range candidates {
		// One that Maven did not download is none that Bazel could. Pins then give its versions.
		pom := c
		pom.Packaging = "pom"
		if !c.IsZero() && m.project.byName[c.Module()] == nil && m.Model.Get("dependencyManagement") != nil && m.project.isDownloaded(pom) {
			boms = append(boms, c)
		}
	}
	return boms
}

func (in *install) addBOMs(boms []maven.Coordinates) {
	for _, bom := range boms {
		i := slices.IndexFunc(in.boms, func(other maven.Coordinates) bool { return other.Module() == bom.Module() })
		if i < 0 {
			in.boms = append(in.boms, bom)
		} else if maven.CompareVersions(bom.Version, in.boms[i].Version) > 0 {
			in.boms[i] = bom
		}
	}
}

func exclusionsOf(dependency *mvn.Element) (exclusions []string) {
	for _, exclusion := range dependency.All("exclusions/*") {
		text := cmp.Or(exclusion.Value("groupId"), "*") + ":" + cmp.Or(exclusion.Value("artifactId"), "*")
		if !mvn.Expression.MatchString(text) && !slices.Contains(exclusions, text) {
			exclusions = append(exclusions, text)
		}
	}
	return exclusions
}
