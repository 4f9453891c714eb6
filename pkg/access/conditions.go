package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// moment is when a hint's condition is decided.
type moment bool

const (
	// atBuildTime is for queries of members, which work as soon as the condition's type is in the image.
	atBuildTime moment = false
	atRunTime   moment = true
)

// any reports whether one of the hints grants something and applies.
func (j *judge) any(hints []*aotv1.Hint, when moment, grants func(*aotv1.Hint) bool) bool {
	var unmet string
	for _, hint := range hints {
		if grants(hint) {
			if j.applies(hint, when) {
				return true
			}
			unmet = cmp.Or(unmet, hint.GetCondition())
		}
	}
	if j.overlook && unmet != "" {
		j.unmet = cmp.Or(j.unmet, unmet)
		return true
	}
	return false
}

func (j *judge) applies(hint *aotv1.Hint, when moment) bool {
	condition := hint.GetCondition()
	if condition == "" || j.Initialized != nil && j.Initialized(condition) {
		return true
	}
	if !j.mayBeReachable(condition) {
		return false
	}
	if when == atBuildTime || j.Initialized == nil || !isUnified(hint) || j.major < firstUnified {
		return true
	}
	// The builder initializes most of the JDK itself.
	class := j.classes.load(condition)
	return class == nil || j.InitializedAtBuildTime(condition) || class.Flags.Has(classfile.Interface) && j.mayBeImplemented(class)
}

// mayBeImplemented reports whether an interface is reached through a subtype, with which a JVM does
// not initialize it. The builder initializes annotations, lambdas and proxies itself.
func (j *judge) mayBeImplemented(class *classfile.Class) bool {
	abstract := slices.DeleteFunc(slices.Clone(class.Methods), func(m classfile.Member) bool { return !m.Flags.Has(classfile.Abstract) })
	if j.Implemented == nil || len(abstract) < 2 || class.Flags.Has(classfile.AnnotationType) || j.Implemented(class.Name) {
		return true
	}
	for interfaces := range j.proxies {
		if slices.ContainsFunc(strings.Split(interfaces, ","), func(name string) bool { return slices.Contains(j.Hierarchy(name), class.Name) }) {
			return true
		}
	}
	return false
}

// mayBeReachable is false for a class that is absent, and for one of the user's that nothing names.
func (r *Registry) mayBeReachable(name string) bool {
	if known, found := r.reachable.Load(name); found {
		return known.(bool)
	}
	file, found := r.classes.path.FindClass(Element(name))
	reachable := InPlatform(name)
	if found {
		isAbout := func(hint *aotv1.Hint) bool { return hint.GetCondition() != name }
		reachable = !file.Entry.Own || name == r.manifest.GetMainClass() ||
			slices.ContainsFunc(r.types[name], isAbout) || slices.ContainsFunc(r.serializable[name], isAbout) ||
			r.classes.providers()[name] || r.classes.mentions()[name]
	}
	r.reachable.Store(name, reachable)
	return reachable
}
