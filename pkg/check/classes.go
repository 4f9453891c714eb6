package check

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

const (
	// releaseToMajor is what a Java release adds up to its class file version.
	releaseToMajor = 44
	previewMinor   = 0xFFFF
	// One compiler run makes most jars, so a few classes tell for all. Reading all takes seconds.
	librarySamples, ownSamples = 3, 64
	// The user's jars get more, as one may be a fat jar. Those of a monorepo share this many.
	allOwnSamples = 1024
)

// classVersions finds the jars whose classes the builder's JVM refuses to load.
func (p *program) classVersions(ctx context.Context) (findings []*Finding, _ error) {
	preview, referenced := p.previewEnabled(), sync.OnceValue(p.referencedEntries)
	main, _ := p.ClassPath.FindClass(p.Manifest.GetMainClass())
	for i, entry := range p.ClassPath.Entries() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		// Outside Bazel, any JDK at hand may have run the AOT steps.
		if p.Manifest.GetClassPath()[i].GetFramework() {
			continue
		}
		samples := p.sampleClasses(entry)
		if main.Entry == entry {
			samples = append([]classpath.Class{main}, samples...)
		}
		var first *Finding
		refused, mainRefused := 0, false
		for _, class := range samples {
			if finding := p.refusedVersion(class, preview); finding != nil {
				refused, mainRefused = refused+1, mainRefused || class == main
				if first == nil {
					first = finding
				}
			}
		}
		if first == nil {
			continue
		}
		// Libraries bring jars and classes for newer releases that they load only there.
		if inUse := mainRefused || refused == len(samples) && (entry.Own || referenced()[entry]); !inUse {
			first.Severity, first.Message = diag.Likely, first.Message+"; the executable fails if it uses the class"
		}
		findings = append(findings, first)
	}
	return findings, nil
}

// sampleClasses returns evenly spaced classes of entry, as this release would load them.
func (p *program) sampleClasses(entry *classpath.Entry) (classes []classpath.Class) {
	count := 0
	for file := range entry.Files("") {
		if isClassFile(file) {
			count++
		}
	}
	wanted := librarySamples
	if entry.Own {
		wanted = max(librarySamples, min(ownSamples, allOwnSamples/len(p.own)))
	}
	step, index := max(1, count/wanted), 0
	for file := range entry.Files("") {
		if !isClassFile(file) {
			continue
		}
		if index%step == step/2 {
			name := strings.ReplaceAll(strings.TrimSuffix(file, ".class"), "/", ".")
			if class, found := p.ClassPath.FindClass(name); found && class.Entry == entry {
				classes = append(classes, class)
			}
		}
		index++
	}
	return classes
}

func isClassFile(file string) bool {
	return strings.HasSuffix(file, ".class") && !strings.HasSuffix(file, "-info.class") && !strings.HasPrefix(file, "META-INF/")
}

// refusedVersion says nothing of a damaged class, which matters only if it is used.
func (p *program) refusedVersion(class classpath.Class, preview bool) *Finding {
	content, _ := class.Entry.Read(class.File)
	if len(content) < 8 || !bytes.HasPrefix(content, []byte("\xCA\xFE\xBA\xBE")) {
		return nil
	}
	usesPreview, release := binary.BigEndian.Uint16(content[4:]) == previewMinor, int(binary.BigEndian.Uint16(content[6:]))-releaseToMajor
	finding := &Finding{ID: "class-too-new", Subject: jarSubject(class.Entry), Position: class.Entry.Position(class.File)}
	switch {
	case release > p.release:
		finding.Message = fmt.Sprintf("%s is compiled for Java %d, which GraalVM %d cannot load", class.Name, release, p.release)
		finding.Fix = fmt.Sprintf("use GraalVM %d or later, or a release of this library for Java %d", release, p.release)
		if class.Entry.Own {
			finding.Fix = fmt.Sprintf("compile it with --release %d, or use GraalVM %d or later", p.release, release)
			finding.BazelFix = fmt.Sprintf("build with --java_language_version=%d, or use GraalVM %d or later", p.release, release)
		}
	case usesPreview && release < p.release:
		finding.Message = fmt.Sprintf("%s uses preview features of Java %d, which GraalVM %d cannot load", class.Name, release, p.release)
		finding.Fix = fmt.Sprintf("compile it again with JDK %d, or use GraalVM %d", p.release, release)
	case usesPreview && !preview:
		finding.Message = class.Name + " uses preview features, and the builder runs without --enable-preview"
		finding.Fix, finding.BazelFix = "pass --enable-preview after --", `add "--enable-preview" to extra_args`
	default:
		return nil
	}
	return finding
}

func (p *program) previewEnabled() bool {
	for _, file := range p.Manifest.GetPropertiesFiles() {
		if slices.Contains(file.GetJavaArgs(), "--enable-preview") {
			return true
		}
	}
	return p.hasArgument("--enable-preview", "-J--enable-preview")
}

// referencedEntries returns the entries with a class that the user's classes call or extend.
func (p *program) referencedEntries() map[*classpath.Entry]bool {
	names := map[string]bool{}
	for _, entry := range p.own {
		for file := range entry.Files("") {
			if !isClassFile(file) {
				continue
			}
			if class, err := (classpath.Class{Entry: entry, File: file}).Parse(); err == nil {
				for _, name := range append(class.Interfaces, class.Super) {
					names[name] = true
				}
				for _, call := range class.Calls {
					names[call.Class] = true
				}
			}
		}
	}
	entries := map[*classpath.Entry]bool{}
	for name := range names {
		if class, found := p.ClassPath.FindClass(name); found {
			entries[class.Entry] = true
		}
	}
	return entries
}

// jarSubject stays the same when the jar's version changes, if its coordinates are known.
func jarSubject(entry *classpath.Entry) string {
	if entry.Coordinates.IsZero() {
		return entry.Name
	}
	return entry.Coordinates.Module()
}
