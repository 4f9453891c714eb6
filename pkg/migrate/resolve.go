package migrate

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// versions has the chosen version of each artifact, by its coordinates without one.
type versions map[maven.Coordinates]string

// resolve makes the installs resolve to the artifacts that the modules have under Maven.
//
// Maven takes the nearest request of an artifact, and rules_jvm_external the highest. A BOM also
// ignores the properties that a project overrides. So Maven resolves the planned list, and whatever
// could come out differently is pinned or excluded.
func (p *project) resolve(ctx context.Context, resolver resolver) error {
	wanted := p.chooseVersions()
	main := p.declaredArtifacts(wanted)
	p.installs = []*install{main}
	for _, m := range p.modules {
		m.addProcessorPath(&m.main)
		m.addProcessorPath(&m.test)
	}
	for pending := p.installs; len(pending) > 0; {
		var lists []mvn.List
		for _, in := range pending {
			lists = append(lists, in.list())
		}
		resolutions, err := resolver.Resolve(ctx, lists)
		if err != nil {
			return err
		}
		for i, in := range pending {
			in.resolution = resolutions[i]
		}
		grown := main.correct(wanted)
		for _, m := range p.modules {
			grown = m.addDeployments(main) || grown
		}
		if pending = nil; grown {
			pending = []*install{main}
		}
	}
	for _, c := range sorted(wanted) {
		if isFile(mvn.File(p.LocalRepository, c)) && !p.isDownloaded(c) {
			p.omissions.add("pom.xml", omittedDependency, c.String()+" was installed on this machine, and is in no repository", "deploy it, or build it as a module of this project")
		}
	}
	return nil
}

func sorted(wanted versions) (all []maven.Coordinates) {
	for c, version := range wanted {
		c.Version = version
		all = append(all, c)
	}
	slices.SortFunc(all, func(a, b maven.Coordinates) int { return strings.Compare(a.String(), b.String()) })
	return all
}

// isDownloaded reports whether the local repository has a file from a remote one.
func (p *project) isDownloaded(c maven.Coordinates) bool {
	file := mvn.File(p.LocalRepository, c)
	origins, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "_remote.repositories"))
	isInstalled := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(filepath.Base(file)) + `>=\s*$`).Match(origins)
	return isFile(file) && !isInstalled
}

// chooseVersions gives each artifact one version: the highest that an executable has, else the highest.
func (p *project) chooseVersions() versions {
	wanted, shipped := versions{}, versions{}
	raise := func(m *module, chosen versions, artifacts []maven.Coordinates) {
		for _, c := range artifacts {
			if version, known := chosen[withoutVersion(c)]; m.isExternal(c) && (!known || maven.CompareVersions(c.Version, version) > 0) {
				chosen[withoutVersion(c)] = c.Version
			}
		}
	}
	for _, m := range p.modules {
		raise(m, wanted, append(m.classPath.all(), m.testRunner()...))
		if m.isImage() {
			raise(m, shipped, m.classPath.shipped())
		}
	}
	maps.Copy(wanted, shipped)
	for _, m := range p.modules {
		var changes []string
		for _, c := range m.classPath.all() {
			if version := wanted[withoutVersion(c)]; m.isExternal(c) && version != c.Version {
				changes = append(changes, fmt.Sprintf("%s %s in place of %s", c.Module(), version, c.Version))
			}
		}
		if slices.Sort(changes); len(changes) > 0 {
			m.omit(differentClasses, "all modules share one version of an artifact, so this one gets "+enumerate(slices.Compact(changes)),
				"if it cannot work with that, give it a maven.install of its own")
		}
	}
	return wanted
}

