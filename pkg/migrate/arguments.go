package migrate

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rules-aot/rules_aot/internal/starlark"
	"github.com/rules-aot/rules_aot/pkg/nativeimage"
)

var word = regexp.MustCompile(`(?:[^\s"']|"[^"]*"|'[^']*'|["'])+`)

// words splits a command line, as Maven's plugins do.
func words(line string) (all []string) {
	for _, text := range word.FindAllString(line, -1) {
		all = append(all, quoted.ReplaceAllString(text, "$1$2"))
	}
	return all
}

var (
	quoted     = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	nextOption = regexp.MustCompile(`\s+(-[-A-Za-z])`)
)

// builderArguments returns what native-maven-plugin passes on. It splits an element at its first
// space, and people put several options into one.
func (m *module) builderArguments() (args []string) {
	config := m.nativeConfig()
	for _, arg := range config.List("jvmArgs") {
		args = append(args, "-J"+arg)
	}
	for _, text := range append(config.Values("buildArgs/*"), config.Values("buildArgs")...) {
		for option := range strings.SplitSeq(nextOption.ReplaceAllString(text, "\x00$1"), "\x00") {
			if fields := strings.Fields(option); len(fields) > 1 && !strings.Contains(fields[0], "=") {
				args = append(args, fields...)
			} else {
				args = append(args, option)
			}
		}
	}
	return args
}

var (
	valueAttributes = map[string]string{
		"--gc": "gc", "-march": "march", "-R:MaxHeapSize": "max_heap_size", "-R:MinHeapSize": "min_heap_size",
	}
	listAttributes = map[string]string{
		"--initialize-at-build-time": "initialize_at_build_time", "--initialize-at-run-time": "initialize_at_run_time",
		"--features": "native_features", "--enable-url-protocols": "url_protocols", "-H:EnableURLProtocols": "url_protocols",
		"--enable-monitoring": "monitoring", "-H:IncludeLocales": "locales",
	}
	fileAttributes = map[string]string{
		"-H:ReflectionConfigurationFiles": "reflection_configuration", "-H:JNIConfigurationFiles": "jni_configuration",
		"-H:DynamicProxyConfigurationFiles": "proxy_configuration", "-H:ResourceConfigurationFiles": "resource_configuration",
		"-H:SerializationConfigurationFiles": "serialization_configuration",
	}
	// These have been read elsewhere, or are what the rule does anyway.
	settledArguments = []string{"--no-fallback", "--no-server", "--verbose", "--shared", "-H:Name", "-H:Class", "-H:Path"}
	// These take the next arguments with them.
	operands = map[string]int{"-o": 1, "-cp": 1, "-classpath": 1, "--class-path": 1, "-jar": 1, "--exclude-config": 2}

	// These would fail the build with the GraalVM and the C toolchain that a new module has.
	argumentFixes = []struct {
		pattern *regexp.Regexp
		fix     string
	}{
		{regexp.MustCompile(`^(--static|--libc=musl)$`), `register a C toolchain for musl, and set link = "static"`},
		{regexp.MustCompile(`^--gc=G1$`), `choose Oracle GraalVM, and set gc = "G1"`},
		{regexp.MustCompile(`^--pgo`), "choose Oracle GraalVM, and set pgo_profiles or pgo_instrument"},
		{regexp.MustCompile(`^(--enable-sbom|--emit=build-report|-H:\+BuildReport)`), "build the output groups sbom and report"},
		{regexp.MustCompile(`^-march=native$`), "name the least capable CPU in march"},
		{regexp.MustCompile(`^-E`), "the builder sees no variables; pass the value in system_properties"},
		{regexp.MustCompile(`^--exclude-config$`), parameterFixes["excludeConfig"]},
	}
	optimization = regexp.MustCompile(`^-O[bs0-3]$`)
	builderHeap  = regexp.MustCompile(`^-J-Xmx(\d+)([gGmM])$`)
)

