package migrate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// project is a Maven build on its way to Bazel.
type project struct {
	*mvn.Project
	root string
	// modules are those with code, and byName has all by group:artifact.
	modules []*module
	byName  map[string]*module
	// packages are by their directory, which is "" for the root.
	packages map[string]*buildFile
	// installs are the Maven repositories. The first has the modules' dependencies.
	installs []*install
	// plugins are the names of the root package's java_plugin targets, by their attributes.
	plugins map[string]string
	// processors are the annotation processors in each jar that has been read.
	processors  map[string][]string
	javaRelease int
	images      []string
	hasTests    bool
	omissions   omissions
}

// module is a Maven module, which becomes a Bazel package.
type module struct {
	*mvn.Module
	project *project
	dir     string
	build   *buildFile
	// name is the artifact's. The others are the names of targets.
	name, library, dependencies, testLibrary, image string
	mainClass                                       string
	// isUsed tells whether another module's main code depends on it, and sharesTests whether one depends on its tests.
	isUsed, sharesTests bool
	main, test          sourceSet
	classPath           classPath
	// deployments are the artifacts that Quarkus needs at build time.
	deployments []maven.Coordinates
	// imported are the targets of the dependencies of scope system.
	imported map[maven.Coordinates]string
}

// buildFile is a Bazel package.
type buildFile struct {
	dir   string
	calls []starlark.Call
	names map[string]bool
}

func newProject(root string, described *mvn.Project) (*project, error) {
	p := &project{
		Project: described, root: root, images: []string{}, byName: map[string]*module{},
		packages: map[string]*buildFile{}, plugins: map[string]string{}, processors: map[string][]string{},
	}
	p.buildFile("") // Bazel's tools expect one at the root.
	for _, described := range described.Modules {
		m := &module{Module: described, project: p, dir: filepath.Dir(described.POM), name: targetName(described.Model.Value("artifactId"))}
		p.byName[m.Tree.Coordinates().Module()] = m
		if m.Model.Value("packaging") == "pom" {
			continue
		}
		dir, inside := within(root, m.dir)
		if !inside {
			return nil, &diag.Error{
				ID: "module-outside", Position: diag.Position{Source: m.POM},
				Message: "the module lies outside the project's directory, where Bazel cannot see it",
				Fix:     "put a pom.xml that lists the modules into a directory above them all, and run aot init there",
			}
		}
		m.build = p.buildFile(dir)
		p.modules = append(p.modules, m)
	}
	if len(p.modules) == 0 {
		return nil, &diag.Error{ID: "no-modules", Position: diag.Position{Source: filepath.Join(root, "pom.xml")}, Message: "no module of the project has code", Fix: "activate the profile that lists them, as in: aot init -- -Pall"}
	}
	for _, m := range p.modules {
		m.findSources()
		m.sortDependencies()
	}
	for _, m := range p.modules {
		m.findMainClass()
		m.nameTargets()
	}
	return p, nil
}

func (m *module) nameTargets() {
	if m.isImage() {
		m.image = m.build.reserve(m.imageName())
	}
	if m.build.names[m.name] {
		m.library = m.build.reserve(m.name + "_lib")
	} else {
		m.library = m.build.reserve(m.name)
	}
	m.testLibrary = m.build.reserve(m.name + "_test_lib")
}

func (p *project) buildFile(dir string) *buildFile {
	if p.packages[dir] == nil {
		p.packages[dir] = &buildFile{dir: dir, names: map[string]bool{}}
	}
	return p.packages[dir]
}

// holdsPath reports whether text names a place in the project or in Maven's local repository.
func (p *project) holdsPath(text string) bool {
	return slices.ContainsFunc([]string{p.root, p.LocalRepository}, func(dir string) bool {
		return dir != "" && regexp.MustCompile(`(^|[^\w.-])`+regexp.QuoteMeta(dir)+`($|[^\w.-])`).MatchString(text)
	})
}

// reserve returns name, with a number if the package has that name already.
func (b *buildFile) reserve(name string) string {
	unique := name
	for i := 2; b.names[unique]; i++ {
		unique = fmt.Sprintf("%s_%d", name, i)
	}
	b.names[unique] = true
	return unique
}

func (b *buildFile) add(function string, attrs starlark.Attrs) {
	b.calls = append(b.calls, starlark.Call{Function: function, Attrs: attrs})
}

// label returns the shortest label of a target of b, as the package from names it.
func (b *buildFile) label(name string, from *buildFile) string {
	switch {
	case b == from:
		return ":" + name
	case b.dir != "" && filepath.Base(b.dir) == name:
		return "//" + b.dir
	}
	return "//" + b.dir + ":" + name
}

var (
	notInName      = regexp.MustCompile(`[^\w.+-]+`)
	wholeWorkspace = []string{"//:__subpackages__"}
)

func targetName(text string) string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(text, "_"), "_.-"), "app")
}

// within returns path from dir with slashes, "" for dir itself, and whether it is inside.
func within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(dir, path)
	if relative == "." {
		return "", true
	}
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// local returns a path of the POM from the module's directory. It is false for one that the module's
// package cannot name, or that Maven's build makes.
func (m *module) local(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.dir, strings.ReplaceAll(path, `\`, "/"))
	}
	_, isBuilt := within(m.Model.Value("build/directory"), path)
	relative, inside := within(m.dir, path)
	return relative, inside && !isBuilt && !mvn.Expression.MatchString(relative)
}

// plugin returns a plugin of the build. One that is only managed counts, since its goals can be run by name.
func (m *module) plugin(artifact string) *mvn.Element {
	for _, plugin := range append(m.Model.All("build/plugins/*"), m.Model.All("build/pluginManagement/plugins/*")...) {
		if plugin.Value("artifactId") == artifact {
			return plugin
		}
	}
	return nil
}

func (m *module) uses(plugin string) bool {
	return slices.Contains(m.Model.Values("build/plugins/*/artifactId"), plugin)
}

// executions returns those of a plugin that run one of the goals.
func (m *module) executions(plugin string, goals ...string) []*mvn.Element {
	return slices.DeleteFunc(m.plugin(plugin).All("executions/*"), func(execution *mvn.Element) bool {
		return execution.Value("phase") == "none" || !slices.ContainsFunc(execution.Values("goals/*"), func(goal string) bool { return slices.Contains(goals, goal) })
	})
}

// config returns the configuration that a plugin has for one of the goals. Maven has merged the
// plugin's own into that of each execution.
func (m *module) config(plugin string, goals ...string) *mvn.Element {
	for _, execution := range m.executions(plugin, goals...) {
		if config := execution.Get("configuration"); config != nil {
			return config
		}
	}
	return m.plugin(plugin).Get("configuration")
}

func (m *module) property(name string) string { return m.Model.Value("properties/" + name) }

// lookUp returns the value that Maven gives an expression's name, if the POMs decide it.
func (m *module) lookUp(name string) (string, bool) {
	if element := m.Model.Get("properties/" + name); element != nil {
		return element.Text, true
	}
	path := strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(name, "project."), "pom."), ".", "/")
	if element := m.Model.Get(path); element != nil && len(element.Children) == 0 && !strings.Contains(path, "*") {
		return element.Text, true
	}
	return "", false
}

func (m *module) expand(text string) string {
	return mvn.Expression.ReplaceAllStringFunc(text, func(expression string) string {
		if value, known := m.lookUp(expression[2 : len(expression)-1]); known {
			return value
		}
		return expression
	})
}
