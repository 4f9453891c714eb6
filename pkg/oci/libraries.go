package oci

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/executable"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

var triples = map[string]string{"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu"}

// libraryDirectories are where the distributions' loaders look.
func libraryDirectories(architecture string) []string {
	triple := triples[architecture]
	return []string{"/lib/" + triple, "/usr/lib/" + triple, "/lib64", "/usr/lib64", "/lib", "/usr/lib"}
}

// deviceLibraries are the JDK's libraries for a display or a sound card. GraalVM copies them along
// with the rest of AWT, and a container does not load them.
var deviceLibraries = []string{"libawt_xawt.so", "libjawt.so", "libjsound.so", "libsplashscreen.so"}

// shims stand in for the JVM. GraalVM writes them if a side library can be loaded at all.
var shims = []string{"libjava.so", "libjvm.so"}

// linker finds what the loader will look for.
type linker struct {
	architecture string
	// candidates returns the files that may be a library of that name, or a loader at that path.
	candidates func(name string) []string
	// place and fix word the errors.
	place, fix, bazelFix string

	// loader is the executable's interpreter, if it has one.
	loader string
	// found holds the file for each name, the loader's path included.
	found map[string]string
	// beside holds the side libraries, which find each other first.
	beside map[string]string
	faults []error
}

// link finds all that the program, its side libraries and the extra libraries need.
func (l *linker) link(program Executable, extra []string) error {
	info, err := executable.Inspect(program.Path)
	if err != nil {
		return err
	}
	l.loader, l.found, l.beside = info.Interpreter, map[string]string{}, map[string]string{}
	if l.loader == "" {
		if len(extra) > 0 {
			return &diag.Error{ID: "missing-library", Position: diag.Position{Source: program.Path}, Message: "a static executable cannot load " + extra[0]}
		}
		return nil
	}
	for _, name := range append([]string{l.loader}, extra...) {
		l.require(program.Path, name)
	}
	l.follow(program.Path, filepath.Base(program.Path))

	if program.SideLibraries != "" {
		entries, err := os.ReadDir(program.SideLibraries)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".so" {
				l.beside[entry.Name()] = filepath.Join(program.SideLibraries, entry.Name())
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.beside)) {
		if !slices.Contains(deviceLibraries, name) {
			l.follow(l.beside[name], name)
		}
	}
	return errors.Join(l.faults...)
}

// find returns "" for a library that is not there.
func (l *linker) find(name string) string {
	if file, known := l.found[name]; known {
		return file
	}
	for _, file := range l.candidates(name) {
		if info, err := executable.Inspect(file); err == nil && info.Architecture == l.architecture {
			l.found[name] = file
			l.follow(file, path.Base(name))
			return file
		}
	}
	return ""
}

func (l *linker) require(user, name string) string {
	file := l.find(name)
	if file == "" {
		l.fail("missing-library", "%s needs %s, and %s has none for %s", filepath.Base(user), name, l.place, l.architecture)
	}
	return file
}

// follow finds the libraries that a file names, and checks that they are new enough.
func (l *linker) follow(file, name string) {
	info, err := executable.Inspect(file)
	if err != nil {
		l.faults = append(l.faults, err)
		return
	}
	for _, needed := range info.Libraries {
		if l.beside[needed] != "" || slices.Contains(shims, needed) && l.beside[name] != "" {
			continue
		}
		if library := l.require(name, needed); library != "" {
			missing, err := missingVersion(file, needed, library)
			if err != nil {
				l.faults = append(l.faults, err)
			} else if missing != "" {
				l.fail("old-library", "%s needs %s, and the %s in %s is older", name, missing, needed, l.place)
			}
		}
	}
}

func (l *linker) fail(id, format string, args ...any) {
	l.faults = append(l.faults, &diag.Error{ID: id, Message: fmt.Sprintf(format, args...), Fix: l.fix, BazelFix: l.bazelFix})
}

// missingVersion makes the loader's own check: it returns a symbol version, such as GLIBC_2.34,
// that the user asks of the named library and that the library lacks.
func missingVersion(user, name, library string) (string, error) {
	needs, err := readVersions(user, elf.SHT_GNU_VERNEED, (*elf.File).DynamicVersionNeeds)
	if err != nil {
		return "", err
	}
	defined, err := readVersions(library, elf.SHT_GNU_VERDEF, (*elf.File).DynamicVersions)
	if len(defined) == 0 {
		return "", err
	}
	var missing []string
	for _, need := range needs {
		for _, version := range need.Needs {
			has := slices.ContainsFunc(defined, func(v elf.DynamicVersion) bool { return v.Name == version.Dep })
			if need.Name == name && !has && version.Flags&elf.VER_FLG_WEAK == 0 {
				missing = append(missing, version.Dep)
			}
		}
	}
	if len(missing) == 0 {
		return "", nil
	}
	return slices.MaxFunc(missing, maven.CompareVersions), nil
}

func readVersions[T any](path string, section elf.SectionType, read func(*elf.File) ([]T, error)) ([]T, error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if file.SectionByType(section) == nil || file.SectionByType(elf.SHT_GNU_VERSYM) == nil {
		return nil, nil
	}
	return read(file)
}
