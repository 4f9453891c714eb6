package manifest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// memberName is "a.B#run", "a.B::run(int)" or "a.B.run". After a dot, "Inner" is taken for a class.
var memberName = regexp.MustCompile(`^([^#:(/]+)(?:(?:#|::)([^.(]+)|\.(<init>|[\p{Ll}_$][^.(]*|[\p{Lu}\d_]{2,}))(\(.*\))?$`)

// explainMember returns nil unless name is a member of a class that has hints.
func explainMember(m *aotv1.Manifest, name string) *Explanation {
	parts := memberName.FindStringSubmatch(name)
	if parts == nil {
		return nil
	}
	x := newExplainer(m, parts[1])
	x.exact = true
	e := x.explain()
	e.Hints = slices.DeleteFunc(e.Hints, func(hint Hint) bool { return hint.Sort != "reflection" && hint.Sort != "jni" })
	if len(e.Hints) == 0 {
		return nil
	}
	class, member, parameters := e.Hints[0].Subject, parts[2]+parts[3], parts[4]
	if member == "new" || strings.HasSuffix("."+dotted(class), "."+member) {
		member = "<init>"
	}
	var members []string
	var covering []Hint
	named, usable := false, false
	for _, hint := range e.Hints {
		hint.Details = slices.DeleteFunc(slices.Clone(hint.Details), func(detail Detail) bool {
			listed, _ := detail.member()
			members = append(members, listed)
			return !detail.covers(member, parameters)
		})
		for _, detail := range hint.Details {
			named = named || strings.Contains(detail.Text, " ")
			usable = usable || !strings.HasPrefix(detail.Text, "quer")
		}
		if len(hint.Details) > 0 {
			covering = append(covering, hint)
		}
	}
	slip := slipAmong(member, members)
	member += parameters
	e.Options, e.Duplicates, e.Beans, e.Registered = nil, nil, nil, usable
	switch {
	case len(covering) == 0:
		e.say("%s has hints, but none for its member %s. If it inherits that, ask about the class that declares it.", class, member)
	case !usable:
		e.say("No hint lets %s of %s be called. These allow only to look it up.", member, class)
	case named:
		e.say("%s of %s is registered.", member, class)
	default:
		e.say("No hint names %s of %s. If the class has such a member, these hints for all of a kind cover it.", member, class)
	}
	if len(covering) > 0 {
		e.Hints = covering
		e.sayConditions(covering)
	}
	if !named && slip != "" {
		e.Nearest = class + "#" + slip
	}
	return e
}

// member returns the name and the parameters, in parentheses, of a field or method.
func (d Detail) member() (name, parameters string) {
	for _, kind := range []string{"field ", "method ", "queried method "} {
		if rest, found := strings.CutPrefix(d.Text, kind); found {
			name, _, _ = strings.Cut(rest, "(")
			return name, rest[len(name):]
		}
	}
	return "", ""
}

// qualifier is what a user may leave out of a parameter list: packages, outer classes and spaces.
var qualifier = regexp.MustCompile(`[^(, ]*[.$]| `)

// covers holds for the member itself, and for a flag such as allDeclaredMethods.
func (d Detail) covers(member, parameters string) bool {
	if name, listed := d.member(); name != "" {
		return name == member && (parameters == "" || listed == "(*)" || qualifier.ReplaceAllString(listed, "") == qualifier.ReplaceAllString(parameters, ""))
	}
	switch {
	case strings.Contains(d.Text, " "):
		return false
	case member == "<init>":
		return strings.HasSuffix(d.Text, "Constructors")
	}
	return strings.HasSuffix(d.Text, "Methods") || parameters == "" && strings.HasSuffix(d.Text, "Fields")
}

func (e *Explanation) say(format string, args ...any) {
	e.Answer = append(e.Answer, fmt.Sprintf(format, args...))
}

// answer says in words what the hints and options in e amount to.
func (x *explainer) answer(e *Explanation) {
	var adding, vetoes []Hint
	patternsOnly, nestedOnly := true, true
	for _, hint := range e.Hints {
		if hint.Sort == "resource-exclude" || hint.Sort == "serialization-deny" {
			vetoes = append(vetoes, hint)
			continue
		}
		adding = append(adding, hint)
		patternsOnly = patternsOnly && strings.HasPrefix(hint.Sort, "resource") && !hint.spellsOut(strings.TrimPrefix(x.name, "/"))
		nestedOnly = nestedOnly && strings.Contains(hint.Subject, "$") && x.isClass(hint.Subject[:strings.LastIndexByte(hint.Subject, '$')])
	}
	if x.namesSource(e) {
		e.Registered = true
		return
	}
	e.Registered = len(adding) > 0
	for _, veto := range vetoes {
		if veto.Sort == "resource-exclude" {
			e.Registered = slices.ContainsFunc(adding, func(hint Hint) bool { return !strings.HasPrefix(hint.Sort, "resource") })
			e.say("%s is left out: the exclusion %s%s overrides every hint that selects it.", x.name, veto.Subject, veto.proviso())
		} else {
			e.say("%s is denied serialization%s, which overrides every hint that allows it.", veto.Subject, veto.proviso())
		}
	}
	switch {
	case !e.Registered:
	case nestedOnly:
		e.Registered = false
		e.say("%s has no hint. Only classes nested in it have.", x.name)
	case patternsOnly:
		e.say("No hint names %s. If the class path has such a file, a pattern selects it.", x.name)
		fallthrough
	default:
		e.sayConditions(adding)
	}
	if x.sayInitialization(e) && len(vetoes) == 0 {
		e.Registered = true
	}
	if !e.Registered && len(vetoes) == 0 {
		e.Nearest = x.nearestName()
	}
}

