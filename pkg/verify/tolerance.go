package verify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// near is how many frames of libraries count as one act. Further out, a constant is a coincidence
// and a handler is the one that catches everything.
const near = 4

// tolerates reports whether the library that makes a refused access does without it. The user's own
// code tolerates nothing. lookups are the refused lookups of the member that is used, or of its class.
func (p *program) tolerates(s sighting, lookups []sighting) bool {
	if s.byApplication() && !s.Indirect {
		// The builder registers the super types of all that is in the image, as these mostly are.
		return s.Kind == access.Class && s.InJDK && s.Abstract
	}
	if s.Class == quarkusThreadFactory {
		return true
	}
	switch s.Kind {
	case access.Class:
		return p.toleratesClass(s)
	case access.Constructor, access.Method, access.Field:
		if s.Use {
			return p.toleratesUse(s, lookups)
		}
		return !p.isErrand(s) && (p.isCaught(s) || p.isChosen(s) && p.isPrepared(s))
	case access.Constructors, access.Methods, access.Fields, access.NestedClasses:
		// What a library does with the members that it lists is judged when it does it.
		return p.origin(s.Class) != application || !p.isErrand(s) && len(p.hiddenAnnotated(p.code.class(s.Class), s.Access)) == 0
	case access.RecordComponents:
		return s.InJDK
	case access.Resource:
		// No executable has class files, so a library that runs in one has another way.
		return strings.HasSuffix(s.Name, ".class") && !p.isErrand(s)
	case access.Charset:
		return p.isChosen(s) && p.isCaught(s)
	case access.Definition:
		return p.isCaught(s)
	}
	return false
}

// toleratesClass holds for a probe, unless it makes a library take another one for absent with nobody
// having tried that. An interface of the library's own is of no use without a class, which is judged.
func (p *program) toleratesClass(s sighting) bool {
	if p.isErrand(s) {
		return false
	}
	target, _ := p.ClassPath.FindClass(s.Class)
	return p.isPrepared(s) && (p.isCaught(s) || p.isChosen(s)) || s.Abstract && target.Entry == p.entryOf(s) && p.isCaught(s)
}

// toleratesUse holds if the executable never gets to the use, since a probe for the member fails first.
func (p *program) toleratesUse(s sighting, lookups []sighting) bool {
	if s.Direct {
		lookups = append(slices.Clone(lookups), s)
	}
	if s.InJDK && len(lookups) == 0 {
		return p.isChosen(s)
	}
	return slices.ContainsFunc(lookups, func(lookup sighting) bool {
		return (p.entryOf(lookup) == p.entryOf(s) || p.hasMetadata[p.entryOf(lookup)]) && p.isProbe(lookup)
	}) || len(lookups) == 0 && p.wiresItself(s)
}

func (p *program) isProbe(s sighting) bool {
	return !s.byApplication() && p.isChosen(s) && p.isCaught(s)
}

// isForestalled reports whether a library with metadata has by then taken the class for absent, so
// that libraries do not get to it.
func (p *program) isForestalled(s sighting, lookups []sighting) bool {
	return !s.byApplication() && !p.isErrand(s) && slices.ContainsFunc(lookups, func(lookup sighting) bool {
		return lookup.Time < s.Time && !s.InJDK && p.hasMetadata[p.entryOf(lookup)] && p.isProbe(lookup)
	})
}

// wiresItself holds if a library with metadata calls a method of its own jar for its annotation. The
// executable does not list the method, and whoever wrote the metadata saw it work without.
func (p *program) wiresItself(s sighting) bool {
	target, _ := p.ClassPath.FindClass(s.Class)
	class := p.code.class(s.Class)
	if s.Kind != access.Method || class == nil || target.Entry != p.entryOf(s) || !p.hasMetadata[target.Entry] {
		return false
	}
	return slices.ContainsFunc(p.hiddenAnnotated(class, access.Access{Kind: access.Methods}), func(m access.Member) bool { return m.Name == s.Name })
}

// isErrand reports whether a library is only a helper that the application gave the target to.
func (p *program) isErrand(s sighting) bool {
	return s.owner >= 0 && s.owner-s.caller <= near && (s.Kind == access.Class || s.Kind == access.Resource || !s.InJDK) && !p.isChosen(s) &&
		!slices.ContainsFunc(s.Stack[s.caller:s.owner], func(frame *recorder.Frame) bool { return frame.Method == "<clinit>" })
}

