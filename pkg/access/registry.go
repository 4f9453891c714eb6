package access

import (
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// firstUnified is the first GraalVM that reads reachability-metadata.json as it is.
const firstUnified = 23

// Registry is what an executable that is built from a manifest knows about its program. Where only
// the builder's analysis could tell, it allows. Its methods are safe for concurrent use.
type Registry struct {
	manifest *aotv1.Manifest
	major    int
	classes  *classes
	// types and serializable hold hints by the name of their class, proxies by [Access.Subject].
	types, serializable, proxies map[string][]*aotv1.Hint
	bundles                      map[string][]*aotv1.Hint
	resources                    []*aotv1.Hint
	predefined                   map[string]bool
	features                     []string
	initialization               map[string]aotv1.ClassInitialization_Time

	parts parts

	// heirs holds the registered subtypes of a type.
	heirs        func() map[string][]string
	inSignatures func() signatures
	replaced     func() map[string]bool
	matching     func() func(resource string) []*aotv1.Hint
	reachable    sync.Map
}

// New indexes the hints of m, which was merged from path. It reads class files only when asked.
// The arguments are those that the builder gets besides the manifest's.
func New(m *aotv1.Manifest, path *classpath.Path, arguments ...string) *Registry {
	r := &Registry{
		manifest: m, classes: newClasses(path), major: classpath.DefaultRelease,
		types: map[string][]*aotv1.Hint{}, serializable: map[string][]*aotv1.Hint{}, proxies: map[string][]*aotv1.Hint{},
		bundles: map[string][]*aotv1.Hint{}, predefined: map[string]bool{},
		initialization: map[string]aotv1.ClassInitialization_Time{},
	}
	if major, err := metadata.MajorVersion(m.GetGraalvmVersion()); err == nil {
		r.major = major
	}
	for _, hint := range m.GetHints() {
		r.index(hint)
	}
	r.indexOptions(arguments)
	r.heirs, r.inSignatures = sync.OnceValue(r.findHeirs), sync.OnceValue(r.findSignatures)
	r.replaced = sync.OnceValue(r.findReplaced)
	r.matching = sync.OnceValue(func() func(string) []*aotv1.Hint { return metadata.ResourceIndex(r.resources) })
	return r
}

func (r *Registry) index(hint *aotv1.Hint) {
	add := func(index map[string][]*aotv1.Hint, key string) { index[key] = append(index[key], hint) }
	typ := hint.GetReflection().GetType()
	if serialization := hint.GetSerialization(); serialization != nil {
		typ = serialization.GetType()
	}
	switch {
	case typ.GetProxy() != nil:
		add(r.proxies, strings.Join(typ.GetProxy().GetNames(), ","))
	case hint.GetProxy() != nil:
		add(r.proxies, strings.Join(hint.GetProxy().GetNames(), ","))
	case typ.GetLambda() != nil:
		if hint.GetSerialization() != nil || hint.GetReflection().GetSerializable() {
			add(r.serializable, typ.GetLambda().GetDeclaringClass())
		}
	case hint.GetReflection() != nil:
		add(r.types, typ.GetName())
		if hint.GetReflection().GetSerializable() {
			add(r.serializable, typ.GetName())
		}
	case hint.GetSerialization() != nil:
		add(r.serializable, typ.GetName())
	case hint.GetBundle() != nil:
		name := hint.GetBundle().GetName()
		add(r.bundles, bundleKey(name[strings.IndexByte(name, ':')+1:]))
	case hint.GetGlob() != nil && hint.GetGlob().GetModule() == "" || hint.GetPattern() != nil:
		r.resources = append(r.resources, hint)
	case hint.GetPredefinedClass() != nil:
		r.predefined[strings.ReplaceAll(hint.GetPredefinedClass().GetNameInfo(), "/", ".")] = true
	}
}

func (r *Registry) indexOptions(extra []string) {
	for _, feature := range r.manifest.GetOptions().GetFeatures() {
		r.features = append(r.features, feature.GetName())
	}
	all := slices.Clone(r.manifest.GetOptions().GetClassInitialization())
	var words []string
	for _, file := range r.manifest.GetPropertiesFiles() {
		words = append(words, file.GetArgs()...)
	}
	for _, arguments := range r.manifest.GetOptions().GetArguments() {
		words = append(words, arguments.GetWords()...)
	}
	for _, word := range append(words, extra...) {
		r.parts.add(word)
		r.indexResourceOption(word)
		if word == "--initialize-at-build-time" { // Without names, it is for every class.
			all = append(all, &aotv1.ClassInitialization{Time: aotv1.ClassInitialization_TIME_BUILD})
		}
		all = append(all, metadata.Initializations(word)...)
		r.features = append(r.features, metadata.Features(word)...)
	}
	for _, initialization := range all {
		r.initialization[initialization.GetName()] = initialization.GetTime()
	}
}

// HasFeature reports whether the builder runs a Feature. What that registers is not known.
func (r *Registry) HasFeature(class string) bool { return slices.Contains(r.features, class) }

// InitializedAtBuildTime reports whether an option makes the builder run the class's static
// initializer, which then needs no hints.
func (r *Registry) InitializedAtBuildTime(class string) bool {
	for name := class; ; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
		if time, found := r.initialization[name]; found || name == "" {
			return time == aotv1.ClassInitialization_TIME_BUILD
		}
	}
}

