package hints

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// use is an annotation on a class, on one of its members, or on a package-info.
type use struct {
	classfile.Annotation
	bearer   string
	onMember bool
	// composes says that the bearer is an annotation, which then marks in its turn.
	composes bool
}

// redirects reports whether the annotation is about other classes than its bearer.
func (u use) redirects() bool {
	return slices.ContainsFunc(targetElements, func(element string) bool {
		return len(classfile.Values[classfile.Type](u.Annotation, element)) > 0 ||
			element == classNames && len(classfile.Values[string](u.Annotation, element)) > 0
	})
}

// scan searches the class path for annotations.
type scan struct {
	loader
	scope *scope
	// uses has a key for each annotation that has been searched for.
	uses map[string][]use
	// subclasses is filled from the parts in surveyed.
	subclasses map[string]map[string]bool
	surveyed   map[part]bool
}

func newScan(cp *classpath.Path, packages []string) *scan {
	return &scan{
		loader: newLoader(cp), scope: newScope(cp, packages),
		uses: map[string][]use{}, subclasses: map[string]map[string]bool{}, surveyed: map[part]bool{},
	}
}

// search finds the uses of the annotations, then those of the annotations that bear them, and so on.
func (s *scan) search(ctx context.Context, annotations []string) {
	for len(annotations) > 0 && s.err == nil {
		var descriptors [][]byte
		wanted := map[string]bool{}
		for _, name := range annotations {
			wanted[name], s.uses[name] = true, nil
			descriptors = append(descriptors, []byte("L"+strings.ReplaceAll(name, ".", "/")+";"))
		}
		mentions := func(content []byte) bool {
			return slices.ContainsFunc(descriptors, func(descriptor []byte) bool { return bytes.Contains(content, descriptor) })
		}
		var found []use
		s.visit(ctx, s.scope.dependents(annotations...), mentions, func(class *classfile.Class) { found = append(found, usesIn(class, wanted)...) })
		slices.SortStableFunc(found, func(a, b use) int { return strings.Compare(a.bearer, b.bearer) })
		annotations = nil
		for _, u := range found {
			s.uses[u.Type] = append(s.uses[u.Type], u)
			if _, searched := s.uses[u.bearer]; u.composes && !searched {
				annotations = append(annotations, u.bearer)
			}
		}
	}
}

func usesIn(class *classfile.Class, wanted map[string]bool) (uses []use) {
	var add func(annotations []classfile.Annotation, onMember bool)
	add = func(annotations []classfile.Annotation, onMember bool) {
		for _, annotation := range annotations {
			if wanted[annotation.Type] {
				uses = append(uses, use{annotation, class.Name, onMember, !onMember && class.Flags.Has(classfile.AnnotationType)})
			}
			add(classfile.Values[classfile.Annotation](annotation, "value"), onMember) // A repeated annotation is in a container.
		}
	}
	add(slices.Concat(class.Annotations, class.InvisibleAnnotations), false)
	for _, member := range slices.Concat(class.Fields, class.Methods, class.Components) {
		add(slices.Concat(member.Annotations, member.InvisibleAnnotations), true)
	}
	return uses
}

// withSubclasses returns a class and those that inherit its annotations.
func (s *scan) withSubclasses(ctx context.Context, name string) []string {
	parts := slices.DeleteFunc(s.scope.dependents(name), func(p part) bool { return s.surveyed[p] })
	for _, p := range parts {
		s.surveyed[p] = true
	}
	s.visit(ctx, parts, func([]byte) bool { return true }, func(class *classfile.Class) {
		if s.subclasses[class.Super] == nil {
			s.subclasses[class.Super] = map[string]bool{}
		}
		s.subclasses[class.Super][class.Name] = true
	})
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for subclass := range s.subclasses[names[i]] {
			if subclass != name { // Damaged classes may extend each other.
				names = append(names, subclass)
			}
		}
	}
	return names
}

// visit reads the classes of parts in parallel, and passes on, one at a time, those whose bytes
// are worth parsing.
func (s *scan) visit(ctx context.Context, parts []part, worthParsing func([]byte) bool, each func(*classfile.Class)) {
	var (
		group errgroup.Group
		lock  sync.Mutex
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	faults := make([]error, len(parts))
	for i, p := range parts {
		group.Go(func() error {
			for file := range p.files {
				if faults[i] != nil || ctx.Err() != nil {
					break
				}
				var class *classfile.Class
				if class, faults[i] = s.read(p.entry, file, worthParsing); class != nil {
					lock.Lock()
					each(class)
					lock.Unlock()
				}
			}
			return ctx.Err()
		})
	}
	s.err = cmp.Or(s.err, group.Wait(), cmp.Or(faults...))
}

// read returns nil for a file that is no class, or is not the one that Java loads.
func (s *scan) read(entry *classpath.Entry, file string, worthParsing func([]byte) bool) (*classfile.Class, error) {
	stem, isClass := strings.CutSuffix(entry.Unversioned(file), ".class")
	if !isClass {
		return nil, nil
	}
	content, err := entry.Read(file)
	if err != nil || !worthParsing(content) {
		return nil, err
	}
	here := classpath.Class{Name: strings.ReplaceAll(stem, "/", "."), Entry: entry, File: file}
	// Several libraries may each have a package-info for a package that they share.
	if loaded, _ := s.path.FindClass(here.Name); loaded != here && !strings.HasSuffix(stem, packageInfo) {
		return nil, nil
	}
	class, err := classfile.Parse(content)
	if err != nil {
		return nil, here.Malformed(err)
	}
	if class.Name != here.Name {
		return nil, nil // It is a resource, such as a class under WEB-INF.
	}
	return class, nil
}
