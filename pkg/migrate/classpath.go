package migrate

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

const (
	bootPlugin   = "spring-boot-maven-plugin"
	nativePlugin = "native-maven-plugin"
)

// classPath has each of a module's dependencies, also the indirect ones, in one list. Maven lets code
// use all that its dependencies bring, and Bazel only what a target names.
type classPath struct {
	compile, runtime, test []maven.Coordinates
	// provided is for the compiler and the tests, and reaches no other module.
	provided []maven.Coordinates
	// optional goes into the module's own executable. What the compiler sees of it is in provided too.
	optional []maven.Coordinates
}

// developmentOnly is of no use in an executable, whatever its scope.
var developmentOnly = []string{
	"org.projectlombok:lombok",
	lombokBinding,
	"org.mapstruct:mapstruct-processor",
	"org.springframework.boot:spring-boot-autoconfigure-processor",
	"org.springframework.boot:spring-boot-configuration-processor",
	"org.springframework.boot:spring-boot-devtools",
	"org.springframework.boot:spring-boot-docker-compose",
}

func (c classPath) all() []maven.Coordinates {
	return slices.Concat(c.compile, c.runtime, c.provided, c.optional, c.test)
}

func (c classPath) shipped() []maven.Coordinates {
	return slices.Concat(c.compile, c.runtime, c.optional)
}

func (m *module) sortDependencies() {
	var left []string
	for _, excluded := range append(m.config(bootPlugin, "repackage").All("excludes/*"), m.nativeConfig().All("exclusions/*")...) {
		left = append(left, mvn.CoordinatesOf(excluded).Module())
	}
	m.imported = map[maven.Coordinates]string{}
	m.Tree.Walk(func(path []*mvn.Node, node *mvn.Node) {
		c := node.Coordinates()
		if !m.admit(node) {
			return
		}
		isOptional := slices.ContainsFunc(path, func(n *mvn.Node) bool { return n.Optional == "true" })
		isShipped := !slices.Contains(left, c.Module()) &&
			!slices.ContainsFunc(path, func(n *mvn.Node) bool { return slices.Contains(developmentOnly, n.Coordinates().Module()) })
		cp := &m.classPath
		switch scope := node.Scope; {
		case scope == "test" || scope == "runtime" && !isShipped:
			cp.test = append(cp.test, c)
		case scope == "provided" || scope == "system" || !isShipped:
			cp.provided = append(cp.provided, c)
		case isOptional && scope == "runtime":
			cp.optional = append(cp.optional, c)
		case isOptional:
			cp.optional, cp.provided = append(cp.optional, c), append(cp.provided, c)
		case scope == "runtime":
			cp.runtime = append(cp.runtime, c)
		default:
			cp.compile = append(cp.compile, c)
		}
	})
	m.provideGraalVM()
}

// provideGraalVM adds GraalVM's API for code that finds it in the JDK that runs Maven. Bazel compiles
// with another JDK.
func (m *module) provideGraalVM() {
	const group, version = "org.graalvm.sdk", "25.0.2"
	usesIt := func(f sourceFile) bool { return bytes.Contains(m.read(f), []byte("import org.graalvm.nativeimage.")) }
	if !slices.ContainsFunc(m.classPath.all(), func(c maven.Coordinates) bool { return c.Group == group }) && slices.ContainsFunc(m.main.files, usesIt) {
		for _, artifact := range []string{"nativeimage", "word"} {
			m.classPath.provided = append(m.classPath.provided, maven.Coordinates{Group: group, Artifact: artifact, Version: version})
		}
	}
}

// admit reports whether a dependency has a target that is a jar.
func (m *module) admit(node *mvn.Node) bool {
	c := node.Coordinates()
	sibling := m.project.sibling(c)
	switch {
	case c.Packaging == "pom": // What it brings is in the tree.
		return false
	case c.Packaging != "" || sibling != nil && (sibling.build == nil || c.Classifier != "" && c.Classifier != "tests"):
		m.omit(omittedDependency, fmt.Sprintf("the dependency %s is no jar that Bazel can make or fetch", withoutVersion(c)), "add a target for it by hand")
		return false
	case node.Scope == "system":
		return m.importJar(c)
	case sibling != nil:
		// An application stays one if only another module's tests use it.
		sibling.isUsed = sibling.isUsed || node.Scope != "test"
		sibling.sharesTests = sibling.sharesTests || c.Classifier == "tests"
	}
	return true
}

func (m *module) importJar(c maven.Coordinates) bool {
	for _, dependency := range m.Model.All("dependencies/*") {
		if path, isLocal := m.local(dependency.Value("systemPath")); isLocal && path != "" && mvn.CoordinatesOf(dependency) == c {
			name := m.build.reserve(targetName(c.Artifact) + "_jar")
			m.build.add("java_import", starlark.Attrs{"name": name, "jars": []string{path}})
			m.imported[c] = name
			return true
		}
	}
	m.omit(omittedDependency, fmt.Sprintf("the system dependency %s lies outside the module", c.Module()), "add a java_import for it")
	return false
}

// sibling returns the module of this build that c stands for, or nil.
func (p *project) sibling(c maven.Coordinates) *module {
	if m := p.byName[c.Module()]; m != nil && m.Tree.Version == c.Version {
		return m
	}
	return nil
}

func (m *module) isExternal(c maven.Coordinates) bool {
	return m.project.sibling(c) == nil && m.imported[c] == ""
}

func (m *module) label(c maven.Coordinates, from *buildFile) string {
	switch sibling := m.project.sibling(c); {
	case m.imported[c] != "":
		return m.build.label(m.imported[c], from)
	case sibling == nil:
		return c.Label(mainRepository)
	case c.Classifier == "tests":
		return sibling.build.label(sibling.testLibrary, from)
	default:
		return sibling.build.label(sibling.library, from)
	}
}

func (m *module) labels(lists ...[]maven.Coordinates) (labels starlark.Labels) {
	for _, c := range slices.Concat(lists...) {
		labels = append(labels, m.label(c, m.build))
	}
	return labels
}

func withoutVersion(c maven.Coordinates) maven.Coordinates {
	c.Version = ""
	return c
}
