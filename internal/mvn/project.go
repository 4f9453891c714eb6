package mvn

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// Project is what Maven says of a build.
type Project struct {
	// Modules are in the order of the build.
	Modules []*Module
	// Profile is the one with native-maven-plugin that was activated, if any.
	Profile         string
	LocalRepository string
	// Servers are the IDs that the settings have credentials for, and Mirrors those of their mirrors.
	Servers, Mirrors []string
}

// Module is one POM of the build.
type Module struct {
	// POM is the file's absolute path.
	POM string
	// Model is the effective model.
	Model *Element
	// Imports are the dependencies of scope import, with their expressions, from the POM and its parents on disk.
	Imports []*Element
	// Tree is the module with the dependencies that Maven chose for it.
	Tree *Node
}

// Node is an artifact in a dependency tree.
type Node struct {
	GroupID, ArtifactID, Version, Type, Classifier, Scope, Optional string
	Children                                                        []*Node
}

// Coordinates returns the artifact's coordinates.
func (n *Node) Coordinates() maven.Coordinates {
	return coordinates(n.GroupID, n.ArtifactID, n.Version, n.Type, n.Classifier)
}

// Walk calls visit for each node below n, parents first. path leads from a child of n to the node.
func (n *Node) Walk(visit func(path []*Node, node *Node)) { n.walk(nil, visit) }

func (n *Node) walk(path []*Node, visit func([]*Node, *Node)) {
	for _, child := range n.Children {
		path := append(path, child)
		visit(path, child)
		child.walk(path, visit)
	}
}

// Project reads the build. It runs no phase, so it writes nothing into the project and needs no
// module to be installed.
func (s *Session) Project(ctx context.Context) (*Project, error) {
	sources, err := readSources(s.root)
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		s.outside.state(source.pom)
	}
	settings, err := s.settings(ctx)
	if err != nil {
		return nil, err
	}
	for _, property := range settings.All("profiles/*/properties/*") {
		s.outside.add(property.Name(), property.Text)
	}
	project := &Project{
		LocalRepository: settings.Value("localRepository"),
		Servers:         settings.Values("servers/*/id"),
		Mirrors:         slices.DeleteFunc(settings.Values("mirrors/*/id"), func(id string) bool { return id == "maven-default-http-blocker" }),
	}
	if !s.choosesProfiles() {
		project.Profile = nativeProfile(sources)
	}
	err = s.run(ctx, func(scratch string, maven func(string, ...string) error) error {
		args := append(describe(scratch), "-Dverbose=false")
		if slices.ContainsFunc(sources, source.enablesAgent) {
			// Else the plugin's extension stops every run of Maven on a machine without GraalVM.
			args = append(args, "-Dagent=false")
		}
		if project.Profile != "" {
			args = append(args, "-P"+project.Profile)
		}
		if err := maven(sources[0].path, args...); err != nil {
			return err
		}
		// Only now are the parents in the local repository.
		s.stateParents(sources, project.LocalRepository)
		return s.readModules(project, sources, scratch)
	})
	return project, err
}

func (s *Session) choosesProfiles() bool {
	return slices.ContainsFunc(s.args, func(arg string) bool {
		return strings.HasPrefix(arg, "-P") || strings.HasPrefix(arg, "--activate-profiles")
	})
}

func (s *Session) stateParents(sources []source, localRepository string) {
	stated := map[string]bool{}
	for _, source := range sources {
		if parent := CoordinatesOf(source.pom.Get("parent")).String(); !stated[parent] {
			stated[parent] = true
			for _, parent := range source.parents(localRepository) {
				s.outside.state(parent.pom)
			}
		}
	}
}

// describe returns the arguments that write the effective models and the dependency trees.
func describe(scratch string) []string {
	return []string{
		helpPlugin + "effective-pom", "-Doutput=" + filepath.Join(scratch, "effective.xml"),
		dependencyPlugin + "tree", "-DoutputType=json", "-DoutputFile=" + filepath.Join(scratch, perModule+".json"),
	}
}

// described reads what the arguments of describe wrote.
func described(scratch string) (modules []*Module, err error) {
	effective, err := readOutput(filepath.Join(scratch, "effective.xml"))
	if err != nil {
		return nil, err
	}
	models := []*Element{effective}
	if effective.Name() == "projects" {
		models = effective.Children
	}
	for _, model := range models {
		module := &Module{Model: model}
		tree, err := os.ReadFile(filepath.Join(scratch, model.Value("groupId")+"@"+model.Value("artifactId")+".json"))
		if err == nil {
			err = json.Unmarshal(tree, &module.Tree)
		}
		if err != nil {
			return nil, &diag.Error{
				ID: "maven-failed", Message: "Maven wrote no dependency tree for a module", Cause: err,
				Fix: "move the configuration of maven-dependency-plugin into the executions that need it",
			}
		}
		modules = append(modules, module)
	}
	return modules, nil
}

func (s *Session) readModules(project *Project, sources []source, scratch string) (err error) {
	if project.Modules, err = described(scratch); err != nil {
		return err
	}
	for _, module := range project.Modules {
		for _, property := range module.Model.All("properties/*") {
			if s.outside.values[property.Name()] != nil { // It may have been built from others.
				s.outside.add(property.Name(), property.Text)
			}
		}
	}
	masked := s.outside.masker()
	for _, module := range project.Modules {
		s.keepRepositories(module.Model)
		source, found := sourceOf(module.Model, sources)
		s.outside.mask(module.Model, masked)
		if !found {
			return &diag.Error{
				ID: "unknown-module", Message: "cannot find the POM of the module " + module.Model.Value("artifactId"),
				Fix: "write its path in <modules> without properties",
			}
		}
		module.POM = source.path
		module.Imports = source.imports()
	}
	return nil
}

func (s source) imports() (imports []*Element) {
	for _, pom := range append([]source{s}, s.parents("")...) {
		for _, dependency := range pom.pom.All("dependencyManagement/dependencies/*") {
			if dependency.Value("scope") == "import" {
				imports = append(imports, dependency)
			}
		}
	}
	return imports
}

func (s *Session) keepRepositories(model *Element) {
	for _, repository := range model.All("repositories/*") {
		if !slices.ContainsFunc(s.repositories, func(other repositoryXML) bool { return other.ID == repository.Value("id") }) {
			s.repositories = append(s.repositories, repositoryXML{ID: repository.Value("id"), URL: repository.Value("url")})
		}
	}
}

// sourceOf finds a model's POM, which Maven does not name. The build directory is beside it unless
// the project has moved that.
func sourceOf(model *Element, sources []source) (source, bool) {
	for _, matches := range []func(source) bool{
		func(s source) bool {
			return filepath.Dir(s.path) == filepath.Dir(model.Value("build/directory")) && isNamedAs(s, model)
		},
		func(s source) bool { return isNamedAs(s, model) },
	} {
		if i := slices.IndexFunc(sources, matches); i >= 0 {
			return sources[i], true
		}
	}
	return source{}, false
}

func isNamedAs(s source, model *Element) bool {
	same := func(written, effective string) bool { return written == effective || Expression.MatchString(written) }
	return same(s.pom.Value("artifactId"), model.Value("artifactId")) &&
		same(cmp.Or(s.pom.Value("groupId"), s.pom.Value("parent/groupId")), model.Value("groupId"))
}