// libraryFrames returns the indexes of the frames that are near the access and belong to libraries.
func (p *program) libraryFrames(s sighting) (indexes []int) {
	for i := s.caller; i >= 0 && i < len(s.Stack) && i != s.owner && len(indexes) < near; i++ {
		if p.origin(s.Stack[i].Class) == library {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// isChosen reports whether the library's code names the target, which so is not from the user's data.
func (p *program) isChosen(s sighting) bool {
	return p.origin(s.Class) != application && slices.ContainsFunc(p.libraryFrames(s), func(i int) bool {
		class := p.code.class(s.Stack[i].Class)
		if s.Name != "" {
			return class != nil && class.names(s.Name, false)
		}
		return class != nil && class.names(s.Class, true)
	})
}

// isPrepared reports whether the library can be expected to cope with a refusal: it asks the JDK,
// whose releases differ, or somebody has written its metadata and so run it natively.
func (p *program) isPrepared(s sighting) bool { return s.InJDK || p.hasMetadata[p.entryOf(s)] }

// leadsToUntriedFallback holds if a library without metadata would go another way than it was seen
// to. That way has needs of its own that no run shows, so a trace keeps the library off it.
func (p *program) leadsToUntriedFallback(r refusal) bool {
	return (r.Kind == access.Class || isMember(r.Access)) && !r.byApplication() && !p.hasMetadata[p.entryOf(r.sighting)]
}

func (p *program) entryOf(s sighting) *classpath.Entry {
	if s.caller < 0 {
		return nil
	}
	file, _ := p.ClassPath.FindClass(s.Stack[s.caller].Class)
	return file.Entry
}

// entriesWithMetadata returns the jars that ship hints, register them through Spring or have them in
// the metadata repository, and the other jars of their Maven groups.
func entriesWithMetadata(m *aotv1.Manifest, path *classpath.Path) map[*classpath.Entry]bool {
	group := func(coordinates string) string { return coordinates[:max(strings.IndexByte(coordinates, ':'), 0)] }
	found, groups, generated := map[*classpath.Entry]bool{}, map[string]bool{}, map[string]bool{}
	for _, match := range m.GetRepositoryMatches() {
		if match.GetDirectory() != "" {
			groups[group(match.GetArtifact())] = true
		}
	}
	groupOf := map[string]string{}
	for _, record := range m.GetClassPath() {
		groupOf[record.GetName()] = group(record.GetCoordinates())
		generated[record.GetName()] = record.GetFramework()
	}
	for _, entry := range path.Entries() {
		if !entry.Own && !generated[entry.Name] && (entry.HasPrefix(metadata.Root) || entry.Has("META-INF/spring/aot.factories")) {
			found[entry], groups[groupOf[entry.Name]] = true, true
		}
	}
	delete(groups, "")
	for _, entry := range path.Entries() {
		found[entry] = found[entry] || groups[groupOf[entry.Name]]
	}
	return found
}

// thrown holds what catches the executable's refusal, besides Throwable.
var thrown = map[access.Kind][]string{
	access.Class:       {"ClassNotFoundException", "ReflectiveOperationException", "Exception"},
	access.Constructor: {"NoSuchMethodException", "ReflectiveOperationException", "Exception"},
	access.Method:      {"NoSuchMethodException", "ReflectiveOperationException", "Exception"},
	access.Field:       {"NoSuchFieldException", "ReflectiveOperationException", "Exception"},
	access.Charset:     {"java.io.UnsupportedEncodingException", "java.nio.charset.UnsupportedCharsetException", "IllegalArgumentException", "RuntimeException", "Exception"},
	access.Definition:  {"Error"},
}

// isCaught reports whether a library catches the refusal near the access, and can go on from there.
func (p *program) isCaught(s sighting) bool {
	return slices.ContainsFunc(p.libraryFrames(s), func(i int) bool {
		// This one catches it only to try Kotlin's primary constructor, and then throws.
		if frame := s.Stack[i]; frame.Class == "org.springframework.beans.BeanUtils" && frame.Method == "instantiateClass" {
			return false
		}
		return slices.ContainsFunc(p.code.callsAt(s.Stack, i), func(at call) bool { return at.recovers(s.Kind) })
	})
}

func (at call) recovers(kind access.Kind) bool {
	handlers := func(i int) []int {
		for _, handler := range at.Handlers {
			name := strings.TrimPrefix(handler.Class, "java.lang.")
			if handler.Start <= i && i < handler.End && (name == "Throwable" || slices.Contains(thrown[kind], name)) {
				return []int{handler.Target}
			}
		}
		return nil
	}
	return slices.ContainsFunc(reach(at.index, func(i int) []int {
		// Another try, with another loader or spelling, fails too.
		if ref := (call{at.method, i}).ref(); i == at.index || kind == access.Class && ref != nil && (ref.Name == "forName" || ref.Name == "loadClass") {
			return handlers(i)
		}
		return at.successors(i)
	}), func(i int) bool { return at.Instructions[i].Op.IsReturn() })
}

// remark matches the annotations that no library acts on.
var remark = regexp.MustCompile(`^(java\.lang|kotlin|lombok)\.|(?i:\.(nullable|no[nt]null|checkfornull))$`)

// hiddenAnnotated returns the annotated members that the executable would leave out of a list.
func (p *program) hiddenAnnotated(class *class, list access.Access) []access.Member {
	if class == nil {
		return nil
	}
	return slices.DeleteFunc(access.Listed(class.Class, list), func(member access.Member) bool {
		return !slices.ContainsFunc(member.Annotations, func(a classfile.Annotation) bool { return !remark.MatchString(a.Type) }) ||
			p.registry.Allows(member.Lookup)
	})
}
