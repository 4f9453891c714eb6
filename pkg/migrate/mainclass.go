package migrate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
)

var (
	className       = regexp.MustCompile(`^[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*$`)
	commentsAndText = regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|//[^\n]*|/\*.*?\*/`)
	mainMethod      = regexp.MustCompile(`\bstatic\s+(?:\w+\s+)*void\s+main\s*\(`)
	packageClause   = regexp.MustCompile(`\bpackage\s+([^\s;]+)\s*;`)
)

func (m *module) nativeConfig() *mvn.Element {
	return m.config(nativePlugin, "compile", "compile-no-fork", "build")
}

// findMainClass decides whether the module is an application.
func (m *module) findMainClass() {
	native := m.nativeConfig()
	if cmp.Or(native.Value("skip"), native.Value("skipNativeBuild"), m.property("skipNativeBuild")) == "true" || m.isQuarkus() {
		return
	}
	if m.mainClass = m.configuredMainClass(); m.mainClass != "" {
		return
	}
	isMeant := m.uses(nativePlugin) || m.uses(bootPlugin)
	switch found := m.mainClassesInSources(); {
	case m.isUsed && !isMeant:
	case len(found) == 1:
		m.mainClass = found[0]
	case len(found) > 1:
		m.omit(noMainClass, "the POM names none of the main classes "+enumerate(found), "add a native_image for each that you want")
	case isMeant && !m.isUsed && !m.isSharedLibrary():
		m.omit(noMainClass, "no main class was found", "add a native_image with its main_class")
	}
}

func (m *module) configuredMainClass() string {
	var inArguments string
	for _, arg := range m.builderArguments() {
		if class, found := strings.CutPrefix(arg, "-H:Class="); found {
			inArguments = class
		}
	}
	for _, class := range []string{
		m.nativeConfig().Value("mainClass"), inArguments, m.property("mainClass"),
		m.config(bootPlugin, "process-aot", "repackage").Value("mainClass"), m.property("start-class"),
		m.config("maven-shade-plugin", "shade").Value("transformers/*/mainClass"),
		m.config("maven-shade-plugin", "shade").Value("transformers/*/manifestEntries/Main-Class"),
		m.config("maven-assembly-plugin", "single").Value("archive/manifest/mainClass"),
		m.config("maven-jar-plugin", "jar").Value("archive/manifest/mainClass"),
		m.property("exec.mainClass"), m.config("exec-maven-plugin").Value("mainClass"),
	} {
		if className.MatchString(class) && m.canRun(class) {
			return class
		}
	}
	return ""
}

// canRun tells the application from the libraries that inherit its main class from a parent.
func (m *module) canRun(class string) bool {
	outer, _, _ := strings.Cut(class, "$")
	for _, other := range append([]*module{m}, m.project.modules...) {
		if slices.ContainsFunc(other.main.files, func(f sourceFile) bool { return f.class() == outer }) {
			return other == m || !m.isUsed && slices.Contains(m.classPath.shipped(), other.Tree.Coordinates())
		}
	}
	return !m.isUsed
}

// mainClassesInSources prefers Spring Boot's applications, as its plugin does.
func (m *module) mainClassesInSources() []string {
	var all, applications []string
	for _, file := range m.main.files {
		content := m.read(file)
		if !mainMethod.Match(content) {
			continue
		}
		code := commentsAndText.ReplaceAllString(string(content), " ")
		if !mainMethod.MatchString(code) {
			continue
		}
		class := file.classIn(code)
		if all = append(all, class); strings.Contains(code, "@SpringBootApplication") {
			applications = append(applications, class)
		}
	}
	if len(applications) > 0 {
		return applications
	}
	return all
}

// classIn goes by the package clause, which Maven does not require to match the directory.
func (f sourceFile) classIn(code string) string {
	class := f.class()
	class = class[strings.LastIndex(class, ".")+1:]
	if clause := packageClause.FindStringSubmatch(code); clause != nil {
		return clause[1] + "." + class
	}
	return class
}