func (h Hint) spellsOut(resource string) bool {
	return h.Subject == metadata.EscapeGlob(resource) || h.Subject == `\Q`+resource+`\E` || h.Subject == regexp.QuoteMeta(resource)
}

func (h Hint) proviso() string {
	if h.Condition == "" {
		return ""
	}
	return " (if " + h.Condition + ")"
}

// namesSource holds if the name is that of a jar, an artifact, a fix, a label or a hint file.
func (x *explainer) namesSource(e *Explanation) bool {
	return len(e.ClassPath) > 0 ||
		slices.ContainsFunc(x.origins, func(origin Origin) bool { return x.sources[origin.Source] }) ||
		slices.ContainsFunc(e.Fixes, func(fix Fix) bool { return x.sources[fix.ID] }) ||
		slices.ContainsFunc(e.Repository, func(match Match) bool { return x.isArtifact(match.Artifact) })
}

func (e *Explanation) sayConditions(hints []Hint) {
	if !slices.ContainsFunc(hints, func(hint Hint) bool { return hint.Condition == "" }) {
		e.say("Each hint has a condition. typeReachable holds if that type is in the image, and typeReached once the running program has initialized it.")
	}
}

// sayInitialization tells which of the rules for a class and its packages counts: the most specific.
// It reports whether an option names the class, or something in the package, that was asked about.
func (x *explainer) sayInitialization(e *Explanation) (named bool) {
	var rules []*aotv1.ClassInitialization
	for _, option := range e.Options {
		named = named || slices.ContainsFunc(metadata.Features(option.Argument), x.isType)
		for _, rule := range metadata.Initializations(option.Argument) {
			named = named || x.isType(rule.GetName())
			if x.isClass(rule.GetName()) || x.isWithin(rule.GetName()) {
				rules = append(rules, rule)
			}
		}
	}
	if len(rules) == 0 {
		return named
	}
	slices.SortStableFunc(rules, func(a, b *aotv1.ClassInitialization) int { return len(b.GetName()) - len(a.GetName()) })
	first := rules[0]
	text := fmt.Sprintf("The rule for %s initializes it at %s time.", first.GetName(), enumWord(first.GetTime().String()))
	if i := slices.IndexFunc(rules, func(rule *aotv1.ClassInitialization) bool { return rule.GetTime() != first.GetTime() }); i >= 0 {
		verb := "overrides"
		if rules[i].GetName() == first.GetName() {
			verb = "conflicts with"
		}
		text += fmt.Sprintf(" That %s the rule for %s, which says %s time.", verb, rules[i].GetName(), enumWord(rules[i].GetTime().String()))
	}
	e.say("%s", text)
	return named
}

// nearestName returns the name in the manifest that the one asked about is a slip for, or that has
// the same last part.
func (x *explainer) nearestName() string {
	var names []string
	for _, hint := range x.manifest.GetHints() {
		_, subject := metadata.Describe(hint)
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(subject, `\Q`), `\E`))
	}
	for _, entry := range x.manifest.GetClassPath() {
		module, _ := splitVersion(entry.GetCoordinates())
		names = append(names, entry.GetName(), module, module[strings.IndexByte(module, ':')+1:])
	}
	for _, origin := range x.origins {
		names = append(names, origin.Source)
	}
	for _, fix := range x.manifest.GetFixes() {
		names = append(names, fix.GetId())
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if slip := slipAmong(x.name, names); slip != "" {
		return slip
	}
	byLastPart := map[string]string{}
	for _, name := range slices.Backward(names) {
		byLastPart[lastPart(name)] = name
	}
	if lastPart(x.name) == x.name {
		return byLastPart[slipAmong(x.name, slices.Sorted(maps.Keys(byLastPart)))]
	}
	return byLastPart[lastPart(x.name)]
}

// slipAmong returns the name that is a slip of the hand away from wrong, or "".
func slipAmong(wrong string, names []string) string {
	const mostEdits = 2
	alike := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return name == wrong || max(len(name)-len(wrong), len(wrong)-len(name)) > mostEdits
	})
	if match := nearest.Among(wrong, alike); match.Misspelt {
		return match.Name
	}
	return ""
}

// lastPart drops a resource's directory, or a class's package.
func lastPart(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		return name[slash+1:]
	}
	if simple := name[strings.LastIndexByte(name, '.')+1:]; simple != strings.ToLower(simple) {
		return simple
	}
	return name
}
