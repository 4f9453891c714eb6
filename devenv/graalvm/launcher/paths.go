package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
)

var slashes = regexp.MustCompile(`/+`)

// tidy drops repeated and final slashes. Like Java, and unlike filepath.Clean, it keeps . and ..
func tidy(path string) string {
	path = slashes.ReplaceAllString(path, "/")
	if path == "/" {
		return path
	}
	return strings.TrimSuffix(path, "/")
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return tidy(path)
	}
	return tidy(dir + "/" + path)
}

// realPath fails if the file does not exist.
func (l *launcher) realPath(path string) (string, error) {
	return filepath.EvalSymlinks(resolve(l.workDir, path))
}

func jarsIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var jars []string
	for _, entry := range entries {
		if strings.EqualFold(filepath.Ext(entry.Name()), ".jar") {
			jars = append(jars, dir+"/"+entry.Name())
		}
	}
	return jars, err
}

// The builder parses the origins of options as URIs, and Java escapes its two kinds differently.

func fileURI(path string) string {
	return "file://" + escape(path, func(rune) bool { return false })
}

func jarURI(jar, entry string) string {
	return "jar:file://" + escape(jar+"!/"+entry, func(c rune) bool {
		return strings.ContainsRune("?[]", c) || c > unicode.MaxASCII && !unicode.IsSpace(c) && !unicode.IsControl(c)
	})
}

func escape(path string, alsoSafe func(rune) bool) string {
	var escaped strings.Builder
	for _, c := range path {
		alphanumeric := c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c))
		if alphanumeric || strings.ContainsRune("-_.!~*'():@&=+$,;/", c) || alsoSafe(c) {
			escaped.WriteRune(c)
			continue
		}
		for _, b := range []byte(string(c)) {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}
