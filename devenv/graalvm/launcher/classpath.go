package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// addClassPath takes the value of -cp.
func (r *request) addClassPath(classPath string) error {
	for entry := range strings.SplitSeq(classPath, ":") {
		entries := []string{entry}
		if dir, name := filepath.Split(tidy(entry)); name == "*" {
			var err error
			if entries, err = jarsIn(resolve(r.workDir, dir)); err != nil {
				return fmt.Errorf("expanding %s: %w", entry, err)
			}
		}
		for _, entry := range entries {
			if err := r.addEntry(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

// addEntry puts a jar or directory on the class path and applies its metadata, once.
func (r *request) addEntry(entry string) error {
	path, err := r.realPath(entry)
	exists := err == nil
	if !exists { // The java command allows that too.
		path = resolve(r.workDir, entry)
		if r.verbose {
			r.warn("the class path entry %s does not exist", entry)
		}
	}
	if !r.classPath.add(path) || !exists {
		return nil
	}
	if !startsLikeZip(path) {
		return r.scanDirectory(path)
	}
	jar, manifest, err := openJar(path)
	if err != nil {
		return err
	}
	defer jar.Close()
	if neighbours, ok := manifest["class-path"]; ok {
		for _, neighbour := range splitLikeJava(neighbours, whitespace) {
			if err := r.addEntry(filepath.Clean(resolve(filepath.Dir(path), neighbour))); err != nil {
				return err
			}
		}
	}
	return r.scanJar(path, &jar.Reader)
}

// addMainJar takes the value of -jar.
func (r *request) addMainJar(name string) error {
	path, err := r.realPath(name)
	if err != nil {
		return err
	}
	jar, manifest, err := openJar(path)
	if err != nil {
		return err
	}
	defer jar.Close()
	mainClass, ok := manifest["main-class"]
	if !ok {
		return fmt.Errorf("%s has no manifest with a Main-Class", path)
	}
	r.fromJar = true
	origin := "@manifest from " + fileURI(path)
	if _, index := r.lastValue("Name"); index < 0 {
		r.builderArgs = append(r.builderArgs, "-H:Name"+origin+"="+strings.TrimSuffix(filepath.Base(path), ".jar"))
	}
	r.builderArgs = append(r.builderArgs, "-H:Class"+origin+"="+mainClass)
	for _, attribute := range []string{"Add-Opens", "Add-Exports"} {
		for pkg := range strings.FieldsSeq(manifest[strings.ToLower(attribute)]) {
			r.builderArgs = append(r.builderArgs, "-H:"+strings.Replace(attribute, "-", "", 1)+"="+pkg+"=ALL-UNNAMED")
		}
	}
	if modules, ok := manifest["enable-native-access"]; ok {
		if modules != "ALL-UNNAMED" {
			return fmt.Errorf("%s: Enable-Native-Access must be ALL-UNNAMED", path)
		}
		r.libraryJVM = append(r.libraryJVM, "--enable-native-access="+modules)
	}
	return r.addEntry(path)
}

// startsLikeZip is how the driver tells a jar: one behind a shell script is not scanned.
func startsLikeZip(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic := make([]byte, 4)
	_, err = io.ReadFull(file, magic)
	return err == nil && slices.Contains([]string{"PK\x03\x04", "PK\x05\x06", "PK\x07\x08"}, string(magic))
}

// openJar also returns the main attributes of the jar's manifest, by their names in lower case.
func openJar(path string) (*zip.ReadCloser, map[string]string, error) {
	jar, err := zip.OpenReader(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s is not a readable jar: %w", path, err)
	}
	manifest, err := readManifest(&jar.Reader)
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("the manifest of %s is damaged: %w", path, err), jar.Close())
	}
	return jar, manifest, nil
}

var manifestAttribute = regexp.MustCompile(`^([\w-]{1,70}): (.*)$`)

func readManifest(jar *zip.Reader) (map[string]string, error) {
	attributes := map[string]string{}
	index := slices.IndexFunc(jar.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, "META-INF/MANIFEST.MF") })
	if index < 0 {
		return attributes, nil
	}
	data, err := readAll(jar.File[index].Open)
	if err != nil {
		return nil, err
	}
	text := lineBreak.ReplaceAllString(string(data), "\n")
	text = text[:strings.LastIndex(text, "\n")+1] // Java ignores a last line that has no end.
	for line := range strings.SplitSeq(strings.ReplaceAll(text, "\n ", ""), "\n") {
		if line == "" {
			break
		}
		parts := manifestAttribute.FindStringSubmatch(line)
		if parts == nil {
			return nil, fmt.Errorf("%q is not an attribute", line)
		}
		attributes[strings.ToLower(parts[1])] = parts[2]
	}
	return attributes, nil
}

// maxFileSize limits a manifest or a properties file, which are read into memory.
const maxFileSize = 16 << 20

func readAll(open func() (io.ReadCloser, error)) ([]byte, error) {
	file, err := open()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, fmt.Errorf("it is larger than %d MiB", maxFileSize>>20)
	}
	return data, err
}
