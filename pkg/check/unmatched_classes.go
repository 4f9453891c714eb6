package check

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// classUse is a class that one of the user's hints names.
type classUse struct {
	place *manifest.Place
	name  string
	// kind is the access that the hint is to allow, if the registry can tell.
	kind access.Kind
	// lookupOnly holds for an entry with nothing but the name, as a failed Class.forName leaves.
	lookupOnly bool
	// onlyIfMisspelt holds where an absent class is a way to say "if the library is there".
	onlyIfMisspelt bool
}

func classUses(hint *aotv1.Hint, place *manifest.Place) (uses []classUse) {
	body := metadata.Access(hint)
	typ, use := body.GetType(), classUse{place: place}
	switch {
	case hint.GetSerialization() != nil && !hint.GetSerialization().GetDeny():
		typ, use.kind = hint.GetSerialization().GetType(), access.Serialization
	case hint.GetReflection() != nil:
		use.kind, use.lookupOnly = access.Class, len(body.GetMethods())+len(body.GetQueriedMethods())+len(body.GetFields())+len(metadata.Flags(body)) == 0
	}
	for _, name := range slices.Concat(typ.GetProxy().GetNames(), hint.GetProxy().GetNames()) {
		uses = append(uses, classUse{place: place, name: name, kind: access.Proxy})
	}
	for _, use.name = range []string{typ.GetName(), typ.GetLambda().GetDeclaringClass()} {
		if use.name != "" {
			uses = append(uses, use)
		}
	}
	return uses
}

func (f *missFinder) initializationUses() (uses []classUse) {
	for _, time := range []aotv1.ClassInitialization_Time{aotv1.ClassInitialization_TIME_BUILD, aotv1.ClassInitialization_TIME_RUN} {
		for name, places := range f.Initializations(time) {
			for _, place := range places {
				if place.Editable() && !f.exists(name) && len(f.ClassPath.UnderPackage(name+".")) == 0 {
					uses = append(uses, classUse{place: place, name: name, onlyIfMisspelt: true})
				}
			}
		}
	}
	return uses
}

func (f *missFinder) findClasses(uses []classUse) error {
	var missing []classUse
	var names []string
	for _, use := range uses {
		use.name = access.Element(metadata.TypeName(use.name))
		switch class, found := f.ClassPath.FindClass(use.name); {
		case found && use.kind == access.Proxy:
			if err := f.requireInterface(use, class); err != nil {
				return err
			}
		// The merge looks for the classes of a declaration, as it must to expand them.
		case !f.exists(use.name) && (use.onlyIfMisspelt || use.place.GetKind() != aotv1.Origin_KIND_DECLARATION):
			missing, names = append(missing, use), append(names, use.name)
		}
	}
	matches := nearest.Classes(f.ClassPath, slices.Compact(slices.Sorted(slices.Values(names)))...)
	for _, use := range missing {
		m := miss{place: use.place, subject: use.name, problem: use.name + " is not a class on the class path", texts: []string{use.name}, nearest: matches[use.name]}
		if use.onlyIfMisspelt {
			if m.nearest.Misspelt {
				f.misses = append(f.misses, m)
			}
			continue
		}
		meant, _ := f.ClassPath.FindClass(m.nearest.Name)
		own := meant.Entry != nil && meant.Entry.Own
		// Frameworks probe for companions of the user's classes, such as User_ and UserImpl.
		probe := use.lookupOnly && (!own || isCompanion(use.name, meant.Name))
		m.texts = []string{`"` + use.name}
		m.lost = m.nearest.Misspelt && !probe && !f.serves(use.kind, meant.Name)
		m.firm = own && !use.lookupOnly && isKin(use.name, meant.Name)
		f.misses = append(f.misses, m)
	}
	return nil
}

func (f *missFinder) serves(kind access.Kind, class string) bool {
	return (kind == access.Class || kind == access.Serialization) && f.registry().Allows(access.Access{Kind: kind, Class: class})
}

func (f *missFinder) requireInterface(use classUse, file classpath.Class) error {
	class, err := file.Parse()
	if err == nil && !class.Flags.Has(classfile.Interface) {
		f.misses = append(f.misses, miss{
			place: use.place, subject: use.name, texts: []string{quoted(use.name)}, lost: true, firm: true,
			problem: use.name + " is no interface, so the builder makes no proxy of it",
			edit:    "list the interfaces in the order that Proxy.newProxyInstance gets them",
		})
	}
	return err
}

func isCompanion(name, class string) bool {
	suffix, found := strings.CutPrefix(name, class)
	return found && suffix != "" && (suffix[0] < 'a' || suffix[0] > 'z')
}
