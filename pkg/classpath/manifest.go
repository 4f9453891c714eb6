package classpath

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	manifestFile = "META-INF/MANIFEST.MF"
	versionsDir  = "META-INF/versions/"
)

// Attribute returns a main attribute of the entry's manifest, such as Main-Class or Spring Boot's
// Start-Class, or "".
func (e *Entry) Attribute(name string) string { return e.manifest[strings.ToLower(name)] }

func (e *Entry) readManifest() error {
	if !e.Has(manifestFile) {
		return nil
	}
	content, err := e.Read(manifestFile)
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(content), "\r\n", "\n"), "\r", "\n")
	mainSection, _, _ := strings.Cut(text, "\n\n")
	e.manifest = map[string]string{}
	for line := range strings.Lines(strings.ReplaceAll(mainSection, "\n ", "")) {
		if key, value, ok := strings.Cut(line, ":"); ok {
			// Copies let go of the sections that follow, which are long in a signed jar.
			e.manifest[strings.Clone(strings.ToLower(key))] = strings.Clone(strings.TrimSpace(value))
		}
	}
	if e.jar != nil && strings.EqualFold(e.Attribute("Multi-Release"), "true") {
		e.findReleases()
	}
	return nil
}

func (e *Entry) findReleases() {
	for name := range e.Files(versionsDir) {
		number, _, _ := strings.Cut(name[len(versionsDir):], "/")
		if release, err := strconv.Atoi(number); err == nil && !slices.Contains(e.releases, release) {
			e.releases = append(e.releases, release)
		}
	}
	slices.Sort(e.releases)
	slices.Reverse(e.releases)
}

// manifestClassPath returns the paths in a jar's Class-Path that exist; Java skips the others too.
func (e *Entry) manifestClassPath() []string {
	if e.IsDirectory() || e.Location != e.Path {
		return nil
	}
	var paths []string
	for reference := range strings.FieldsSeq(e.Attribute("Class-Path")) {
		address, err := url.Parse(reference)
		if err != nil || address.Scheme != "" && address.Scheme != "file" || address.Host != "" {
			continue
		}
		path := filepath.FromSlash(address.Path)
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(e.Path), path)
		}
		// Many libraries list ".", which would bring in whatever lies beside them.
		if _, err := os.Stat(path); err == nil && path != filepath.Dir(e.Path) {
			paths = append(paths, path)
		}
	}
	return paths
}
