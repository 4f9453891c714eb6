package main

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	metadataDir    = "META-INF/native-image"
	propertiesName = "native-image.properties"
)

// metadataKinds lists the files that count, in the order in which they are applied, each with the
// builder option that loads it.
var metadataKinds = []struct{ name, option string }{
	{propertiesName, ""},
	{"reachability-metadata.json", "ReachabilityMetadataResources"},
	{"jni-config.json", "JNIConfigurationResources"},
	{"reflect-config.json", "ReflectionConfigurationResources"},
	{"resource-config.json", "ResourceConfigurationResources"},
	{"proxy-config.json", "DynamicProxyConfigurationResources"},
	{"serialization-config.json", "SerializationConfigurationResources"},
	{"serialization-deny-config.json", "SerializationDenyConfigurationResources"},
	{"predefined-classes-config.json", "PredefinedClassesConfigurationResources"},
}

// A metadataFile is a file below metadataDir in a class path entry.
type metadataFile struct {
	name     string // relative to the entry
	location string // what --exclude-config sees
	uri      string
	open     func() (io.ReadCloser, error)
}

// An exclusion is one --exclude-config.
type exclusion struct{ entry, file *regexp.Regexp }

func (r *request) takeExclusion(list *argList) error {
	var patterns [2]*regexp.Regexp
	for i := range patterns {
		text, err := list.valueOf("--exclude-config")
		if err != nil {
			return err
		}
		if patterns[i], err = compileJavaPattern(text); err != nil {
			return fmt.Errorf("--exclude-config: %w", err)
		}
	}
	r.exclusions = append(r.exclusions, exclusion{patterns[0], patterns[1]})
	return nil
}

func (r *request) scanDirectory(dir string) error {
	root := filepath.Join(dir, metadataDir)
	if !isDir(root) {
		return nil
	}
	var files []metadataFile
	err := filepath.WalkDir(root, func(file string, _ fs.DirEntry, err error) error {
		name := metadataDir + strings.TrimPrefix(file, root)
		files = append(files, metadataFile{name, file, fileURI(file), func() (io.ReadCloser, error) { return os.Open(file) }})
		return err
	})
	if err != nil {
		return err
	}
	return r.applyMetadata(dir, files)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (r *request) scanJar(jarPath string, jar *zip.Reader) error {
	var files []metadataFile
	for _, file := range jar.File {
		if slices.ContainsFunc(strings.Split(file.Name, "/"), func(part string) bool { return part == "." || part == ".." }) {
			return fmt.Errorf("%s has the entry %s, and Java refuses . and .. in such a name", jarPath, file.Name)
		}
		if name := strings.Trim(file.Name, "/"); strings.HasPrefix(name, metadataDir+"/") {
			files = append(files, metadataFile{name, "/" + name, jarURI(jarPath, name), file.Open})
		}
	}
	return r.applyMetadata(jarPath, inZipWalkOrder(files))
}

// inZipWalkOrder sorts a jar's files as Java's zip file system walks them, which decides between
// properties files that set the same option: depth first, and in each directory the last one first.
// A directory stands where its own entry does or, without one, where its first file does.
func inZipWalkOrder(files []metadataFile) []metadataFile {
	position := map[string]int{}
	var distinct []metadataFile
	for i, file := range files {
		if first, repeated := position[file.name]; repeated {
			distinct[first] = files[i]
			continue
		}
		position[file.name] = len(distinct)
		distinct = append(distinct, file)
	}
	keys := map[string][]int{}
	for i, file := range distinct {
		attachedAt := i
		for name := file.name; name != metadataDir; name = path.Dir(name) {
			if _, known := position[name]; !known {
				position[name] = attachedAt
			}
			attachedAt = position[name]
			keys[file.name] = slices.Insert(keys[file.name], 0, -attachedAt)
		}
	}
	slices.SortFunc(distinct, func(a, b metadataFile) int { return slices.Compare(keys[a.name], keys[b.name]) })
	return distinct
}

func (r *request) applyMetadata(entry string, files []metadataFile) error {
	for _, kind := range metadataKinds {
		for _, file := range files {
			if path.Base(file.name) != kind.name || r.excludes(entry, file) {
				continue
			}
			if r.verbose {
				fmt.Fprintln(r.stdout, "Apply", file.uri)
			}
			if kind.name != propertiesName {
				r.builderArgs = append(r.builderArgs, "-H:"+kind.option+"@"+file.uri+apiSuffix+"="+file.name)
			} else if err := r.applyProperties(file); err != nil {
				return fmt.Errorf("%s: %w", file.uri, err)
			}
		}
	}
	return nil
}

func (r *request) excludes(entry string, file metadataFile) bool {
	return slices.ContainsFunc(r.exclusions, func(e exclusion) bool {
		return e.entry.MatchString(entry) && e.file.MatchString(file.location)
	})
}

func (r *request) applyProperties(file metadataFile) error {
	data, err := readAll(file.open)
	if err != nil {
		return err
	}
	properties, err := parseProperties(data)
	if err != nil {
		return err
	}
	if _, ok := properties["ForceOnModulePath"]; ok {
		return unsupported("ForceOnModulePath")
	}
	variables := strings.NewReplacer("${.}", path.Dir(file.name), "${java.home}", r.home.dir)
	words := func(key string) (words []string) {
		if value, ok := properties[key]; ok {
			for _, word := range splitLikeJava(value, whitespace) {
				words = append(words, variables.Replace(word))
			}
		}
		return words
	}
	if name, ok := properties["ImageName"]; ok {
		r.builderArgs = append(r.builderArgs, "-H:Name@"+file.uri+"="+variables.Replace(name))
	}
	r.libraryJVM = append(r.libraryJVM, words("JavaArgs")...)
	for _, word := range words("ProvidedHostedOptions") {
		name, takesValue := strings.CutSuffix(word, "=")
		r.options[name] = builderOption{Boolean: !takesValue}
	}
	return r.apply(words("Args"), file.uri)
}
