package classpath

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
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

func readAtMost(r io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(r, limit+1))
	if int64(len(content)) > limit {
		return nil, sizeError(limit)
	}
	return content, err
}

// sizeError is the limit in bytes that a file exceeds.
type sizeError int64

func (e sizeError) Error() string { return fmt.Sprintf("it is larger than the limit of %d MiB", e>>20) }

// damageError says what is wrong with the structure of a jar.
type damageError string

func (e damageError) Error() string { return string(e) }

// unreadable turns any failure to read into a fault at a position.
func unreadable(at diag.Position, cause error) error {
	fault := &diag.Error{ID: "unreadable-file", Position: at, Message: "cannot be read: " + cause.Error(), Cause: cause}
	if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
		fault.Message = "cannot be read: " + pathError.Err.Error()
	}
	switch {
	case errors.Is(cause, fs.ErrNotExist):
		fault.ID, fault.Fix = "missing-file", "correct the path, or build or download the file first"
	case errors.As(cause, new(sizeError)):
		fault.ID = "file-too-large"
	case errors.As(cause, new(damageError)):
		fault.ID, fault.Message, fault.Fix = "damaged-jar", cause.Error(), "delete the file, then download or build it again"
	}
	return fault
}
