package migrate

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
)

// The versions that rules_aot's examples are tested with.
const (
	bazelVersion       = "7.7.1"
	skylibVersion      = "1.8.1"
	rulesJavaVersion   = "9.3.0"
	jvmExternalVersion = "7.1"
)

var loads = map[string]string{
	"copy_file":       "@bazel_skylib//rules:copy_file.bzl",
	"expand_template": "@bazel_skylib//rules:expand_template.bzl",
	"java_import":     "@rules_java//java:java_import.bzl",
	"java_library":    "@rules_java//java:java_library.bzl",
	"java_plugin":     "@rules_java//java:java_plugin.bzl",
	"java_test":       "@rules_java//java:java_test.bzl",
	"native_hints":    "@rules_aot//rules:defs.bzl",
	"native_image":    "@rules_aot//rules:defs.bzl",
	"native_test":     "@rules_aot//rules:defs.bzl",
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func (p *project) files(rules Rules) []File {
	var builds []File
	usesSkylib := false
	for _, dir := range sortedKeys(p.packages) {
		content := p.packages[dir].String()
		usesSkylib = usesSkylib || strings.HasPrefix(content, `load("@bazel_skylib`)
		builds = append(builds, File{join(dir, "BUILD.bazel"), content})
	}
	files := []File{{"MODULE.bazel", p.moduleFile(rules, usesSkylib)}, {".bazelrc", p.bazelrc()}}
	if version := filepath.Join(p.root, ".bazelversion"); !isFile(version) {
		files = append(files, File{".bazelversion", bazelVersion + "\n"})
	}
	return append(files, builds...)
}

func (b *buildFile) String() string {
	symbols := map[string][]string{}
	var parts []string
	for _, call := range b.calls {
		if file := loads[call.Function]; file != "" {
			symbols[file] = append(symbols[file], starlark.Quote(call.Function))
		}
		parts = append(parts, call.String()+"\n")
	}
	var header string
	for _, file := range sortedKeys(symbols) {
		header += fmt.Sprintf("load(%q, %s)\n", file, strings.Join(slices.Compact(slices.Sorted(slices.Values(symbols[file]))), ", "))
	}
	if header != "" {
		parts = slices.Insert(parts, 0, header)
	}
	return strings.Join(parts, "\n")
}

var notInModuleName = regexp.MustCompile(`^[^a-z]+|[^a-z0-9]+$`)

// moduleName makes the top POM's artifact a name that Bazel allows.
func (p *project) moduleName() string {
	for _, m := range p.byName {
		if m.POM == filepath.Join(p.root, "pom.xml") {
			return cmp.Or(notInModuleName.ReplaceAllString(strings.ToLower(strings.ReplaceAll(m.name, "+", "_")), ""), "app")
		}
	}
	return "app"
}

func (p *project) moduleFile(rules Rules, usesSkylib bool) string {
	var text strings.Builder
	dependOn := func(name, version string) {
		if version != "" {
			version = ", version = " + starlark.Quote(version)
		}
		fmt.Fprintf(&text, "bazel_dep(name = %q%s)\n", name, version)
	}
	name := p.moduleName()
	fmt.Fprintf(&text, "module(name = %s)\n\n", starlark.Quote(name))
	dependOn("rules_aot", rules.Version)
	if override, found := p.override(rules); found {
		text.WriteString(override.String() + "\n\n")
	}
	if usesSkylib {
		dependOn("bazel_skylib", skylibVersion)
	}
	dependOn("rules_java", rulesJavaVersion)

	installs := slices.DeleteFunc(slices.Clone(p.installs), func(in *install) bool { return len(in.artifacts) == 0 })
	if len(installs) == 0 {
		return text.String()
	}
	dependOn("rules_jvm_external", jvmExternalVersion)
	text.WriteString("\nmaven = use_extension(\"@rules_jvm_external//:extensions.bzl\", \"maven\")\n")
	repositories := p.repositories()
	var names []string
	for _, in := range installs {
		shared := starlark.Attrs{"repositories": repositories, "use_credentials_from_home_netrc_file": len(repositories) > 0, "version_conflict_policy": "pinned"}
		if in.name == mainRepository {
			// Other Bazel modules, such as protobuf, would add their artifacts to this name.
			shared["known_contributing_modules"] = []string{name}
		}
		for _, call := range in.calls(shared) {
			text.WriteString(call.String() + "\n")
		}
		names = append(names, starlark.Quote(in.name))
	}
	slices.Sort(names)
	fmt.Fprintf(&text, "use_repo(maven, %s)\n", strings.Join(names, ", "))
	return text.String()
}

func (p *project) override(rules Rules) (starlark.Call, bool) {
	call := starlark.Call{Attrs: starlark.Attrs{"module_name": "rules_aot"}}
	switch {
	case rules.Path != "":
		call.Function, call.Attrs["path"] = "local_path_override", filepath.ToSlash(rules.Path)
		if filepath.IsAbs(rules.Path) {
			p.omissions.add("MODULE.bazel", localPath, "rules_aot comes from a directory of this machine", "before you check the file in, name a git URL or an archive with --rules")
		}
	case rules.Remote != "":
		call.Function, call.Attrs["remote"], call.Attrs["commit"] = "git_override", mvn.WithoutCredentials(rules.Remote), rules.Commit
	case rules.Archive != "":
		call.Function, call.Attrs["urls"] = "archive_override", []string{mvn.WithoutCredentials(rules.Archive)}
	default:
		p.omissions.add("MODULE.bazel", omittedDependency, "Bazel must find rules_aot in a registry", "if yours lacks it, name a checkout, a git URL or an archive with --rules")
	}
	return call, call.Function != ""
}

func (p *project) bazelrc() string {
	// rules_java has toolchains for the long-term releases.
	language := 25
	for _, release := range []int{21, 17, 11, 8} {
		if cmp.Or(p.javaRelease, 21) <= release {
			language = release
		}
	}
	text := fmt.Sprintf("common --java_language_version=%d\ncommon --java_runtime_version=remotejdk_%d\n", language, max(language, 21))
	if len(p.plugins) > 0 { // Processors are tools, and may be modules of the project.
		text += fmt.Sprintf("common --tool_java_language_version=%d\ncommon --tool_java_runtime_version=remotejdk_%[1]d\n", max(language, 21))
	}
	text += "\n# Bazel compiles with Error Prone, which refuses code that javac accepts.\ncommon --javacopt=-XepDisableAllChecks\n"
	if len(p.plugins) > 0 {
		text += "\n# Annotation processors such as Lombok and Micronaut's run only in javac itself.\ncommon --nojava_header_compilation\n"
	}
	return text
}