func enumerate(items []string) string {
	const most = 8
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func modulesOf(wanted versions) map[string]bool {
	modules := map[string]bool{}
	for c := range wanted {
		modules[c.Module()] = true
	}
	return modules
}

// declaredArtifacts returns the install of what the POMs name themselves.
func (p *project) declaredArtifacts(wanted versions) *install {
	in := &install{name: mainRepository}
	used := modulesOf(wanted)
	// What no module has goes from the whole repository. Unlike Maven, rules_jvm_external would bring it
	// in if any path to it lacked the exclusion.
	narrow := func(dependency *mvn.Element) []string {
		return slices.DeleteFunc(exclusionsOf(dependency), func(exclusion string) bool {
			isGlobal := !used[exclusion] && !strings.Contains(exclusion, "*")
			if isGlobal && !slices.Contains(in.excluded, exclusion) {
				in.excluded = append(in.excluded, exclusion)
			}
			return isGlobal
		})
	}
	declare := func(c maven.Coordinates, exclusions []string) {
		if i := in.find(c); i >= 0 { // No module may lose what it has.
			in.artifacts[i].Exclusions = slices.DeleteFunc(in.artifacts[i].Exclusions, func(e string) bool { return !slices.Contains(exclusions, e) })
			return
		}
		c.Version = wanted[withoutVersion(c)]
		in.artifacts = append(in.artifacts, mvn.Dependency{Coordinates: c, Exclusions: exclusions})
	}
	for _, m := range p.modules {
		in.addBOMs(m.boms())
		for _, dependency := range m.Model.All("dependencies/*") {
			exclusions := narrow(dependency)
			if c := mvn.CoordinatesOf(dependency); wanted[withoutVersion(c)] != "" && m.isExternal(c) {
				declare(c, exclusions)
			}
		}
		for _, managed := range m.Model.All("dependencyManagement/dependencies/*") {
			if used[mvn.CoordinatesOf(managed).Module()] {
				narrow(managed)
			}
		}
		for _, c := range m.testRunner() {
			declare(c, nil)
			in.added = append(in.added, withoutVersion(c))
		}
	}
	return in
}

// correct excludes what the resolution has beyond wanted, and pins what it lacks or has in any other
// version. It reports whether it pinned something, which may bring in more.
func (in *install) correct(wanted versions) (pinned bool) {
	used := modulesOf(wanted)
	settled, disputed := map[maven.Coordinates]bool{}, map[maven.Coordinates]bool{}
	in.resolution.Tree.Walk(func(path []*mvn.Node, node *mvn.Node) {
		c := node.Coordinates()
		isAdded := slices.Contains(in.added, withoutVersion(path[0].Coordinates()))
		isExtra := func(n *mvn.Node) bool { return !isAdded && n.Type != "pom" && !used[n.Coordinates().Module()] }
		switch {
		case slices.ContainsFunc(path[:len(path)-1], isExtra):
		case isExtra(node) && !slices.Contains(in.excluded, c.Module()):
			in.excluded = append(in.excluded, c.Module())
		case wanted[withoutVersion(c)] == c.Version:
			settled[c] = true
		default:
			disputed[withoutVersion(c)] = true
		}
	})
	for _, c := range sorted(wanted) {
		if in.find(c) < 0 && (!settled[c] || disputed[withoutVersion(c)]) {
			in.artifacts, pinned = append(in.artifacts, mvn.Dependency{Coordinates: c}), true
		}
	}
	return pinned
}

// listExtraJars tells what the executable gets beyond Maven's class path. An artifact has one list of
// dependencies for all modules, and a module one for all its users, whatever each of them excludes.
func (m *module) listExtraJars() {
	main := m.project.installs[0]
	edges := map[string][]string{}
	main.resolution.Tree.Walk(func(_ []*mvn.Node, node *mvn.Node) {
		for _, child := range node.Children {
			edges[node.Coordinates().Module()] = append(edges[node.Coordinates().Module()], child.Coordinates().Module())
		}
	})
	for _, sibling := range m.project.modules {
		name := sibling.Tree.Coordinates().Module()
		for _, c := range slices.Concat(sibling.classPath.compile, sibling.classPath.runtime) {
			edges[name] = append(edges[name], c.Module())
		}
	}
	var pending, extras []string
	seen := map[string]bool{}
	for _, c := range m.classPath.shipped() {
		pending, seen[c.Module()] = append(pending, c.Module()), true
	}
	for ; len(pending) > 0; pending = pending[1:] {
		for _, next := range edges[pending[0]] {
			if !seen[next] && !slices.Contains(main.excluded, next) {
				pending, extras, seen[next] = append(pending, next), append(extras, next), true
			}
		}
	}
	if slices.Sort(extras); len(extras) > 0 {
		m.omit(differentClasses, "the executable also gets "+enumerate(extras)+", which Maven keeps from it but not from the whole project",
			"if that does harm, exclude it in MODULE.bazel from what brings it, or drop it from the other module's deps")
	}
}
