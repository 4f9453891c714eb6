package gazelle

import (
	"path"
	"regexp"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/metadata"
)

// All paths in this file are relative to the repository, whose root is "".

// sourceSetPattern finds the layout of Maven and Gradle, as in shop/src/main/resources.
var sourceSetPattern = regexp.MustCompile(`^(?:(.*)/)?src/([^/]+)/(?:java|kotlin|resources)(?:/|$)`)

// sourceSet returns the project that a path lies in, and a name such as main or test.
func sourceSet(file string) (project, name string, found bool) {
	match := sourceSetPattern.FindStringSubmatch(file)
	if match == nil {
		return "", "", false
	}
	return match[1], match[2], true
}

func isTestCode(file string) bool {
	_, name, _ := sourceSet(file)
	return strings.HasPrefix(name, "test") || strings.HasSuffix(name, "Test") || strings.HasSuffix(name, "-test") ||
		strings.Contains("/"+file+"/", "/javatests/")
}

// hintRoot returns the directory whose META-INF/native-image folder holds a file.
func hintRoot(file string) (root string, found bool) {
	root, _, found = strings.Cut("/"+file+"/", "/"+metadata.Root)
	return strings.TrimPrefix(root, "/"), found
}

// A scope names the programs that a folder's hints are for.
func scopeAt(dir string) string    { return "at " + dir }
func scopeBelow(dir string) string { return "below " + dir }

// scopesOfHints returns the scopes that the folder in root serves.
func scopesOfHints(root string) []string {
	project, name, found := sourceSet(root)
	switch {
	case found && name == "main":
		// Not all that is below the project, which may hold other projects.
		return []string{scopeAt(project), scopeBelow(path.Join(project, "src", name))}
	case found:
		return []string{scopeBelow(path.Join(project, "src", name))}
	case path.Base(root) == "resources":
		return []string{scopeBelow(parent(root))}
	}
	return []string{scopeBelow(root)}
}

// scopesOfProgram returns the scopes that a program in dir belongs to.
func scopesOfProgram(dir string) []string {
	scopes := []string{scopeAt(dir), scopeBelow("")}
	for ; dir != ""; dir = parent(dir) {
		scopes = append(scopes, scopeBelow(dir))
	}
	return scopes
}

func parent(file string) string { return file[:max(0, strings.LastIndexByte(file, '/'))] }
