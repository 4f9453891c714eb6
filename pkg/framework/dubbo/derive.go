package dubbo

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// derived is what the class path says beyond what Dubbo's processor finds.
type derived struct {
	// hints are by topic.
	hints map[string][]*aotv1.Hint
	// extensionPoints are the users' interfaces that need an adaptive class.
	extensionPoints []string
	// usesXML says that a Spring bean file has Dubbo's elements.
	usesXML bool
}

func derive(ctx context.Context, path *classpath.Path) (derived, error) {
	s := &scanner{ctx: ctx, path: path, parsed: map[string]*classfile.Class{}}
	annotated := s.annotatedClasses()
	beans := s.readBeanFiles()
	services := s.withImplementations(slices.Concat(s.services(annotated), s.programmedServices(annotated), s.xmlServices(beans)))
	result := derived{
		hints: map[string][]*aotv1.Hint{
			"lookups":    s.lookupHints(annotated),
			"extensions": s.extensionHints(),
			"services":   s.serviceHints(services),
			"settings":   s.settingsHints(),
			"payloads":   s.payloadHints(services),
			"hessian":    s.hessianHints(),
			"internals":  s.internalHints(),
			"companions": s.companionHints(),
			"xml":        s.xmlHints(beans),
		},
		extensionPoints: s.extensionPoints(annotated),
		usesXML:         beans.usesDubbo && s.path.HasClass(springCustomizer) && s.path.HasClass(xmlReader),
	}
	return result, cmp.Or(s.err, ctx.Err())
}

// scanner reads the class path for one derivation. After its first error it finds nothing more.
type scanner struct {
	ctx  context.Context
	path *classpath.Path
	// parsed holds nil for an absent class.
	parsed map[string]*classfile.Class
	err    error
}

func (s *scanner) stopped() bool { return s.err != nil || s.ctx.Err() != nil }

// class returns nil for a class that is not on the class path.
func (s *scanner) class(name string) *classfile.Class {
	class, seen := s.parsed[name]
	if !seen {
		class = s.parse(name)
		s.parsed[name] = class
	}
	return class
}

// parse is class for those that are needed once.
func (s *scanner) parse(name string) *classfile.Class {
	file, found := s.path.FindClass(name)
	if !found || s.stopped() {
		return nil
	}
	class, err := file.Parse()
	s.err = err
	return class
}

// supertypes returns a class's name, then those of all its super types, up to the first ones in the JDK.
func (s *scanner) supertypes(name string) []string {
	names, seen := []string{name}, map[string]bool{name: true, "": true}
	for i := 0; i < len(names); i++ {
		class := s.class(names[i])
		if class == nil {
			continue
		}
		for _, super := range append([]string{class.Super}, class.Interfaces...) {
			if !seen[super] {
				names, seen[super] = append(names, super), true
			}
		}
	}
	return names
}

// isFrameworkJar reports whether an entry is Dubbo's or Spring's own.
func isFrameworkJar(entry *classpath.Entry) bool {
	owner := entry.Coordinates.Group
	return !entry.Own && (owner == group || strings.HasPrefix(owner, "org.springframework"))
}

// annotatedClasses returns the classes outside the frameworks' jars that may use Dubbo's API or its
// annotations, directly or through an annotation of their own.
func (s *scanner) annotatedClasses() []*classfile.Class {
	var found []*classfile.Class
	seen := map[string]bool{}
	markers := [][]byte{[]byte("/dubbo/config/"), []byte("/dubbo/common/extension/")}
	for len(markers) > 0 {
		var composed [][]byte
		for _, name := range s.classesMentioning(markers) {
			if class := s.class(name); class != nil && !seen[name] {
				found, seen[name] = append(found, class), true
				if class.Flags.Has(classfile.AnnotationType) && !isDubboClass(name) {
					composed = append(composed, []byte("L"+strings.ReplaceAll(name, ".", "/")+";"))
				}
			}
		}
		markers = composed
	}
	return found
}

// classesMentioning searches bytes, which spares parsing the many classes that have nothing to do with Dubbo.
func (s *scanner) classesMentioning(markers [][]byte) []string {
	var names []string
	for _, entry := range s.path.Entries() {
		if isFrameworkJar(entry) {
			continue
		}
		for _, name := range entry.Classes("") {
			if s.stopped() {
				return nil
			}
			if !s.path.HasClass(name) { // It is only for a later Java release.
				continue
			}
			var content []byte
			content, s.err = s.path.ReadClass(name)
			if slices.ContainsFunc(markers, func(marker []byte) bool { return bytes.Contains(content, marker) }) {
				names = append(names, name)
			}
		}
	}
	return names
}

func isDubboClass(name string) bool {
	return strings.HasPrefix(name, group+".") || strings.HasPrefix(name, "com.alibaba.dubbo.")
}

// text returns a file as UTF-8, or nil after an error.
func (s *scanner) text(entry *classpath.Entry, file string) []byte {
	if s.stopped() {
		return nil
	}
	content, err := entry.Read(file)
	if s.err = err; err != nil {
		return nil
	}
	if content, err = metadata.Decode(content); err != nil {
		s.err = &diag.Error{ID: "bad-encoding", Position: entry.Position(file), Message: err.Error(), Fix: "save the file as UTF-8", Cause: err}
		return nil
	}
	return content
}

// lines returns the lines of one of Dubbo's list files, without comments and blanks.
func (s *scanner) lines(entry *classpath.Entry, file string) []string {
	var lines []string
	for _, line := range strings.FieldsFunc(string(s.text(entry, file)), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// properties returns the pairs in a file of KEY=VALUE lines, where a backslash quotes a colon.
func (s *scanner) properties(entry *classpath.Entry, file string) map[string]string {
	pairs := map[string]string{}
	for _, line := range s.lines(entry, file) {
		if key, value, found := strings.Cut(strings.ReplaceAll(line, `\:`, ":"), "="); found {
			pairs[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return pairs
}

// onlyWith makes hints count only if a class is in the image.
func onlyWith(class string, hints []*aotv1.Hint) []*aotv1.Hint {
	for _, hint := range hints {
		hint.Condition = class
	}
	return hints
}

func declaredMembers() *aotv1.TypeAccess {
	return &aotv1.TypeAccess{AllDeclaredConstructors: new(true), AllDeclaredMethods: new(true), AllDeclaredFields: new(true)}
}

// reflection returns a hint in the legacy dialect, which every supported GraalVM reads as it is.
func reflection(class string, access *aotv1.TypeAccess) *aotv1.Hint {
	access.Type = &aotv1.Type{Name: class}
	return &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Kind: &aotv1.Hint_Reflection{Reflection: access}}
}

func resource(file string) *aotv1.Hint { return resources(metadata.EscapeGlob(file)) }

func resources(glob string) *aotv1.Hint {
	return &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: glob}}}
}
