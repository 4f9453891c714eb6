package migrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

const (
	surefirePlugin = "maven-surefire-plugin"
	platformGroup  = "org.junit.platform"
)

func (m *module) versionOf(artifact string) string {
	for _, c := range m.classPath.all() {
		if c.Module() == artifact {
			return c.Version
		}
	}
	return ""
}

func (m *module) platformVersion() string {
	return m.versionOf(platformGroup + ":junit-platform-commons")
}

// testRunner returns what runs tests on the JUnit Platform, which Surefire brings along itself and
// Bazel does not.
func (m *module) testRunner() (artifacts []maven.Coordinates) {
	if len(m.test.files) == 0 || m.platformVersion() == "" {
		return nil
	}
	need := func(group, artifact, version string) {
		if version != "" && m.versionOf(group+":"+artifact) == "" {
			artifacts = append(artifacts, maven.Coordinates{Group: group, Artifact: artifact, Version: version})
		}
	}
	need(platformGroup, "junit-platform-console", m.platformVersion())
	need("org.junit.jupiter", "junit-jupiter-engine", m.versionOf("org.junit.jupiter:junit-jupiter-api"))
	return artifacts
}

func (m *module) declareTests() {
	if len(m.test.files) == 0 && !m.sharesTests {
		return
	}
	attrs := m.compileAttrs(&m.test, m.testLibrary)
	if m.sharesTests {
		attrs["visibility"] = wholeWorkspace
	}
	cp := m.classPath
	deps := append(m.labels(cp.runtime, cp.provided, cp.optional, cp.test), ":"+m.library)
	if m.dependencies != "" {
		deps = append(deps, ":"+m.dependencies)
	}
	m.addLibrary(&m.test, attrs, deps, nil)

	config := m.config(surefirePlugin, "test")
	include, exclude := testPatterns(config.List("includes")), testPatterns(config.List("excludes"))
	if len(include) == 0 {
		include = newPatterns("**/Test*.java", "**/*Test.java", "**/*Tests.java", "**/*TestCase.java")
	}
	switch {
	case !slices.ContainsFunc(m.test.files, func(f sourceFile) bool { return include.match(f.name) && !exclude.match(f.name) }):
	case m.versionOf("io.quarkus:quarkus-test-common") != "":
		m.omit(omittedTests, "the tests are compiled and not run, since @QuarkusTest needs Maven or Gradle", "test the running application with native_verify_test")
	case m.platformVersion() != "":
		m.declarePlatformTest(config, include, exclude)
	case m.versionOf("junit:junit") != "" && m.versionOf("org.testng:testng") == "":
		m.declareJUnit4Tests(config, include, exclude)
	default:
		m.omit(omittedTests, "the tests are compiled and not run, since they do not use JUnit", "add a java_test with their runner as main_class")
	}
}

// testPatterns takes Surefire's patterns, which may leave out the directories and the extension.
func testPatterns(texts []string) (all patterns) {
	for _, text := range texts {
		text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(text, ".java"), ".class"), ".*")
		if strings.HasSuffix(text, "**") {
			text += "/*"
		}
		all = append(all, newPatterns("**/"+strings.TrimPrefix(strings.ReplaceAll(text, ".", "/"), "**/")+".java")...)
	}
	return all
}

// testAttrs returns what all of a module's java_test targets have.
func (m *module) testAttrs(config *mvn.Element) starlark.Attrs {
	m.project.hasTests = true
	var flags []string
	for _, flag := range words(cmp.Or(config.Value("argLine"), m.property("argLine"))) {
		// Another plugin, such as JaCoCo's, sets this one while Maven builds.
		isLate := strings.HasPrefix(flag, "@{") || flag == "${argLine}"
		if name, _, _ := strings.Cut(flag, "="); !isLate && m.portable(fmt.Sprintf("%q in <argLine>", name[:strings.IndexAny(name+":", ":")]), flag) {
			flags = append(flags, starlark.Word(flag))
		}
	}
	properties := m.portableMap(config, "systemPropertyVariables", "systemProperties")
	for _, key := range sortedKeys(properties) {
		flags = append(flags, starlark.Word("-D"+key+"="+properties[key]))
	}
	env := m.portableMap(config, "environmentVariables")
	for key, value := range env {
		env[key] = starlark.Unexpanded(value)
	}
	attrs := starlark.Attrs{"jvm_flags": flags, "env": env, "runtime_deps": append(m.labels(m.testRunner()), ":"+m.testLibrary)}
	if slices.Contains([]string{config.Value("skip"), config.Value("skipTests"), m.property("skipTests"), m.property("maven.test.skip")}, "true") {
		attrs["tags"] = []string{"manual"}
	}
	for _, text := range append(config.List("includes"), config.List("excludes")...) {
		if strings.ContainsAny(text, "%#!{") {
			m.omit(omittedTests, fmt.Sprintf("Surefire's pattern %q is no plain one", text), "choose the tests in the java_test")
		}
	}
	return attrs
}

