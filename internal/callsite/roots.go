package callsite

import (
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// newReach starts from everything that the outside can call.
func newReach(p *program, m *aotv1.Manifest, registry *access.Registry) *reach {
	r := &reach{program: p, registry: registry, selectors: map[selectorKey]*selector{}, targets: map[site]*selector{}, providers: map[string][]*class{}}
	r.startFromServices()
	r.startFromMain(m.GetMainClass())
	for _, entry := range p.path.Entries() {
		// A shared library has no main class, and any of its methods may be an entry point.
		if !p.generated[entry.Name] && (!entry.Own || m.GetMainClass() != "") {
			continue
		}
		for _, name := range entry.Classes("") {
			if !isGeneratedSubclass(name) {
				r.take(p.generated[entry.Name], func() { r.startFromMethods(r.followed(name), func(*method) bool { return true }) })
			}
		}
	}
	for _, hint := range m.GetHints() {
		fromFramework := slices.ContainsFunc(hint.GetOrigins(), func(i uint32) bool {
			return m.GetOrigins()[i].GetKind() == aotv1.Origin_KIND_FRAMEWORK
		})
		r.startFromHint(hint, fromFramework)
	}
	return r
}

// isGeneratedSubclass holds for proxies, which have code for each method whether it is used or not.
func isGeneratedSubclass(name string) bool { return strings.Contains(name, "$$") }

func (r *reach) startFromMain(name string) {
	if c := r.followed(name); c != nil {
		for _, descriptor := range []string{"([Ljava/lang/String;)V", "()V"} {
			if main := r.method(c, signature{"main", descriptor}); main != nil {
				if !main.Flags.Has(classfile.Static) {
					r.construct(c)
				}
				r.initialize(c)
				r.enter(main)
				return
			}
		}
	}
}

func (r *reach) construct(c *class) {
	r.instantiate(c)
	r.enter(c.methods[signature{constructor, "()V"}])
}

func (r *reach) startFromServices() {
	for _, entry := range r.path.Entries() {
		if !entry.Own {
			continue
		}
		for service := range entry.Services() {
			for _, name := range entry.Providers(service) {
				if c := r.followed(name); c != nil {
					r.providers[service] = append(r.providers[service], c)
				}
			}
		}
	}
	// The user's own service is loaded where its class is named. A library may not load its own.
	for _, service := range slices.Sorted(maps.Keys(r.providers)) {
		if r.followed(service) == nil {
			r.perhaps(func() { r.provide(service) })
		}
	}
}

func (r *reach) provide(service string) {
	for _, c := range r.providers[service] {
		r.construct(c)
	}
	delete(r.providers, service)
}

// startFromHint takes a method as called if a hint names it, or if a framework opened its class.
// A user who opens a whole class or package says little about any one method.
func (r *reach) startFromHint(hint *aotv1.Hint, fromFramework bool) {
	opened := metadata.Access(hint)
	c := r.followed(opened.GetType().GetName())
	if c == nil {
		return
	}
	sure := fromFramework && !isGeneratedSubclass(c.Name)
	r.perhaps(func() { r.initialize(c) })
	if opened.GetUnsafeAllocated() {
		r.perhaps(func() { r.instantiate(c) })
	}
	named := map[string]bool{}
	for _, m := range opened.GetMethods() {
		named[m.GetName()] = true
	}
	r.take(sure || hint.GetCondition() == "" && !c.generated, func() { r.startFromMethods(c, func(m *method) bool { return named[m.Name] }) })
	r.take(sure, func() {
		r.startFromMethods(c, func(m *method) bool {
			if m.Name == constructor {
				return opened.GetAllDeclaredConstructors() || opened.GetAllPublicConstructors() && m.Flags.Has(classfile.Public)
			}
			// What is private is hardly an entry point, unless an annotation says so.
			return (opened.GetAllDeclaredMethods() || opened.GetAllPublicMethods()) &&
				(m.Flags.Has(classfile.Public) || len(m.Annotations) > 0 && opened.GetAllDeclaredMethods())
		})
	})
}

func (r *reach) startFromMethods(c *class, chosen func(*method) bool) {
	if c == nil {
		return
	}
	for _, declared := range c.Methods {
		name := signature{declared.Name, declared.Descriptor}
		if !chosen(c.methods[name]) {
			continue
		}
		if name.name == constructor {
			r.instantiate(c)
		}
		r.invoke(c, name, name.name != constructor)
	}
}
