// Package jartest builds jars, directories and class files for tests, without a JDK.
package jartest

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Files maps slash-separated names to contents.
type Files map[string]string

// With returns f and the class files of classes.
func (f Files) With(classes ...Class) Files {
	all := Files{}
	maps.Copy(all, f)
	for _, class := range classes {
		all[internalName(class.Name)+".class"] = string(class.Bytes())
	}
	return all
}

// Classes returns the class files of classes.
func Classes(classes ...Class) Files { return Files{}.With(classes...) }

// WithPom returns f and the pom.properties that Maven writes for "group:artifact:version".
func (f Files) WithPom(coordinates string) Files {
	parts := strings.Split(coordinates, ":")
	all := f.With()
	all["META-INF/maven/"+parts[0]+"/"+parts[1]+"/pom.properties"] =
		"groupId=" + parts[0] + "\nartifactId=" + parts[1] + "\nversion=" + parts[2] + "\n"
	return all
}

// Zip returns the bytes of a jar. Jars inside it are stored, as in a Spring Boot jar, and other
// files are compressed.
func Zip(files Files) string {
	var content bytes.Buffer
	jar := zip.NewWriter(&content)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate}
		if strings.HasSuffix(name, ".jar") {
			header.Method = zip.Store
		}
		w, err := jar.CreateHeader(header)
		if err == nil {
			_, err = w.Write([]byte(files[name]))
		}
		if err != nil {
			panic(err)
		}
	}
	if err := jar.Close(); err != nil {
		panic(err)
	}
	return content.String()
}

// Jar writes a jar in a new temporary directory and returns its path. The name may have directories.
func Jar(t testing.TB, name string, files Files) string {
	t.Helper()
	return filepath.Join(Dir(t, Files{name: Zip(files)}), name)
}

// Dir writes files into a new temporary directory and returns its path.
func Dir(t testing.TB, files Files) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Library is a jar inside a Spring Boot jar.
type Library struct {
	Name  string
	Files Files
}

// Boot returns the files of a Spring Boot executable jar, with libraries in classpath.idx in order.
func Boot(startClass string, application Files, libraries ...Library) Files {
	files := Files{
		"META-INF/MANIFEST.MF": "Manifest-Version: 1.0\r\n" +
			"Main-Class: org.springframework.boot.loader.launch.JarLauncher\r\nStart-Class: " + startClass + "\r\n" +
			"Spring-Boot-Classes: BOOT-INF/classes/\r\nSpring-Boot-Lib: BOOT-INF/lib/\r\n" +
			"Spring-Boot-Classpath-Index: BOOT-INF/classpath.idx\r\n\r\n",
	}.With(Class{Name: "org.springframework.boot.loader.launch.JarLauncher"})
	for name, content := range application {
		if !strings.HasPrefix(name, "META-INF/") {
			name = "BOOT-INF/classes/" + name
		}
		files[name] = content
	}
	for _, library := range libraries {
		files["BOOT-INF/lib/"+library.Name] = Zip(library.Files)
		files["BOOT-INF/classpath.idx"] += `- "BOOT-INF/lib/` + library.Name + "\"\n"
	}
	return files
}
