//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The shape of a generated jar. Real class paths have metadata in far fewer of their jars.
const (
	classesPerJar = 300
	// Each jar has this many legacy and this many unified entries. A fifth of them are for types
	// that all jars share, so that there is something to unite.
	entriesPerFile = 25
)

// generate writes the jars that dir lacks, and returns a file that lists the first count of them.
func generate(dir string, count int) (string, error) {
	var paths strings.Builder
	for i := range count {
		path := filepath.Join(dir, fmt.Sprintf("lib%d-1.0.jar", i))
		fmt.Fprintln(&paths, path)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := writeJar(path, i); err != nil {
			return "", err
		}
	}
	list := filepath.Join(dir, "classpath.txt")
	return list, os.WriteFile(list, []byte(paths.String()), 0o644)
}

func writeJar(path string, index int) error {
	name := fmt.Sprintf("lib%d", index)
	metadata := "META-INF/native-image/org.example/" + name + "/"
	files := map[string]string{
		"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\n\r\n",
		"META-INF/maven/org.example/" + name + "/pom.properties": "groupId=org.example\nartifactId=" + name + "\nversion=1.0\n",
		metadata + "native-image.properties":                     "Args = --initialize-at-run-time=org.example." + name + " -H:ResourceConfigurationResources=${.}/resources.json\n",
		metadata + "resources.json":                              `{"resources": {"includes": [{"pattern": "` + name + `/.*\\.xml"}]}}`,
		metadata + "reflect-config.json":                         entries(name, "name"),
		metadata + "reachability-metadata.json":                  `{"reflection": ` + entries(name, "type") + `}`,
	}
	var content bytes.Buffer
	jar := zip.NewWriter(&content)
	for file, text := range files {
		w, err := jar.Create(file)
		if err != nil {
			return err
		}
		if _, err := w.Write([]byte(text)); err != nil {
			return err
		}
	}
	// Merging lists classes, and checking reads a few from each jar, so their content matters little.
	for i := range classesPerJar {
		header := &zip.FileHeader{Name: fmt.Sprintf("org/example/%s/part%d/GeneratedClass%d.class", name, i%10, i)}
		if _, err := jar.CreateRaw(header); err != nil {
			return err
		}
	}
	if err := jar.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o644)
}

func entries(library, key string) string {
	all := make([]string, entriesPerFile)
	for i := range all {
		class := fmt.Sprintf("org.example.%s.part%d.GeneratedClass%d", library, i%10, i)
		if i%5 == 0 {
			class = fmt.Sprintf("org.example.Shared%d", i)
		}
		all[i] = fmt.Sprintf(`{%q: %q, "allDeclaredFields": true, "methods": [{"name": "<init>", "parameterTypes": []}, {"name": %q, "parameterTypes": ["java.lang.String", "int"]}]}`, key, class, library)
	}
	return "[\n  " + strings.Join(all, ",\n  ") + "\n]"
}
