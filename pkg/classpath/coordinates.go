package classpath

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

// findCoordinates trusts a jar's place in a cache over its content, which may be that of the
// libraries shaded into it.
func (e *Entry) findCoordinates() (maven.Coordinates, error) {
	if absolute, err := filepath.Abs(e.Path); err == nil && e.jar != nil && e.jar.memory == nil {
		if c := cacheCoordinates(absolute); c.Group != "" {
			return c, nil
		}
	}
	return e.embeddedCoordinates()
}

// cacheCoordinates reads the layouts of Gradle (files-2.1/group/artifact/version/hash/file) and
// Maven (g/r/o/u/p/artifact/version/file). The group is empty if jar is in neither.
func cacheCoordinates(jar string) maven.Coordinates {
	dirs := strings.Split(filepath.ToSlash(filepath.Dir(jar)), "/")
	n := len(dirs)
	if n >= 5 && dirs[n-5] == "files-2.1" {
		c := maven.Coordinates{Group: dirs[n-4], Artifact: dirs[n-3], Version: dirs[n-2]}
		c.Classifier, _ = classifierIn(plainName(jar), c)
		return c
	}
	if n < 3 {
		return maven.Coordinates{}
	}
	c := maven.Coordinates{Artifact: dirs[n-2], Version: dirs[n-1]}
	var named bool
	if c.Classifier, named = classifierIn(plainName(jar), c); named {
		c.Group = mavenGroup(dirs[:n-2], filepath.Join(filepath.Dir(jar), c.Artifact+"-"+c.Version+".pom"))
	}
	return c
}

// mavenGroup finds where in dirs the group starts, which the layout alone does not tell.
func mavenGroup(dirs []string, pom string) string {
	above := strings.Join(dirs, "/")
	if root := cacheRoot.FindStringIndex(above); root != nil {
		return strings.ReplaceAll(above[root[1]:], "/", ".")
	}
	if group := pomGroup(pom); group != "" && strings.HasSuffix(above, "/"+strings.ReplaceAll(group, ".", "/")) {
		return group
	}
	return ""
}

var (
	// cacheRoot matches up to the group in the caches of Maven, Coursier and rules_jvm_external.
	cacheRoot     = regexp.MustCompile(`^.*/(\.m2/repository|maven2|external/rules_jvm_external[^/]*(/file)?(/v1)?)/`)
	snapshotStamp = regexp.MustCompile(`-\d{8}\.\d{6}-\d+`)
	versionedName = regexp.MustCompile(`-\d`)
)

// pomGroup returns the group that a POM declares or inherits, or "" if it cannot be read.
func pomGroup(path string) string {
	content, err := readDiskFile(path, MaxFileSize)
	if err != nil {
		return ""
	}
	var project struct {
		Group       string `xml:"groupId"`
		ParentGroup string `xml:"parent>groupId"`
	}
	decoder := xml.NewDecoder(strings.NewReader(strings.ToValidUTF8(string(content), "?")))
	decoder.Strict = false
	// A group is ASCII in whatever encoding the file declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if decoder.Decode(&project) != nil {
		return ""
	}
	return strings.TrimSpace(cmp.Or(project.Group, project.ParentGroup))
}

// classifierIn reports whether a file is named artifact-version[-classifier].extension.
func classifierIn(name string, c maven.Coordinates) (classifier string, ok bool) {
	stem := strings.TrimSuffix(name, path.Ext(name))
	if strings.HasSuffix(c.Version, "-SNAPSHOT") {
		stem = snapshotStamp.ReplaceAllString(stem, "-SNAPSHOT")
	}
	rest, ok := strings.CutPrefix(stem+"-", c.Artifact+"-"+c.Version+"-")
	if !ok {
		return "", false
	}
	return strings.TrimSuffix(rest, "-"), true
}

// embeddedCoordinates reads the pom.properties that describes the entry itself. A shaded jar also
// has those of the libraries inside it, and one built by Gradle has only those.
func (e *Entry) embeddedCoordinates() (maven.Coordinates, error) {
	poms := slices.DeleteFunc(slices.Collect(e.Files("META-INF/maven/")), func(name string) bool {
		return path.Base(name) != "pom.properties"
	})
	for _, pom := range poms {
		if len(poms) > 1 && !strings.HasPrefix(e.Name, path.Base(path.Dir(pom))) {
			continue
		}
		content, err := e.Read(pom)
		if err != nil {
			return maven.Coordinates{}, err
		}
		c := parsePomProperties(string(content))
		if c.Group == "" || c.Artifact == "" || c.Version == "" {
			continue
		}
		var named bool
		c.Classifier, named = classifierIn(e.Name, c)
		if named || e.Name == c.Artifact+".jar" || len(poms) == 1 && !e.looksShaded(c) {
			return c, nil
		}
	}
	return maven.Coordinates{}, nil
}

// looksShaded reports whether e is named like another artifact than c, and has classes from
// outside the domain of c's group.
func (e *Entry) looksShaded(c maven.Coordinates) bool {
	labels := strings.SplitN(c.Group, ".", 3)
	domain := strings.Join(labels[:min(len(labels), 2)], ".") + "."
	return (e.Own || versionedName.MatchString(e.Name)) &&
		slices.ContainsFunc(e.Classes(""), func(class string) bool { return !strings.HasPrefix(class, domain) })
}

func parsePomProperties(text string) maven.Coordinates {
	values := map[string]string{}
	for _, line := range splitLines(text) {
		key, value, _ := strings.Cut(line, "=")
		values[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return maven.Coordinates{Group: values["groupId"], Artifact: values["artifactId"], Version: values["version"]}
}
