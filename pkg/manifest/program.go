package manifest

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Program ties a manifest to the files that it was merged from. It is safe for concurrent use.
type Program struct {
	Manifest  *aotv1.Manifest
	ClassPath *classpath.Path
	// Places holds one place for each of the manifest's origins.
	Places []*Place
	// Arguments are all that the driver will get from jars, the manifest and the user.
	Arguments []Arguments
}

// Arguments are the words that one place gives the driver.
type Arguments struct {
	Words []string
	Place *Place
}

// Place is an origin as the user knows it.
type Place struct {
	// Origin is nil for the arguments that the user adds to the builder's command line.
	*aotv1.Origin
	// Jar is set if the place is a file of a class path entry.
	Jar *classpath.Entry

	at diag.Position
	// module is the artifact that a directory of the repository was chosen for.
	module string
	text   func() string
}

// NewProgram takes the class path that m was merged from. Without hintFiles, positions in those
// files have no line. extra are the user's own arguments for the builder.
func NewProgram(m *aotv1.Manifest, path *classpath.Path, hintFiles []HintFile, extra []string) *Program {
	p := &Program{Manifest: m, ClassPath: path}
	jars, paths, modules := map[string]*classpath.Entry{}, map[string]string{}, map[string]string{}
	for _, entry := range path.Entries() {
		jars[entry.Name] = entry
	}
	for i, name := range stableNames(hintFiles) {
		paths[name] = hintFiles[i].Path
	}
	for _, match := range m.GetRepositoryMatches() {
		modules[match.GetDirectory()], _ = splitVersion(match.GetArtifact())
	}
	for _, origin := range m.GetOrigins() {
		source, name := origin.GetSource(), origin.GetEntry()
		place := &Place{Origin: origin, at: diag.Position{Source: source, Entry: name}}
		switch origin.GetKind() {
		case aotv1.Origin_KIND_CLASS_PATH, aotv1.Origin_KIND_FRAMEWORK:
			if name == framework.RunFile {
				break // Its arguments go on the command line, where the rules for a jar's do not hold.
			}
			if place.Jar = jars[source]; place.Jar != nil {
				place.at, place.text = place.Jar.Position(name), lazyText(func() ([]byte, error) { return place.Jar.Read(name) })
			}
		case aotv1.Origin_KIND_HINT_FILE:
			place.at = diag.Position{Source: filepath.Join(cmp.Or(paths[source], source), name)}
			if paths[source] != "" {
				place.text = lazyText(func() ([]byte, error) { return readFile(place.at.Source, metadata.MaxFileSize) })
			}
		case aotv1.Origin_KIND_REPOSITORY:
			place.at.Source, place.module = "metadata repository "+source, modules[source]
		case aotv1.Origin_KIND_FIX:
			place.at.Source = "known fix " + source
		}
		p.Places = append(p.Places, place)
	}
	for _, file := range m.GetPropertiesFiles() {
		// The words of a hint file are among the manifest's options.
		if place := p.Places[file.GetOrigin()]; place.Jar != nil {
			p.Arguments = append(p.Arguments, Arguments{file.GetArgs(), place})
		}
	}
	for _, arguments := range m.GetOptions().GetArguments() {
		p.Arguments = append(p.Arguments, Arguments{arguments.GetWords(), p.Places[arguments.GetOrigin()]})
	}
	p.Arguments = append(p.Arguments, Arguments{extra, &Place{at: diag.Position{Source: "the builder's extra arguments"}}})
	return p
}

// lazyText gives no text for a file that cannot be read, which costs a position only its line.
func lazyText(read func() ([]byte, error)) func() string {
	return sync.OnceValue(func() string {
		content, _ := read()
		content, _ = metadata.Decode(content)
		return string(content)
	})
}

// Editable reports whether the user wrote the place.
func (p *Place) Editable() bool {
	kind := p.GetKind()
	return p.Origin == nil || kind == aotv1.Origin_KIND_HINT_FILE || kind == aotv1.Origin_KIND_DECLARATION || p.Jar != nil && p.Jar.Own
}

// Position returns the place, with the line of the last of texts if each follows the one before.
func (p *Place) Position(texts ...string) diag.Position {
	if p.text == nil || len(texts) == 0 {
		return p.at
	}
	content, offset := p.text(), 0
	for _, text := range texts {
		found := indexPreferringEntries(content[offset:], text)
		if found < 0 {
			return p.at
		}
		offset += found
	}
	return p.at.After(content[:offset])
}

var entryKey = regexp.MustCompile(`"(name|type)"\s*:\s*$`)

// indexPreferringEntries passes over a class's mentions in conditions and among parameters.
func indexPreferringEntries(content, text string) int {
	const lookBehind = 40
	first := strings.Index(content, text)
	for at := first; at >= 0 && strings.HasPrefix(text, `"`); {
		if entryKey.MatchString(content[max(0, at-lookBehind):at]) {
			return at
		}
		next := strings.Index(content[at+1:], text)
		if next < 0 {
			break
		}
		at += 1 + next
	}
	return first
}

// LeaveOut returns the edit that drops the whole place, for the command and for Bazel. There is
// none for what the user wrote.
func (p *Place) LeaveOut() (fix, bazelFix string) {
	switch {
	case p.Editable():
	case p.Jar != nil:
		return exclusionFix(entryFile{p.Jar, p.GetEntry()})
	case p.module != "":
		return repositoryExclusionFix(p.module)
	case p.GetKind() == aotv1.Origin_KIND_FIX:
		return "turn the fix off with --disable-fix " + p.GetSource(), fmt.Sprintf("turn the fix off with disabled_fixes = [%q]", p.GetSource())
	}
	return "", ""
}
