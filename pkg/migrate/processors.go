package migrate

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

const (
	processorList = "META-INF/services/javax.annotation.processing.Processor"
	// lombokBinding has no processor, but MapStruct's loads it.
	lombokBinding = "org.projectlombok:lombok-mapstruct-binding"
)

func (set *sourceSet) runsProcessors() bool {
	return len(set.files) > 0 && set.compiler.Value("proc") != "none" && !slices.Contains(compilerArguments(set), "-proc:none")
}

// addProcessorPath plans an install for <annotationProcessorPaths>, which Maven too resolves apart from
// the module's dependencies.
func (m *module) addProcessorPath(set *sourceSet) {
	if !set.runsProcessors() {
		return
	}
	in := new(install)
	for _, path := range set.compiler.All("annotationProcessorPaths/*") {
		c := mvn.CoordinatesOf(path)
		if sibling := m.project.byName[c.Module()]; sibling != nil && sibling.build != nil {
			set.processorModules = append(set.processorModules, sibling)
			continue
		}
		for _, managed := range m.Model.All("dependencyManagement/dependencies/*") {
			if c.Version == "" && withoutVersion(mvn.CoordinatesOf(managed)) == c {
				c.Version = managed.Value("version")
			}
		}
		if in.find(c) < 0 && m.portable("the annotation processor "+c.Module(), c.Version) {
			in.artifacts = append(in.artifacts, mvn.Dependency{Coordinates: c, Exclusions: exclusionsOf(path)})
		}
	}
	if len(in.artifacts) == 0 {
		return
	}
	if set.compiler.Value("annotationProcessorPathsUseDepMgmt") == "true" {
		in.addBOMs(m.boms())
	}
	p := m.project
	for _, other := range p.installs[1:] {
		if reflect.DeepEqual(other.list(), in.list()) {
			set.processorPath = other
			return
		}
	}
	in.name = "maven_processors"
	if len(p.installs) > 1 {
		in.name += fmt.Sprint("_", len(p.installs))
	}
	set.processorPath, p.installs = in, append(p.installs, in)
}

// plugins declares a java_plugin for each processor that javac would run under Maven, and returns
// their labels in that order.
func (m *module) plugins(set *sourceSet) (labels []string) {
	if !set.runsProcessors() {
		return nil
	}
	classes, deps := m.findProcessors(set)
	if named := set.compiler.List("annotationProcessors"); len(named) > 0 {
		classes = named
	}
	p, root := m.project, m.project.packages[""]
	for _, class := range classes {
		if !m.portable("an annotation processor", class) {
			continue
		}
		attrs := starlark.Attrs{"processor_class": class, "deps": deps, "visibility": wholeWorkspace}
		if strings.HasPrefix(class, "lombok.") {
			attrs["data"] = m.lombokConfigs()
		}
		key := starlark.Call{Attrs: attrs}.String()
		if p.plugins[key] == "" {
			p.plugins[key] = root.reserve(pluginName(class))
			attrs["name"] = p.plugins[key]
			root.add("java_plugin", attrs)
		}
		if label := root.label(p.plugins[key], m.build); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels
}

func pluginName(class string) string {
	name := class[strings.LastIndexAny(class, ".$")+1:]
	if strings.HasPrefix(class, "lombok.") {
		name = "Lombok" + name
	}
	return targetName(name)
}

// findProcessors returns the processors' classes, and their class path as the root package names it.
func (m *module) findProcessors(set *sourceSet) (classes []string, deps starlark.Labels) {
	root := m.project.packages[""]
	if set.processorPath != nil || set.processorModules != nil {
		for _, sibling := range set.processorModules {
			found := sibling.ownProcessors()
			if len(found) == 0 && set.compiler.Get("annotationProcessors") == nil {
				m.omit(omittedOption, "the module "+sibling.name+" has no "+processorList+" among its resources", "add a java_plugin for each of its processors")
			}
			classes, deps = append(classes, found...), append(deps, sibling.build.label(sibling.library, root))
		}
		if in := set.processorPath; in != nil {
			for _, artifact := range in.artifacts {
				deps = append(deps, artifact.Label(in.name))
			}
			for _, file := range in.resolution.Files {
				classes = append(classes, m.project.processorsIn(file)...)
			}
		}
		return classes, deps
	}

	visible := slices.Concat(m.classPath.compile, m.classPath.provided)
	if set.isTest {
		visible = m.classPath.all()
	}
	for _, c := range visible {
		var found []string
		if sibling := m.project.sibling(c); sibling != nil {
			found = sibling.ownProcessors()
		} else if m.isExternal(c) {
			found = m.project.processorsIn(m.project.installs[0].file(c))
		}
		// A processor that the POM names may be in any jar.
		mayHoldOne := set.compiler.Get("annotationProcessors") != nil && m.isExternal(c)
		if len(found) > 0 || mayHoldOne || c.Module() == lombokBinding {
			classes, deps = append(classes, found...), append(deps, m.label(c, root))
		}
	}
	return classes, deps
}

// file returns the jar that an artifact, in any version, was resolved to, or "".
func (in *install) file(c maven.Coordinates) string {
	for _, file := range in.resolution.Files {
		if c.Version = filepath.Base(filepath.Dir(file)); strings.HasSuffix(file, mvn.File("", c)) {
			return file
		}
	}
	return ""
}

// readInJar returns nothing if the jar lacks the file, or is no jar.
func readInJar(jar, name string) []byte {
	entry, err := classpath.OpenEntry(jar)
	if jar == "" || err != nil {
		return nil
	}
	content, _ := entry.Read(name)
	return content
}

func (p *project) processorsIn(jar string) []string {
	if _, known := p.processors[jar]; !known {
		p.processors[jar] = serviceNames(readInJar(jar, processorList))
	}
	return p.processors[jar]
}

func (m *module) ownProcessors() (classes []string) {
	for _, resource := range m.main.resources {
		dir, _ := m.local(resource.Value("directory"))
		list, _ := os.ReadFile(filepath.Join(m.dir, dir, processorList))
		classes = append(classes, serviceNames(list)...)
	}
	return classes
}

func serviceNames(list []byte) (names []string) {
	for line := range strings.Lines(string(list)) {
		line, _, _ = strings.Cut(line, "#")
		names = append(names, strings.Fields(line)...)
	}
	return names
}

// lombokConfigs returns the settings files that Lombok seeks above the sources, which a sandbox
// would hide from it.
func (m *module) lombokConfigs() (labels starlark.Labels) {
	const name = "lombok.config"
	p := m.project
	for dir := m.build.dir; ; dir = dir[:max(strings.LastIndex(dir, "/"), 0)] {
		switch {
		case !isFile(filepath.Join(p.root, dir, name)):
		case dir == "":
			labels = append(labels, name)
		default:
			b := p.buildFile(dir)
			if !b.names["lombok_config"] {
				b.add("filegroup", starlark.Attrs{"name": b.reserve("lombok_config"), "srcs": []string{name}, "visibility": wholeWorkspace})
			}
			labels = append(labels, b.label("lombok_config", nil))
		}
		if dir == "" {
			return labels
		}
	}
}
