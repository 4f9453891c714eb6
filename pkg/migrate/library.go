package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/internal/starlark"
)

// declareLibrary adds the java_library of the main code.
func (m *module) declareLibrary() {
	attrs := m.compileAttrs(&m.main, m.library)
	attrs["visibility"] = wholeWorkspace
	var deps starlark.Labels
	var helpers []starlark.Call
	if len(m.classPath.compile) > 0 {
		m.dependencies = m.build.reserve(m.name + "_deps")
		deps = append(deps, ":"+m.dependencies)
		helpers = append(helpers, starlark.Call{
			Comment: "Maven's class path of scope compile, with all that is indirect.", Function: "java_library",
			Attrs: starlark.Attrs{"name": m.dependencies, "exports": m.labels(m.classPath.compile)},
		})
	}
	if len(m.classPath.provided) > 0 && len(m.main.files) > 0 {
		name := m.build.reserve(m.name + "_provided")
		deps = append(deps, ":"+name)
		helpers = append(helpers, starlark.Call{
			Comment: "For the compiler only.", Function: "java_library",
			Attrs: starlark.Attrs{"name": name, "neverlink": true, "exports": m.labels(m.classPath.provided)},
		})
	}
	m.addLibrary(&m.main, attrs, deps, m.labels(m.classPath.runtime))
	m.build.calls = append(m.build.calls, helpers...)
}

func (m *module) compileAttrs(set *sourceSet, name string) starlark.Attrs {
	attrs := starlark.Attrs{"name": name, "testonly": set.isTest}
	if len(set.files) > 0 {
		attrs["srcs"], attrs["plugins"], attrs["javacopts"] = set.glob, m.plugins(set), m.javacOptions(set)
		m.project.javaRelease = max(m.project.javaRelease, m.javaRelease(set))
	}
	return attrs
}

// addLibrary adds a library with its resources. A target has one directory of them, so each further
// one is a library of its own.
func (m *module) addLibrary(set *sourceSet, attrs starlark.Attrs, deps, runtimeDeps starlark.Labels) {
	m.build.add("java_library", attrs)
	for i, group := range m.resourceGroups(set, attrs["name"].(string)) {
		if i == 0 {
			maps.Copy(attrs, group)
			continue
		}
		name := m.build.reserve(attrs["name"].(string) + "_resources")
		group["name"], group["testonly"] = name, set.isTest
		m.build.add("java_library", group)
		runtimeDeps = append(runtimeDeps, ":"+name)
	}
	if len(set.files) == 0 { // Bazel allows deps only with srcs.
		deps, runtimeDeps = nil, append(runtimeDeps, deps...)
	}
	attrs["deps"], attrs["runtime_deps"] = deps, runtimeDeps
}

// javaRelease returns the release that the sources are written for, or 0.
func (m *module) javaRelease(set *sourceSet) int {
	names := []string{"release", "source", "target"}
	if set.isTest {
		names = append([]string{"testRelease", "testSource"}, names...)
	}
	for _, name := range names {
		text := cmp.Or(set.compiler.Value(name), m.property("maven.compiler."+name))
		if release, err := strconv.Atoi(strings.TrimPrefix(text, "1.")); err == nil {
			return release
		}
	}
	return 0
}

func compilerArguments(set *sourceSet) []string {
	args := append(set.compiler.List("compilerArgs"), set.compiler.Values("compilerArgument")...)
	for _, argument := range set.compiler.All("compilerArguments/*") {
		switch name := "-" + argument.Name(); {
		case argument.Text == "":
			args = append(args, name)
		case strings.HasPrefix(name, "-A"):
			args = append(args, name+"="+argument.Text)
		default:
			args = append(args, name, argument.Text)
		}
	}
	return args
}

// Bazel gives javac these itself. Those that end in a space take a value.
var bazelsOptions = []string{
	"-J", "-Xplugin", "-XDcompilePolicy", "--should-stop", "-Xbootclasspath", "-Werror",
	"-bootclasspath ", "-extdirs ", "-encoding ", "-source ", "-target ", "--release ", "-sourcepath ", "-cp ", "-classpath ",
}

func (m *module) javacOptions(set *sourceSet) (options []string) {
	for name, option := range map[string]string{"parameters": "-parameters", "enablePreview": "--enable-preview"} {
		if cmp.Or(set.compiler.Value(name), m.property("maven.compiler."+name)) == "true" {
			options = append(options, option)
		}
	}
	slices.Sort(options)
	for args := compilerArguments(set); len(args) > 0; args = args[1:] {
		arg := args[0]
		name, _, _ := strings.Cut(arg, "=")
		if i := slices.IndexFunc(bazelsOptions, func(prefix string) bool { return strings.HasPrefix(arg+" ", prefix) }); i >= 0 {
			m.omit(omittedOption, fmt.Sprintf("the compiler argument %q is left to Bazel's Java toolchain", strings.TrimSpace(bazelsOptions[i])), "")
			if strings.HasSuffix(bazelsOptions[i], " ") && len(args) > 1 {
				args = args[1:]
			}
		} else if m.portable(fmt.Sprintf("the compiler argument %q", name), arg) && (arg != "-parameters" || !slices.Contains(options, arg)) {
			options = append(options, starlark.Word(arg))
		}
	}
	return options
}
