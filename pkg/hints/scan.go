package hints

import (
	"cmp"
	"context"
	"fmt"
	"iter"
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
	// subclasses is filled from the parts in surveyed, which are those of the directories in asked.
	subclasses map[string]map[string]bool
	surveyed   map[part]bool
	asked      map[string]bool
}

func newScan(index *Index, packages []string) *scan {
	return &scan{
		loader: newLoader(index.path), scope: newScope(index, packages),
		uses: map[string][]use{}, subclasses: map[string]map[string]bool{}, surveyed: map[part]bool{}, asked: map[string]bool{},
	}
}

// search finds the uses of the annotations, then those of the annotations that bear them, and so on.
func (s *scan) search(ctx context.Context, annotations []string) {
	for len(annotations) > 0 && s.err == nil {
		wanted := map[string]bool{}
		for _, name := range annotations {
			wanted[name], s.uses[name] = true, nil
		}
		mentioning := func(p part) (iter.Seq[string], error) {
			files, err := s.scope.index.mentioning(ctx, p, annotations)
			return slices.Values(files), err
		}
		var found []use
		s.visit(ctx, s.scope.parts(s.scope.directories(annotations...)), mentioning, func(class *classfile.Class) {
			found = append(found, usesIn(class, wanted)...)
		})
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

// survey notes the superclass of each class that may extend the named one.
func (s *scan) survey(ctx context.Context, name string) {
	directories := s.scope.directories(name)
	key := fmt.Sprintf("%q", directories)
	if s.asked[key] {
		return
	}
	s.asked[key] = true
	parts := slices.DeleteFunc(s.scope.parts(directories), func(p part) bool { return s.surveyed[p] })
	for _, p := range parts {
		s.surveyed[p] = true
	}
	s.visit(ctx, parts, func(p part) (iter.Seq[string], error) { return p.classFiles, nil }, func(class *classfile.Class) {
		if s.subclasses[class.Super] == nil {
			s.subclasses[class.Super] = map[string]bool{}
		}
		s.subclasses[class.Super][class.Name] = true
	})
}

// withSubclasses returns a class and those that inherit its annotations.
func (s *scan) withSubclasses(ctx context.Context, name string) []string {
	s.survey(ctx, name)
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

// visit parses the chosen files of parts in parallel, and passes the classes on one at a time.
func (s *scan) visit(ctx context.Context, parts []part, choose func(part) (iter.Seq[string], error), each func(*classfile.Class)) {
	var (
		group errgroup.Group
		lock  sync.Mutex
	)
	group.SetLimit(runtime.GOMAXPROCS(0))
	faults := make([]error, len(parts))
	for i, p := range parts {
		group.Go(func() error {
			var files iter.Seq[string]
			if files, faults[i] = choose(p); faults[i] != nil {
				return ctx.Err()
			}
			faults[i] = p.entry.ReadEach(files, func(file string, content []byte) error {
				class, err := s.parse(p.entry, file, content)
				if class != nil {
					lock.Lock()
					defer lock.Unlock()
					each(class)
				}
				return cmp.Or(err, ctx.Err())
			})
			return ctx.Err()
		})
	}
	s.err = cmp.Or(s.err, group.Wait(), cmp.Or(faults...))
}

// parse returns nil for a file that is not the class that Java loads.
func (s *scan) parse(entry *classpath.Entry, file string, content []byte) (*classfile.Class, error) {
	stem := strings.TrimSuffix(entry.Unversioned(file), ".class")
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