// Hierarchy returns a class and its super types, up to the first ones of the platform.
func (r *Registry) Hierarchy(class string) []string { return r.classes.hierarchy(class) }

// Allows reports whether a would have the result in the executable that it has on a JVM, at a
// moment when every typeReached condition is met. So it allows a lookup that fails on both.
func (r *Registry) Allows(a Access) bool { return r.Judge(a, Situation{}).Allowed }

// Situation is what is known about a run at the moment of an access.
type Situation struct {
	// Initialized reports whether a class has started to initialize. Nil means that all have.
	Initialized func(class string) bool
	// Implemented reports whether a subtype of an interface has started to initialize. Nil means that one has.
	Implemented func(name string) bool
}

// Verdict is the answer to an access.
type Verdict struct {
	Allowed bool
	// Unmet, if the access is refused, names the condition of a hint that would have allowed it.
	Unmet string
}

// Judge is [Registry.Allows] for a moment in a run.
func (r *Registry) Judge(a Access, situation Situation) Verdict {
	if (&judge{Registry: r, Situation: situation}).allows(a) {
		return Verdict{Allowed: true}
	}
	if j := (&judge{Registry: r, Situation: situation, overlook: true}); j.allows(a) {
		return Verdict{Unmet: j.unmet}
	}
	return Verdict{}
}

// judge answers one access.
type judge struct {
	*Registry
	Situation
	// overlook takes every condition as met, and notes in unmet the first that is not.
	overlook bool
	unmet    string
}

func (j *judge) allows(a Access) bool {
	switch a.Kind {
	case Class:
		return j.findsClass(a.Class)
	case Constructor, Method, Field:
		return j.allowsMember(a)
	case Constructors, Methods, Fields:
		return j.listsMembers(a)
	case NestedClasses:
		return j.listsNestedClasses(a)
	case RecordComponents:
		return j.listsRecordComponents(a.Class)
	case Array:
		return j.createsArray(a.Class)
	case Allocation:
		return j.allocates(a.Class)
	case Serialization:
		return j.serializes(a.Class)
	case LambdaSerialization:
		return j.any(j.serializable[a.Class], atRunTime, isForLambdas)
	case Binding:
		return j.binds(a.Class)
	case Proxy:
		return len(a.Interfaces) == 1 && j.classes.isAnnotation(a.Interfaces[0]) || j.any(j.proxies[a.Subject()], atRunTime, always)
	case Resource:
		return j.opens(a.Name)
	case Bundle:
		return j.loadsBundle(a)
	case Charset, Locale, URLProtocol:
		return j.parts.include(a)
	case Definition:
		return j.predefined[a.Class] || j.predefined[""]
	}
	return true
}

func always(*aotv1.Hint) bool { return true }

// isUnified reports whether the builder gets the hint as an entry of reachability-metadata.json.
func isUnified(hint *aotv1.Hint) bool { return hint.GetDialect() == aotv1.Dialect_DIALECT_UNIFIED }
