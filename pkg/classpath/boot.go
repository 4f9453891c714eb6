package classpath

import (
	"archive/zip"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
)

// bootLoaderService registers a class of Spring Boot's launcher, which is not part of the application.
const bootLoaderService = "META-INF/services/java.nio.file.spi.FileSystemProvider"

// bootLayout returns the directories of a Spring Boot executable jar or war, if e is one.
func (e *Entry) bootLayout() (classes, lib string, ok bool) {
	directory := func(attribute, usual string) string {
		return strings.TrimSuffix(cmp.Or(e.Attribute(attribute), usual), "/") + "/"
	}
	classes, lib = directory("Spring-Boot-Classes", "BOOT-INF/classes"), directory("Spring-Boot-Lib", "BOOT-INF/lib")
	return classes, lib, e.HasPrefix(classes) || e.HasPrefix(lib)
}

// expandBoot returns the application's classes and then its libraries.
func (e *Entry) expandBoot(ctx context.Context, classes, lib string) ([]*Entry, error) {
	if e.jar == nil {
		return nil, &diag.Error{
			ID:       "unpacked-boot-jar",
			Position: e.Position(""),
			Message:  "this directory is an unpacked Spring Boot jar",
			Fix:      "give the jar itself",
		}
	}
	application, err := e.bootApplication(classes)
	if err != nil {
		return nil, err
	}
	names, err := e.bootLibraries(lib)
	if err != nil {
		return nil, err
	}
	libraries, err := inParallel(ctx, names, e.openNested)
	return append([]*Entry{application}, libraries...), err
}

// bootApplication undoes the repackaging, which moves the application's files into classes but
// leaves most of its META-INF at the top of the jar.
func (e *Entry) bootApplication(classes string) (*Entry, error) {
	application := *e
	application.Name = strings.TrimSuffix(e.Name, path.Ext(e.Name))
	application.Own, application.bootClasses, application.files = true, classes, nil
	for _, f := range e.files {
		f.name, f.inBootClasses = strings.CutPrefix(f.name, classes)
		if f.name == bootLoaderService && !f.inBootClasses {
			providers, err := e.Read(f.name)
			if err != nil {
				return nil, err
			}
			if strings.Contains(string(providers), "org.springframework.boot.loader.") {
				continue
			}
		}
		if f.inBootClasses || strings.HasPrefix(f.name, "META-INF/") && !e.Has(classes+f.name) {
			application.files = append(application.files, f)
		}
	}
	application.sortFiles()
	return &application, nil
}

// bootLibraries returns the nested jars in the order of classpath.idx, then any others in the
// order in which they are stored.
func (e *Entry) bootLibraries(lib string) ([]string, error) {
	var names []string
	listed := map[string]bool{}
	if index := cmp.Or(e.Attribute("Spring-Boot-Classpath-Index"), "BOOT-INF/classpath.idx"); e.Has(index) {
		content, err := e.Read(index)
		if err != nil {
			return nil, err
		}
		for _, line := range splitLines(string(content)) {
			name := unquote(strings.TrimPrefix(strings.TrimSpace(line), "- "))
			if name != "" && !strings.Contains(name, "/") {
				name = lib + name // Spring Boot 2.3 lists bare names.
			}
			if name != "" && !listed[name] {
				names, listed[name] = append(names, name), true
			}
		}
	}
	others := slices.DeleteFunc(slices.Clone(e.files), func(f file) bool {
		return listed[f.name] || !strings.HasPrefix(f.name, lib) || !strings.HasSuffix(f.name, ".jar")
	})
	slices.SortFunc(others, func(a, b file) int { return cmp.Compare(a.offset, b.offset) })
	for _, f := range others {
		names = append(names, f.name)
	}
	return names, nil
}

func (e *Entry) openNested(name string) (*Entry, error) {
	jar, err := e.nestedSpan(name)
	if err != nil {
		return nil, err
	}
	nested := &Entry{Name: plainName(name), Path: e.Path, Location: e.Position(name).String(), inflaters: e.inflaters}
	if _, err := nested.listJar(jar); err != nil {
		return nil, err
	}
	if err := nested.readManifest(); err != nil {
		return nil, err
	}
	nested.Coordinates, err = nested.embeddedCoordinates()
	return nested, err
}

// nestedSpan reads a nested jar in place unless it is compressed.
func (e *Entry) nestedSpan(name string) (span, error) {
	i, found := e.search(name)
	if !found || e.files[i].method != zip.Store {
		content, err := e.readAtMost(name, maxStagedFileSize)
		return span{memory: content, size: int64(len(content))}, err
	}
	jar := span{path: e.jar.path, memory: e.jar.memory, size: e.files[i].size}
	err := e.jar.read(func(r *io.SectionReader) (err error) {
		jar.start, err = e.files[i].dataStart(r)
		return err
	})
	if err != nil {
		return span{}, unreadable(e.Position(name), err)
	}
	return jar, nil
}
