//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The shape of the generated class path. Real ones have metadata in far fewer of their jars.
const (
	// One jar in ownEvery is the user's own, with services of three classes each and a native_hints.
	ownEvery       = 4
	servicesPerJar = 10
	// The others are published. Each has entriesPerFile legacy and as many unified entries. A fifth
	// of those are for types that all jars share, so that there is something to unite.
	classesPerJar  = 200
	entriesPerFile = 25
)

// program holds the flags that name the parts of a generated program, relative to the directory.
type program struct {
	classPath, own, declarations, annotations []string
}

// generate writes the inputs of the given size, except for jars that a smaller size has left.
func generate(jars int) (p program, _ error) {
	t, err := loadTemplates()
	if err != nil {
		return p, err
	}
	var faults []error
	jar := func(name string, own bool, files func() []zipFile) {
		name = filepath.Join("jars", name)
		if p.classPath = append(p.classPath, "--classpath="+name); own {
			p.own = append(p.own, "--own="+name)
		}
		if _, err := os.Stat(filepath.Join(*dir, name)); err != nil {
			faults = append(faults, writeJar(filepath.Join(*dir, name), files()))
		}
	}
	declare := func(name, content string) string {
		path := filepath.Join("hints", name+".json")
		faults = append(faults, writeFile(filepath.Join(*dir, path), fmt.Sprintf(`{"label": "//%s:hints", %s}`, name, content)))
		return "--declarations=" + path
	}
	jar("app.jar", true, func() []zipFile { return t.copies(0, "com/shop/Main", "com/shop/Json", "com/shop/Bound") })
	for i := range jars / ownEvery {
		name := fmt.Sprint("own", i)
		jar(name+".jar", true, func() []zipFile { return t.ownJar(i) })
		p.declarations = append(p.declarations, declare(name, fmt.Sprintf(
			`"reflection": ["com.shop.%s.*"], "data_binding_jars": ["jars/%s.jar"], "resources": ["shop/%[2]s/*.txt"]`, part(i*servicesPerJar), name)))
	}
	jar("common-1.0.jar", false, func() []zipFile { return append(t.copies(0, "com/fasterxml/", "org/library/"), pom("common")) })
	for i := len(p.classPath); i < jars; i++ {
		name := fmt.Sprint("lib", i-len(p.own))
		jar(name+"-1.0.jar", false, func() []zipFile { return t.publishedJar(name) })
	}
	p.annotations = []string{
		declare("bound", `"data_binding_annotations": ["com.shop.Bound"]`),
		declare("kept", `"reflection_annotations": ["org.library.Keep"]`),
	}
	return p, errors.Join(errors.Join(faults...), writeReport(jars, 1), writeReport(jars, 2))
}

// templates are the classes that testdata compiles to.
type templates struct {
	classes []zipFile
	// service holds the classes of a service, which fill the published jars under other names.
	// Those are read and never parsed.
	service []zipFile
}

const servicePackage = "com/shop/part00000/"

func loadTemplates() (t templates, _ error) {
	out := filepath.Join(*dir, "classes")
	if _, err := os.Stat(out); err != nil {
		sources, _ := filepath.Glob("width/testdata/*.java")
		javac := filepath.Join(os.Getenv("GRAALVM_HOME"), "bin", "javac")
		if _, _, err := execute("", javac, append(sources, "width/testdata/next/Service.java", "-g", "-d", out)...); err != nil {
			return t, err
		}
	}
	classes := os.DirFS(out)
	err := fs.WalkDir(classes, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(classes, name)
		t.classes = append(t.classes, zipFile{name: name, content: content})
		return err
	})
	t.service = t.copies(0, servicePackage)
	return t, err
}

// part has the length of the templates' names, so that their class files stay valid.
func part(number int) string { return fmt.Sprintf("p%08d", number) }

// copies returns the classes with one of the prefixes, as they are for the numbered service.
func (t templates) copies(number int, prefixes ...string) (files []zipFile) {
	for _, class := range t.classes {
		for _, prefix := range prefixes {
			if strings.HasPrefix(class.name, prefix) {
				content := bytes.ReplaceAll(class.content, []byte("part00000"), []byte(part(number)))
				content = bytes.ReplaceAll(content, []byte("next00000"), []byte(part(number+1)))
				files = append(files, deflated(strings.Replace(class.name, "part00000", part(number), 1), content))
			}
		}
	}
	return files
}

func (t templates) ownJar(index int) []zipFile {
	files := []zipFile{deflated(fmt.Sprintf("shop/own%d/text.txt", index), []byte("text"))}
	for i := range servicesPerJar {
		files = append(files, t.copies(index*servicesPerJar+i, servicePackage)...)
	}
	return files
}

func (t templates) publishedJar(name string) []zipFile {
	metadata := "META-INF/native-image/org.example/" + name + "/"
	files := []zipFile{
		pom(name),
		deflated("META-INF/MANIFEST.MF", []byte("Manifest-Version: 1.0\r\n\r\n")),
		deflated(metadata+"native-image.properties", []byte("Args = --initialize-at-run-time=org.example."+name+" -H:ResourceConfigurationResources=${.}/resources.json\n")),
		deflated(metadata+"resources.json", []byte(`{"resources": {"includes": [{"pattern": "`+name+`/.*\\.xml"}]}}`)),
		deflated(metadata+"reflect-config.json", []byte(entries(name, "name"))),
		deflated(metadata+"reachability-metadata.json", []byte(`{"reflection": `+entries(name, "type")+`}`)),
	}
	for i := range classesPerJar {
		class := t.service[i%len(t.service)]
		class.name = fmt.Sprintf("org/example/%s/part%d/GeneratedClass%d.class", name, i%10, i)
		files = append(files, class)
	}
	return files
}

func pom(artifact string) zipFile {
	return deflated("META-INF/maven/org.example/"+artifact+"/pom.properties", []byte("groupId=org.example\nartifactId="+artifact+"\nversion=1.0\n"))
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
