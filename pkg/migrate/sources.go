package migrate

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
)

const (
	compilerPlugin = "maven-compiler-plugin"
	helperPlugin   = "build-helper-maven-plugin"
)

// sourceSet is a module's main code or its tests.
type sourceSet struct {
	isTest bool
	// compiler is the configuration of maven-compiler-plugin.
	compiler  *mvn.Element
	glob      starlark.Glob
	files     []sourceFile
	resources []*mvn.Element
	// processorPath resolves <annotationProcessorPaths>, but for the modules among them.
	processorPath    *install
	processorModules []*module
}

// sourceFile is a Java file, by its source directory and its path in that.
type sourceFile struct{ root, name string }

func (f sourceFile) class() string {
	return strings.ReplaceAll(strings.TrimSuffix(f.name, ".java"), "/", ".")
}

func (m *module) read(f sourceFile) []byte {
	content, _ := os.ReadFile(filepath.Join(m.dir, f.root, f.name)) // The compiler reports an unreadable file.
	return content
}

func (m *module) findSources() {
	helper := func(goal, path string) (added []*mvn.Element) {
		for _, execution := range m.executions(helperPlugin, goal) {
			added = append(added, execution.All("configuration/"+path)...)
		}
		return added
	}
	m.main = sourceSet{compiler: m.config(compilerPlugin, "compile"), resources: append(m.Model.All("build/resources/*"), helper("add-resource", "resources/*")...)}
	m.test = sourceSet{isTest: true, compiler: m.config(compilerPlugin, "testCompile"), resources: append(m.Model.All("build/testResources/*"), helper("add-test-resource", "resources/*")...)}
	m.addSources(&m.main, append(m.Model.All("build/sourceDirectory"), helper("add-source", "sources/*")...), "includes", "excludes")
	m.addSources(&m.test, append(m.Model.All("build/testSourceDirectory"), helper("add-test-source", "sources/*")...), "testIncludes", "testExcludes")
	for _, language := range []string{"groovy", "kotlin", "scala"} {
		if len(m.filesIn("src/main/"+language))+len(m.filesIn("src/test/"+language)) > 0 {
			m.omit(omittedSource, "the sources in src/*/"+language+" are not Java", "compile them with the Bazel rules for their language")
		}
	}
}

func (m *module) addSources(set *sourceSet, dirs []*mvn.Element, includeParameter, excludeParameter string) {
	include, exclude := newPatterns(set.compiler.List(includeParameter)...), newPatterns(set.compiler.List(excludeParameter)...)
	if len(include) == 0 {
		include = newPatterns("**/*.java")
	}
	for _, dir := range dirs {
		root, isLocal := m.local(dir.Text)
		if !isLocal {
			m.omit(omittedSource, fmt.Sprintf("the source directory %s is generated, or outside the module", root), "make it with a rule, and add that to srcs")
			continue
		}
		files := slices.DeleteFunc(m.filesIn(root), func(name string) bool { return path.Ext(name) != ".java" || !include.match(name) })
		exclude := exclude
		if slices.Contains(files, "module-info.java") {
			m.omit(omittedSource, "module-info.java is left out, since the code runs on the class path", "list what it provides in META-INF/services")
			exclude = append(newPatterns("module-info.java"), exclude...)
		}
		before := len(set.files)
		for _, name := range files {
			if !exclude.match(name) {
				set.files = append(set.files, sourceFile{root, name})
			}
		}
		if len(set.files) == before {
			continue
		}
		for _, glob := range include.globs(root, files) {
			if strings.HasSuffix(glob, "**") {
				glob += "/*.java"
			}
			set.glob.Include = append(set.glob.Include, glob)
		}
		set.glob.Exclude = append(set.glob.Exclude, exclude.globs(root, files)...)
	}
	m.checkEncoding(set)
}

func (m *module) checkEncoding(set *sourceSet) {
	for _, file := range set.files {
		if !utf8.Valid(m.read(file)) {
			encoding := cmp.Or(set.compiler.Value("encoding"), m.property("project.build.sourceEncoding"), "another encoding")
			m.omit(omittedSource, fmt.Sprintf("%s is in %s, and Bazel reads sources as UTF-8", join(file.root, file.name), encoding), "convert the sources to UTF-8")
			return
		}
	}
}
