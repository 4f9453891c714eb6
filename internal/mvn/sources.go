package mvn

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

const maxPOMSize = 16 << 20

// source is a POM as it was written. It tells the little that the effective model has lost: the
// module's directory, its imports, its profiles and the expressions in it.
type source struct {
	path string
	pom  *Element
}

func readSource(path string) (source, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path = filepath.Join(path, "pom.xml")
		info, err = os.Stat(path)
	}
	if err != nil {
		return source{}, err
	}
	if info.Size() > maxPOMSize {
		return source{}, &diag.Error{ID: "malformed-pom", Position: diag.Position{Source: path}, Message: fmt.Sprintf("a POM may have at most %d MiB", maxPOMSize>>20)}
	}
	pom, err := ReadXML(path)
	return source{path, pom}, err
}

// readSources returns the top POM and those of all modules in any profile. Maven reports one that is
// missing, if its profile is active.
func readSources(root string) (sources []source, err error) {
	seen := map[string]bool{}
	for pending := []string{root}; len(pending) > 0; pending = pending[1:] {
		found, err := readSource(pending[0])
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		resolved, err := filepath.EvalSymlinks(found.path)
		if err != nil {
			return nil, err
		}
		if seen[resolved] {
			continue
		}
		seen[resolved], sources = true, append(sources, found)
		for _, module := range append(found.pom.Values("modules/*"), found.pom.Values("profiles/*/modules/*")...) {
			pending = append(pending, filepath.Join(filepath.Dir(found.path), strings.ReplaceAll(module, `\`, "/")))
		}
	}
	return sources, nil
}

// parents returns the POMs that s inherits from, as far as they are on this machine.
func (s source) parents(localRepository string) (parents []source) {
	for parent := s.pom.Get("parent"); parent != nil; parent = s.pom.Get("parent") {
		beside := filepath.Join(filepath.Dir(s.path), cmp.Or(parent.Value("relativePath"), ".."))
		next, err := readSource(beside)
		if err != nil || next.pom.Value("artifactId") != parent.Value("artifactId") {
			coordinates := CoordinatesOf(parent)
			coordinates.Packaging = "pom"
			next, err = readSource(File(localRepository, coordinates))
		}
		if err != nil || slices.ContainsFunc(parents, func(other source) bool { return other.path == next.path }) {
			break
		}
		s, parents = next, append(parents, next)
	}
	return parents
}

// nativeProfile returns the profile that a native build with Maven would activate, or "".
func nativeProfile(sources []source) string {
	var withPlugin []string
	for _, s := range sources {
		for _, profile := range s.pom.All("profiles/*") {
			plugins := append(profile.Values("build/plugins/*/artifactId"), profile.Values("build/pluginManagement/plugins/*/artifactId")...)
			if id := profile.Value("id"); slices.Contains(plugins, "native-maven-plugin") && !slices.Contains(withPlugin, id) {
				withPlugin = append(withPlugin, id)
			}
		}
	}
	switch {
	case slices.Contains(withPlugin, "native"):
		return "native"
	case len(withPlugin) == 1:
		return withPlugin[0]
	}
	return ""
}

// enablesAgent reports whether the POM may turn on the tracing agent of native-maven-plugin.
func (s source) enablesAgent() (found bool) {
	s.pom.walk(func(parent, child *Element) { found = found || parent.Name() == "agent" && child.Name() == "enabled" })
	return found
}

// CoordinatesOf reads a dependency, a parent or the like.
func CoordinatesOf(e *Element) maven.Coordinates {
	return coordinates(e.Value("groupId"), e.Value("artifactId"), e.Value("version"), e.Value("type"), e.Value("classifier"))
}

func coordinates(group, artifact, version, kind, classifier string) maven.Coordinates {
	switch kind {
	case "test-jar":
		kind, classifier = "", cmp.Or(classifier, "tests")
	case "jar", "bundle", "ejb", "maven-plugin":
		kind = ""
	}
	return maven.Coordinates{Group: group, Artifact: artifact, Version: version, Classifier: classifier, Packaging: kind}
}

// File returns where a local repository keeps an artifact.
func File(localRepository string, c maven.Coordinates) string {
	name := strings.TrimSuffix(c.Artifact+"-"+c.Version+"-"+c.Classifier, "-") + "." + cmp.Or(c.Packaging, "jar")
	return filepath.Join(localRepository, strings.ReplaceAll(c.Group, ".", "/"), c.Artifact, c.Version, name)
}
