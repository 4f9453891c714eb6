package classpath

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Parse returns the paths in a class path as the command line gives it: jars and directories
// joined by the system's list separator, or "@file". As for java, "lib/*" stands for the jars in
// lib, and relative paths start at the working directory. POM files, which Maven lists, are left out.
//
// The file holds such lists, one on each line, in UTF-8 or UTF-16. Blank lines, lines that start
// with #, quotes around a line and a leading -cp are ignored.
func Parse(classPath string) ([]string, error) {
	lists := []string{classPath}
	file, isFile := strings.CutPrefix(classPath, "@")
	if isFile {
		var err error
		if lists, err = readLists(file); err != nil {
			return nil, unreadable(diag.Position{Source: file}, err)
		}
	}
	var paths []string
	for _, list := range lists {
		for _, path := range filepath.SplitList(list) {
			switch path = strings.TrimSpace(path); {
			case filepath.Base(path) == "*":
				jars, err := jarsIn(filepath.Dir(path))
				if err != nil {
					return nil, unreadable(diag.Position{Source: path}, err)
				}
				paths = append(paths, jars...)
			case path != "" && filepath.Ext(path) != ".pom":
				paths = append(paths, path)
			}
		}
	}
	if len(paths) == 0 {
		return nil, &diag.Error{
			ID:       "empty-class-path",
			Position: diag.Position{Source: file},
			Message:  "the class path names no jar or directory",
			Fix:      "list the application's jars and directories",
			BazelFix: "add the application's libraries to deps",
		}
	}
	return paths, nil
}

func readLists(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := readAtMost(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), MaxFileSize)
	if err != nil {
		return nil, err
	}
	if slices.Contains(text, 0) {
		return nil, errors.New("it is not text in UTF-8, or in UTF-16 with a byte order mark")
	}
	var lists []string
	for _, line := range splitLines(string(text)) {
		line = strings.TrimSpace(line)
		for _, option := range []string{"-cp", "-classpath", "--class-path"} {
			if rest, ok := strings.CutPrefix(line, option); ok && (rest == "" || strings.ContainsAny(rest[:1], " \t=")) {
				line = strings.TrimLeft(rest, " \t=")
			}
		}
		if !strings.HasPrefix(line, "#") {
			lists = append(lists, unquote(line))
		}
	}
	return lists, nil
}

func splitLines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

func unquote(text string) string {
	if n := len(text); n >= 2 && text[0] == text[n-1] && (text[0] == '"' || text[0] == '\'') {
		return text[1 : n-1]
	}
	return text
}

func jarsIn(dir string) ([]string, error) {
	children, err := os.ReadDir(dir)
	var jars []string
	for _, child := range children {
		if strings.EqualFold(filepath.Ext(child.Name()), ".jar") {
			jars = append(jars, filepath.Join(dir, child.Name()))
		}
	}
	return jars, err
}