func (im *image) addArguments(args []string) {
	for ; len(args) > 0; args = args[1:] {
		arg := args[0]
		if arg == "--emit" && len(args) > 1 {
			arg, args = arg+"="+args[1], args[1:]
		}
		args = args[min(operands[arg], len(args)-1):]
		if name, _, _ := strings.Cut(arg, "="); arg != "-o" && !slices.Contains(settledArguments, name) && !im.refuse(arg) && !im.addFile(arg) &&
			im.portable(fmt.Sprintf("the builder argument %q", name), arg) {
			im.addArgument(arg)
		}
	}
}

func (im *image) refuse(arg string) bool {
	for _, known := range argumentFixes {
		if known.pattern.MatchString(arg) {
			im.omit(omittedOption, fmt.Sprintf("the builder argument %q is left out", known.pattern.FindString(arg)), known.fix)
			return true
		}
	}
	return false
}

// addFile carries an argument that names files, which Bazel must know as inputs.
func (im *image) addFile(arg string) bool {
	name, value, _ := strings.Cut(arg, "=")
	if name == "-H:ConfigurationFileDirectories" {
		im.hints = append(im.hints, strings.Split(value, ",")...)
		return true
	}
	attribute := fileAttributes[name]
	if attribute == "" && !im.project.holdsPath(value) {
		return false
	}
	var places []string
	for path := range strings.SplitSeq(value, ",") {
		file, isLocal := im.local(path)
		switch {
		case !isLocal || !isFile(filepath.Join(im.dir, file)) || strings.ContainsAny(file, "$():"):
			im.omit(omittedOption, fmt.Sprintf("the builder argument %q names no file among the module's sources", name), "list the file in data, and name it by $(execpath) in extra_args")
			return true
		case attribute != "" && im.attrs[attribute] == nil:
			im.attrs[attribute] = file
		default:
			data, _ := im.attrs["data"].(starlark.Labels)
			im.attrs["data"], places = append(data, file), append(places, "$(execpath "+file+")")
		}
	}
	if len(places) > 0 {
		im.append("extra_args", starlark.Unexpanded(name)+"="+strings.Join(places, ","))
	}
	return true
}

func (im *image) addArgument(arg string) {
	name, value, _ := strings.Cut(arg, "=")
	switch {
	case valueAttributes[name] != "" && value != "":
		im.attrs[valueAttributes[name]] = value
	case listAttributes[name] != "" && value != "":
		im.append(listAttributes[name], strings.FieldsFunc(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
	case strings.ContainsAny(arg, "\r\n"):
		im.omit(omittedOption, fmt.Sprintf("the builder argument %q holds a line break", name), "write it on one line in extra_args")
	case arg == "--enable-http" || arg == "--enable-https":
		im.append("url_protocols", strings.TrimPrefix(arg, "--enable-"))
	case arg == "--static-nolibc" || arg == "-H:+StaticExecutableWithDynamicLibC":
		im.attrs["link"] = "mostly_static"
	case arg == "-g":
		im.attrs["debug"] = true
	case optimization.MatchString(arg):
		im.attrs["optimization_mode"] = arg[2:]
	case strings.HasPrefix(arg, "-D"):
		im.put("system_properties", name[2:], value)
	case name == "-H:IncludeResources":
		if earlier, found := im.attrs["include_resources"].(string); found {
			value = earlier + "|" + value
		}
		im.attrs["include_resources"] = value
	case builderHeap.MatchString(arg):
		im.attrs["builder_size"] = builderSize(builderHeap.FindStringSubmatch(arg))
	case nativeimage.IsReserved(arg):
		im.omit(omittedOption, fmt.Sprintf("the builder argument %q is one that the rule decides itself", name), "")
	default:
		im.append("extra_args", starlark.Unexpanded(arg))
	}
}

// builderSize returns the size whose heap is at least as large, or "" for the default.
func builderSize(heap []string) string {
	megabytes, _ := strconv.Atoi(heap[1])
	if strings.EqualFold(heap[2], "g") {
		megabytes <<= 10
	}
	switch {
	case megabytes > 12<<10:
		return "huge"
	case megabytes > 5<<10:
		return "large"
	}
	return ""
}
