package metadata

import (
	"cmp"
	"slices"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Effect is how an exported entry differs from its hint.
type Effect string

// The effects.
const (
	// Lost means that the executable may refuse an access that the hint allows.
	Lost Effect = "lost"
	// Widened means that the executable allows more, and may be larger.
	Widened Effect = "widened"
	// Rewritten means another spelling, since the builder fails on the original.
	Rewritten Effect = "rewritten"
)

// Note is one change that [Export] made, with everything that it was made to.
type Note struct {
	Effect   Effect   `json:"effect"`
	Reason   string   `json:"reason"`
	Subjects []string `json:"subjects"`
}

type change struct {
	effect Effect
	reason string
}

// converter replaces hints with those that one GraalVM release reads. It owns the hints that it
// is given down to their members, as [Union] returns them.
type converter struct {
	major int
	hints []*aotv1.Hint
	notes map[change][]string
}

func (c *converter) note(hint *aotv1.Hint, effect Effect, reason string) {
	_, subject := Describe(hint)
	c.notes[change{effect, reason}] = append(c.notes[change{effect, reason}], subject)
}

func (c *converter) readsUnified() bool { return c.major >= 23 }

// derive converts a hint that stands for a part of original.
func (c *converter) derive(original, part *aotv1.Hint, dialect aotv1.Dialect) {
	part.Dialect, part.Condition = dialect, original.GetCondition()
	c.convert(part)
}

func (c *converter) convert(hint *aotv1.Hint) {
	if hint.GetDialect() == unified && c.major < 25 && !c.splitOffNewerParts(hint) {
		return
	}
	switch {
	case hint.GetDialect() == unified && !c.readsUnified():
		c.toLegacy(hint)
		return
	case hint.GetGlob() != nil && !c.readsUnified():
		module := cmp.Or(hint.GetGlob().GetModule(), classPathModule)
		c.derive(hint, patternHint(module+":"+globRegex(hint.GetGlob().GetGlob()), false), legacy)
		return
	case hint.GetPattern() != nil:
		c.repairPattern(hint)
	case hint.GetJni() != nil && hint.GetDialect() == legacy:
		for _, flag := range accessFlags {
			if flag.crashesJNI && flag.isTrue(hint.GetJni()) {
				*flag.of(hint.GetJni()) = nil
				c.note(hint, Rewritten, flag.key+" means nothing to JNI and crashes the builder, so it is left out")
			}
		}
	}
	c.hints = append(c.hints, hint)
}

func (c *converter) repairPattern(hint *aotv1.Hint) {
	regex, exclude := hint.GetPattern().GetRegex(), hint.GetPattern().GetExclude()
	asGlob := c.major >= 24 && readAsGlob(regex)
	switch {
	case hasStrayColon(regex) && (exclude || !asGlob):
		c.note(hint, Rewritten, "the text before a pattern's first colon is read as a module, so "+classPathModule+": is put in front")
		regex = classPathModule + ":" + regex
	case exclude && asGlob:
		c.note(hint, Rewritten, "an exclude that is one quotation crashes the builder, so it is put in parentheses")
		regex = "(" + regex + ")"
	}
	hint.Kind = patternHint(regex, exclude).GetKind()
}

// splitOffNewerParts takes out of a unified hint what only 25 reads, and reports whether any of
// the hint is left.
func (c *converter) splitOffNewerParts(hint *aotv1.Hint) bool {
	if sort, _ := Describe(hint); sort == "foreign" {
		c.note(hint, Lost, "foreign calls need GraalVM 25")
		return false
	}
	if lambda := hint.GetSerialization().GetType().GetLambda(); lambda != nil {
		c.note(hint, Widened, "a serializable lambda stands for every lambda of its class, under typeReachable")
		c.derive(hint, serializationHint(&aotv1.Serialization{Type: &aotv1.Type{Name: lambda.GetDeclaringClass()}, LambdaCapturing: true}), legacy)
		return false
	}
	a := Access(hint)
	if a == nil {
		return true
	}
	serializable, jniAccessible := a.GetSerializable(), a.GetJniAccessible()
	a.Serializable, a.JniAccessible = nil, nil
	if serializable && hint.GetReflection() != nil {
		c.derive(hint, serializationHint(&aotv1.Serialization{Type: a.GetType()}), unified)
	}
	if a.GetType().GetLambda() != nil {
		c.note(hint, Lost, "reflection on a lambda needs GraalVM 25")
		return false
	}
	if jniAccessible && hint.GetReflection() != nil {
		c.note(hint, Widened, "jniAccessible becomes a JNI entry, which covers nested classes too")
		c.derive(hint, accessHint(copyAccess(a), true), unified)
	}
	return true
}

func (c *converter) toLegacy(hint *aotv1.Hint) {
	if verbatim := hint.GetVerbatim(); verbatim != nil {
		if !isRemark(verbatim.GetPath()) {
			c.note(hint, Lost, "an unknown form in reachability-metadata.json has no legacy form")
		}
		return
	}
	if hint.GetCondition() != "" {
		c.note(hint, Widened, "typeReached becomes typeReachable, which holds from the start of the program")
	}
	// An unknown key of one dialect may have a meaning in the other.
	if slices.ContainsFunc(slices.Concat(hint.GetExtras(), hint.GetConditionExtras()), func(e *aotv1.Extra) bool { return !isRemark([]string{e.GetKey()}) }) {
		c.note(hint, Lost, "unknown keys of reachability-metadata.json are left out")
	}

	a := Access(hint)
	switch {
	case a == nil:
	case !isNamed(a.GetType()) && hint.GetJni() != nil:
		c.note(hint, Lost, "JNI access to a proxy class has no legacy form")
		return
	case !isNamed(a.GetType()):
		if len(a.GetMethods())+len(a.GetFields())+len(Flags(a)) > 0 {
			c.note(hint, Lost, "the members of a proxy class have no legacy form")
		}
		c.derive(hint, proxyHint(a.GetType().GetProxy()), legacy)
		return
	case hint.GetJni() != nil:
		a.AllDeclaredClasses, a.AllPublicClasses = new(true), new(true)
	default:
		for _, flag := range accessFlags {
			if flag.only == legacy {
				*flag.of(a) = new(true)
			}
		}
		if !a.GetAllDeclaredFields() {
			c.note(hint, Lost, "no legacy flag lists fields without opening them, so only the registered fields are listed")
		}
	}
	c.derive(hint, &aotv1.Hint{Kind: hint.GetKind()}, legacy)
}

func (c *converter) sortedNotes() []Note {
	var notes []Note
	for change, subjects := range c.notes {
		slices.Sort(subjects)
		notes = append(notes, Note{Effect: change.effect, Reason: change.reason, Subjects: slices.Compact(subjects)})
	}
	slices.SortFunc(notes, func(a, b Note) int { return cmp.Or(cmp.Compare(a.Effect, b.Effect), cmp.Compare(a.Reason, b.Reason)) })
	return notes
}
