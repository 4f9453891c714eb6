package migrate

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/internal/starlark"
)

const resourcesPlugin = "maven-resources-plugin"

// resourceDir is a directory of resources, with all the <resource> elements that name it.
type resourceDir struct {
	dir   string
	files []string
	// taken are the files that go into the jar as they are.
	taken    map[string]bool
	includes patterns
}

// madeResource is a file that is filtered or moved on its way into the jar.
type madeResource struct {
	source        string
	substitutions map[string]string
}

// resourceGroups returns the attributes resources and resource_strip_prefix for each directory.
func (m *module) resourceGroups(set *sourceSet, library string) (groups []starlark.Attrs) {
	var dirs []*resourceDir
	made := map[string]madeResource{}
	for _, resource := range set.resources {
		dir, isLocal := m.local(resource.Value("directory"))
		if !isLocal {
			m.omit(omittedResource, fmt.Sprintf("the resource directory %s is generated, or outside the module", dir), "add a java_library with those resources to runtime_deps")
			continue
		}
		i := slices.IndexFunc(dirs, func(other *resourceDir) bool { return other.dir == dir })
		if i < 0 {
			i, dirs = len(dirs), append(dirs, &resourceDir{dir: dir, files: m.filesIn(dir), taken: map[string]bool{}})
		}
		m.takeResources(resource, dirs[i], made)
	}
	for _, d := range dirs {
		if glob := d.glob(made); len(glob.Include) > 0 {
			groups = append(groups, starlark.Attrs{"resources": glob, "resource_strip_prefix": join(m.build.dir, d.dir)})
		}
	}
	if len(made) > 0 {
		groups = append(groups, m.makeResources(made, library))
	}
	return groups
}

func (m *module) takeResources(resource *mvn.Element, d *resourceDir, made map[string]madeResource) {
	include, exclude := newPatterns(resource.Values("includes/*")...), newPatterns(resource.Values("excludes/*")...)
	if len(include) == 0 {
		include = newPatterns("**")
	}
	target := path.Clean(strings.ReplaceAll(resource.Value("targetPath"), `\`, "/"))
	if inClasses, inside := within(m.Model.Value("build/outputDirectory"), target); inside {
		target = cmp.Or(inClasses, ".")
	}
	if !filepath.IsLocal(target) || mvn.Expression.MatchString(target) {
		m.omit(omittedResource, fmt.Sprintf("the resources in %s go to a place outside the jar", cmp.Or(d.dir, ".")), "")
		return
	}
	d.includes = append(d.includes, include...)
	for _, file := range d.files {
		if !include.match(file) || exclude.match(file) {
			continue
		}
		var substitutions map[string]string
		if resource.Value("filtering") == "true" {
			substitutions = m.substitutions(join(d.dir, file))
		}
		if len(substitutions) > 0 || target != "." {
			made[path.Join(target, file)] = madeResource{join(d.dir, file), substitutions}
		} else {
			d.taken[file] = true
		}
	}
}

// glob keeps the POM's patterns, so that new files count, and names each file that they must not take.
func (d *resourceDir) glob(made map[string]madeResource) (glob starlark.Glob) {
	var taken []string
	for _, file := range d.files {
		if _, isMade := made[file]; d.taken[file] && !isMade {
			taken = append(taken, file)
		} else if d.includes.match(file) {
			glob.Exclude = append(glob.Exclude, join(d.dir, file))
		}
	}
	for _, everything := range []string{"**", "**/*"} {
		if slices.ContainsFunc(d.includes, func(p pattern) bool { return p.glob == everything }) {
			d.includes = newPatterns("**")
		}
	}
	glob.Include = slices.Compact(slices.Sorted(slices.Values(d.includes.globs(d.dir, taken))))
	return glob
}

func (m *module) makeResources(made map[string]madeResource, library string) starlark.Attrs {
	dir := m.build.reserve(library + "_filtered")
	var labels starlark.Labels
	for _, file := range sortedKeys(made) {
		name := m.build.reserve(targetName(library + "_" + strings.ReplaceAll(file, ".", "_")))
		attrs, function := starlark.Attrs{"name": name, "out": join(dir, file)}, "copy_file"
		if resource := made[file]; len(resource.substitutions) > 0 {
			function, attrs["template"], attrs["substitutions"] = "expand_template", resource.source, resource.substitutions
		} else {
			attrs["src"] = resource.source
		}
		m.build.add(function, attrs)
		labels = append(labels, ":"+name)
	}
	return starlark.Attrs{"resources": labels, "resource_strip_prefix": join(m.build.dir, dir)}
}

// Names that Maven would fill in. Any other that the POMs lack stays as it is under Maven too, as do Spring's own.
var mavensOwn = regexp.MustCompile(`^(env\.|settings\.|project\.|maven\.|git\.|os\.|user\.|java\.|basedir$|buildNumber$|timestamp$)`)

// substitutions returns what Maven's filtering would replace in a file.
func (m *module) substitutions(file string) map[string]string {
	config := m.config(resourcesPlugin, "resources")
	unfiltered := append(config.Values("nonFilteredFileExtensions/*"), "jpg", "jpeg", "gif", "bmp", "png")
	if slices.Contains(unfiltered, strings.ToLower(strings.TrimPrefix(path.Ext(file), "."))) {
		return nil
	}
	if m.Model.Get("build/filters/*") != nil {
		m.omit(omittedResource, "the values in the files of <filters> are not filled in", "add them to the substitutions of an expand_template")
	}
	delimiters := config.Values("delimiters/*")
	if config.Value("useDefaultDelimiters") != "false" {
		delimiters = append(delimiters, "${*}", "@")
	}
	content, _ := os.ReadFile(filepath.Join(m.dir, file)) // Bazel reports an unreadable file.
	substitutions := map[string]string{}
	for _, delimiter := range delimiters {
		open, end, isPair := strings.Cut(delimiter, "*")
		if !isPair {
			end = open
		}
		escape := config.Value("escapeString")
		placeholder := regexp.MustCompile("(" + regexp.QuoteMeta(escape) + ")?(" + regexp.QuoteMeta(open) + `([\w.-]+)` + regexp.QuoteMeta(end) + ")")
		for _, match := range placeholder.FindAllStringSubmatch(string(content), -1) {
			what := fmt.Sprintf("%s in %s", match[2], file)
			value, known := m.lookUp(match[3])
			switch {
			case match[1] != "":
				m.omit(omittedResource, what+" is escaped, and Bazel's filtering has no escapes", "remove the escape, and keep the name out of the substitutions")
			case known && m.portable(what, value):
				substitutions[match[2]] = value
			case !known && mavensOwn.MatchString(match[3]):
				m.portable(what, "${"+match[3]+"}")
			}
		}
	}
	return substitutions
}
