package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// image is a native_image in the making.
type image struct {
	*module
	attrs starlark.Attrs
	deps  starlark.Labels
	// hints are directories of files in GraalVM's formats.
	hints []string
}

// parameter returns one of native-maven-plugin's, most of which a property can set too.
func (m *module) parameter(name string) string {
	if m.plugin(nativePlugin) == nil {
		return ""
	}
	return cmp.Or(m.nativeConfig().Value(name), m.property(name))
}

func (m *module) isSharedLibrary() bool {
	return m.parameter("sharedLibrary") == "true" || slices.Contains(m.builderArguments(), "--shared")
}

func (m *module) isImage() bool {
	return m.mainClass != "" || m.isQuarkus() || m.uses(nativePlugin) && m.isSharedLibrary()
}

func (m *module) imageName() string {
	name, args := m.parameter("imageName"), m.builderArguments()
	for i, arg := range args {
		if value, found := strings.CutPrefix(arg, "-H:Name="); found {
			name = value
		} else if arg == "-o" && i+1 < len(args) {
			name = args[i+1][strings.LastIndexAny(args[i+1], `/\`)+1:]
		}
	}
	if name == "" || !m.portable("the image's name", name) {
		return m.name
	}
	return targetName(name)
}

func (m *module) declareImage() {
	if !m.isImage() {
		return
	}
	im := &image{
		module: m, deps: append(m.labels(m.classPath.optional), ":"+m.library),
		attrs: starlark.Attrs{"name": m.image, "main_class": m.mainClass, "shared_library": m.isSharedLibrary()},
	}
	im.addParameters(m.nativeConfig())
	im.addMetadataRepository(m.nativeConfig().Get("metadataRepository"))
	im.addArguments(m.builderArguments())
	im.addSpring(m.config(bootPlugin, "process-aot"))
	im.addHints()
	im.attrs["deps"], im.attrs["processor_deps"] = im.deps, m.labels(m.deployments)
	m.build.add("native_image", im.attrs)
	m.project.images = append(m.project.images, m.build.label(m.image, nil))
	m.listExtraJars()
}

func (im *image) append(attribute string, values ...string) {
	list, _ := im.attrs[attribute].([]string)
	im.attrs[attribute] = append(list, values...)
}

func (im *image) put(attribute, key, value string) {
	if im.attrs[attribute] == nil {
		im.attrs[attribute] = map[string]string{}
	}
	im.attrs[attribute].(map[string]string)[key] = value
}

// The parameters that are carried, or that mean nothing under Bazel.
var knownParameters = strings.Fields(`
	buildArgs configFiles configurationFileDirectories debug exclusions imageName jvmArgs mainClass metadataRepository
	quickBuild sharedLibrary skip skipNativeBuild systemProperties systemPropertyVariables
	classesDirectory dryRun enforceToolchain failNoTests fallback outputDirectory requiredVersion runtimeArgs skipBaseSBOM
	skipNativeBuildForPom skipNativeTests skipTests useArgFile verbose`)

var parameterFixes = map[string]string{
	"agent":                "record hints with native_trace, or find the missing ones with native_verify_test",
	"classpath":            "list the libraries in deps",
	"environment":          "the builder sees no variables; pass the values in system_properties",
	"environmentVariables": "the builder sees no variables; pass the values in system_properties",
	"excludeConfig":        `name the artifacts in exclude_metadata, as "group:artifact" or "group:artifact!file"`,
}

func (im *image) addParameters(config *mvn.Element) {
	im.attrs["debug"] = im.parameter("debug") == "true"
	if im.parameter("quickBuild") == "true" {
		im.attrs["optimization_mode"] = "b"
	}
	im.attrs["system_properties"] = im.portableMap(config, "systemProperties", "systemPropertyVariables")
	im.hints = append(config.List("configFiles"), config.List("configurationFileDirectories")...)
	if config.Value("fallback") == "true" {
		im.omit(omittedOption, "<fallback> of "+nativePlugin+": the rule never builds a fallback image", "")
	}
	for _, parameter := range config.All("*") {
		if name := parameter.Name(); !slices.Contains(knownParameters, name) && parameter.Value("enabled") != "false" {
			im.omit(omittedOption, fmt.Sprintf("<%s> of %s has no counterpart", name, nativePlugin), parameterFixes[name])
		}
	}
	resources := im.config(nativePlugin, "generateResourceConfig")
	for _, pattern := range resources.List("resourceIncludedPatterns") {
		im.addArguments([]string{"-H:IncludeResources=" + pattern})
	}
	for _, bundle := range resources.List("resourceBundles") {
		im.addArguments([]string{"-H:IncludeResourceBundles=" + bundle})
	}
}

func (im *image) addMetadataRepository(config *mvn.Element) {
	if config.Value("enabled") == "false" {
		im.attrs["use_metadata_repository"] = starlark.Code("False")
		return
	}
	if config.Value("version")+config.Value("url")+config.Value("localPath") != "" {
		im.omit(omittedOption, "the image gets the metadata repository that rules_aot pins, and not that of <metadataRepository>", "to keep yours, name its zip in metadata_repository")
	}
	for _, dependency := range config.All("dependencies/*") {
		name, version := mvn.CoordinatesOf(dependency).Module(), dependency.Value("metadataVersion")
		isShipped := slices.ContainsFunc(im.classPath.shipped(), func(c maven.Coordinates) bool { return c.Module() == name })
		switch {
		case !isShipped || !im.portable("the metadata version of "+name, version):
		case dependency.Value("excluded") == "true":
			im.append("metadata_excludes", name)
		case version != "":
			im.put("metadata_pins", name, version)
		}
	}
}

// addSpring carries what spring-boot:process-aot evaluates the conditions with.
func (im *image) addSpring(config *mvn.Element) {
	for _, profile := range config.List("profiles") {
		if im.portable("a Spring profile", profile) {
			im.append("profiles", profile)
		}
	}
	properties := im.portableMap(config, "systemPropertyVariables")
	// The JVM's own long options are no properties.
	forJVM := slices.DeleteFunc(words(config.Value("jvmArguments")), func(arg string) bool { return !strings.HasPrefix(arg, "-D") })
	for _, arg := range append(forJVM, config.List("arguments")...) {
		if !strings.HasPrefix(arg, "-D") && !strings.HasPrefix(arg, "--") {
			continue
		}
		if key, value, isProperty := strings.Cut(arg[2:], "="); isProperty && im.portable(fmt.Sprintf("the Spring property %q", key), arg) {
			properties[key] = value
		}
	}
	if active, found := properties["spring.profiles.active"]; found {
		im.append("profiles", strings.Split(active, ",")...)
		delete(properties, "spring.profiles.active")
	}
	im.attrs["properties"] = properties
}

func (im *image) addHints() {
	var glob starlark.Glob
	for _, path := range im.hints {
		dir, isLocal := im.local(path)
		if !isLocal {
			im.omit(omittedOption, fmt.Sprintf("the hints in %s are generated, or outside the module", dir), "check them in, and name them in the srcs of a native_hints")
			continue
		}
		// The builder reads these names, and no subdirectory.
		glob.Include = append(glob.Include, newPatterns("*-config.json", "reachability-metadata.json").globs(dir, im.filesIn(dir))...)
	}
	if len(glob.Include) > 0 {
		name := im.build.reserve(im.image + "_hints")
		im.build.add("native_hints", starlark.Attrs{"name": name, "srcs": glob})
		im.deps = append(im.deps, ":"+name)
	}
}