var classSyntax = strings.NewReplacer(`(.*/)?`, `(.*[.])?`, `[^/]`, `[^.]`, `/`, `[.]`, `\.java$`, ``, `^`, ``)

// classNames returns a regular expression for the classes of the source files that ps match.
func (ps patterns) classNames() string {
	var alternatives []string
	for _, p := range ps {
		alternatives = append(alternatives, classSyntax.Replace(p.matcher.String()))
	}
	return strings.Join(alternatives, "|")
}

// declarePlatformTest runs the tests with JUnit's own launcher, since Bazel's knows only JUnit 4.
func (m *module) declarePlatformTest(config *mvn.Element, include, exclude patterns) {
	var args []string
	if maven.CompareVersions(m.platformVersion(), "1.10") >= 0 {
		args = append(args, "execute")
	}
	args = append(args, "--disable-banner", "--fail-if-no-tests", "--scan-class-path=$(rootpath :"+m.testLibrary+")")
	for _, filter := range [][2]string{
		{"--include-classname", include.classNames()},
		{"--exclude-classname", exclude.classNames()},
		{"--include-tag", strings.ReplaceAll(config.Value("groups"), ",", "|")},
		{"--exclude-tag", strings.ReplaceAll(config.Value("excludedGroups"), ",", "|")},
	} {
		if filter[1] != "" && m.portable("a filter of the tests", filter[1]) {
			args = append(args, starlark.Word(filter[0]+"="+filter[1]))
		}
	}
	attrs := m.testAttrs(config)
	attrs["name"], attrs["args"], attrs["data"] = m.build.reserve(m.name+"_test"), args, []string{":" + m.testLibrary}
	attrs["main_class"], attrs["use_testrunner"] = "org.junit.platform.console.ConsoleLauncher", starlark.Code("False")
	m.build.add("java_test", attrs)

	if m.uses(nativePlugin) && len(m.executions(nativePlugin, "test")) > 0 {
		m.build.calls = append(m.build.calls, starlark.Call{
			Comment: "Manual, since it compiles an executable of its own.", Function: "native_test",
			Attrs: starlark.Attrs{
				"name": m.build.reserve(m.name + "_native_test"), "tags": []string{"manual"},
				"test_libraries": []string{":" + m.testLibrary}, "runtime_deps": m.labels(m.testRunner()),
			},
		})
	}
}

var hasTests = regexp.MustCompile(`@(\w+\.)*(Test|RunWith)\b|\bextends\b`)

// declareJUnit4Tests adds a java_test for each class, which is how Bazel runs JUnit 4.
func (m *module) declareJUnit4Tests(config *mvn.Element, include, exclude patterns) {
	byRoot := map[string][]string{}
	helpers := map[string][]string{}
	for _, file := range m.test.files {
		class := file.class()
		code := commentsAndText.ReplaceAll(m.read(file), nil)
		isAbstract := regexp.MustCompile(`\b(abstract\s+(\w+\s+)*class|interface)\s+` + regexp.QuoteMeta(class[strings.LastIndex(class, ".")+1:]) + `\b`).Match(code)
		if !exclude.match(file.name) && !isAbstract && hasTests.Match(code) {
			byRoot[file.root] = append(byRoot[file.root], file.name)
		} else if include.match(file.name) {
			helpers[file.root] = append(helpers[file.root], join(file.root, file.name))
		}
	}
	for _, root := range sortedKeys(byRoot) {
		glob := starlark.Glob{Include: include.globs(root, byRoot[root]), Exclude: append(helpers[root], m.test.glob.Exclude...)}
		if len(glob.Include) == 0 {
			continue
		}
		class := starlark.Code(fmt.Sprintf(`src.removeprefix(%s).removesuffix(".java").replace("/", ".")`, starlark.Quote(root+"/")))
		attrs := m.testAttrs(config)
		attrs["name"], attrs["test_class"] = class, class
		m.build.calls = append(m.build.calls, starlark.Call{Function: "java_test", Attrs: attrs, ForEach: &glob})
	}
	if config.Value("groups")+config.Value("excludedGroups") != "" {
		m.omit(omittedTests, "Surefire's groups do not choose among the JUnit 4 tests", "exclude their files from the glob")
	}
}
