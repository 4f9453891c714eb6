package verify

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Miss is what the executable would refuse about one class, proxy, resource or bundle.
type Miss struct {
	diag.Error
	// Accesses are sorted. The message is about one of them.
	Accesses []access.Access `json:"accesses"`
	// Stack is that of the access in the message, abridged, from the innermost frame on.
	Stack []string `json:"stack"`

	// fixes are the accesses to word the fix for.
	fixes []access.Access
}

// HasHint reports whether a hint can fix the miss.
func (m *Miss) HasHint() bool { return m.Accesses[0].HasHint() }

func idOf(kind access.Kind) string {
	switch kind {
	case access.Proxy, access.Resource, access.Bundle, access.Serialization:
		return "unregistered-" + string(kind)
	case access.LambdaSerialization:
		return idOf(access.Serialization)
	case access.Charset, access.Locale, access.URLProtocol:
		return "missing-" + string(kind)
	case access.Definition:
		return "class-defined-at-run-time"
	default:
		return "unregistered-reflection"
	}
}

// subject is never empty, so that every miss can be suppressed.
func (r refusal) subject() string {
	if r.Kind == access.Definition && r.caller >= 0 {
		return r.Stack[r.caller].Class // The name of a generated class may differ from run to run.
	}
	return cmp.Or(r.Subject(), "lambda")
}

type missKey struct{ subject, id string }

func (r refusal) key() missKey { return missKey{r.subject(), idOf(r.Kind)} }

func group(refusals []refusal) (map[missKey][]refusal, []missKey) {
	groups := map[missKey][]refusal{}
	for _, r := range refusals {
		groups[r.key()] = append(groups[r.key()], r)
	}
	return groups, slices.SortedFunc(maps.Keys(groups), func(a, b missKey) int {
		return cmp.Or(cmp.Compare(a.subject, b.subject), cmp.Compare(a.id, b.id))
	})
}

func (p *program) result(refused, tolerated []refusal, accesses int) *Result {
	result := &Result{Misses: []*Miss{}, Tolerated: []*Miss{}, Accesses: accesses}
	misses, keys := group(refused)
	others, otherKeys := group(tolerated)
	var missing []refusal
	for _, key := range keys {
		if miss := p.miss(misses[key]); p.Suppressions.Cover(&miss.Error) {
			result.Suppressed++
		} else {
			result.Misses = append(result.Misses, miss)
			// A class's hint changes what probes find, so their uses must work from then on.
			missing = slices.Concat(missing, misses[key], others[key])
		}
	}
	for _, key := range otherKeys {
		if misses[key] == nil {
			miss := p.miss(others[key])
			miss.Severity = diag.Likely
			result.Tolerated = append(result.Tolerated, miss)
			if !p.Suppressions.Cover(&miss.Error) && slices.ContainsFunc(others[key], p.leadsToUntriedFallback) {
				missing = append(missing, others[key]...)
			}
		}
	}
	result.Hints = leastHints(missing)
	return result
}

var bindingLibrary = regexp.MustCompile(`^(com\.fasterxml\.jackson|tools\.jackson|com\.google\.gson|com\.alibaba\.fastjson2?)\.`)

// miss words the refusals of one key. It does not depend on their order.
func (p *program) miss(refusals []refusal) *Miss {
	slices.SortFunc(refusals, func(a, b refusal) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.String(), b.String()), slices.Compare(a.frames(), b.frames()))
	})
	first := refusals[0]
	miss := &Miss{ID: idOf(first.Kind), Severity: diag.Sure, Subject: first.subject(), Stack: first.frames()}
	accesses := map[string]access.Access{}
	for _, r := range refusals {
		accesses[r.String()] = r.Access
		fix := r.Access
		if miss.ID == idOf(access.Class) && !r.InJDK && r.caller >= 0 && bindingLibrary.MatchString(r.Stack[r.caller].Class) {
			fix = access.Access{Kind: access.Binding, Class: r.Class}
		}
		miss.fixes = append(miss.fixes, fix)
	}
	for _, phrase := range slices.Sorted(maps.Keys(accesses)) {
		miss.Accesses = append(miss.Accesses, accesses[phrase])
	}

	who := "the JDK"
	if site := first.site(); site != nil {
		file, _ := p.ClassPath.FindClass(site.Class)
		miss.Position = diag.Position{Source: file.Entry.Name, Entry: file.File}
		if site.File != "" {
			miss.Position.Entry = path.Join(path.Dir(file.Entry.Unversioned(file.File)), site.File)
			miss.Position.Line = max(site.Line, 0)
		}
		if who = site.Class + "." + site.Method; first.owner > first.caller {
			who += ", through " + first.Stack[first.caller].Class + ","
		}
	}
	miss.Message = fmt.Sprintf("%s %s, which the executable would refuse", who, first)
	if first.unmet != "" {
		miss.Message += fmt.Sprintf(": its hint waits for %s, which is not reached by then", first.unmet)
	}
	miss.Fix, miss.BazelFix = access.CommandFix(miss.fixes...), access.BazelFix(miss.fixes...)
	switch first.Kind {
	case access.Definition:
		miss.Fix = "generate the class while you build, or use an interface's proxy: no hint allows this"
	case access.Charset:
		miss.Fix = "give the builder -H:+AddAllCharsets, and say so here with --builder-arg"
		miss.BazelFix = `add "-H:+AddAllCharsets" to the image's extra_args`
	case access.Locale, access.URLProtocol:
		miss.Fix = fmt.Sprintf("pass --%s %s, here and to aot build", first.Kind, first.Name)
		miss.BazelFix = fmt.Sprintf("add %q to the image's %ss", first.Name, strings.ReplaceAll(string(first.Kind), "-", "_"))
	}
	return miss
}

// rank puts first the refusal that says most: one near the user's code, and a use before a lookup.
func (r refusal) rank() (rank int) {
	if r.owner < 0 {
		rank += 2
	}
	if !r.Use {
		rank++
	}
	return rank
}

// topFrames and ownFrames are how much of a stack is kept.
const topFrames, ownFrames = 6, 3

// frames returns the top of the stack, and the part that starts at the user's first frame.
func (r refusal) frames() (frames []string) {
	for i, frame := range r.Stack {
		if r.owner >= 0 && i == r.owner+ownFrames {
			break
		}
		if i < topFrames || r.owner >= 0 && i >= r.owner {
			frames = append(frames, frame.String())
		} else if i == topFrames && r.owner > i {
			frames = append(frames, "...")
		}
	}
	return frames
}

// Fix returns one edit for all the misses, in the caller's words, or "" if no hint helps.
func (r *Result) Fix(caller diag.Caller) string {
	var all []access.Access
	for _, miss := range r.Misses {
		all = append(all, miss.fixes...)
	}
	if caller == diag.Bazel {
		return access.BazelFix(all...)
	}
	return access.CommandFix(all...)
}

// leastHints returns the entries that allow the refusals, each on the condition of its caller.
func leastHints(refusals []refusal) (hints []*aotv1.Hint) {
	// Any entry for a class answers all queries of its members, whatever its condition.
	queries, answered := map[string]*aotv1.Hint{}, map[string]bool{}
	for _, r := range refusals {
		hint := r.Hint()
		// A library's list of fields needs only those that it goes on to use.
		if hint == nil || r.Kind == access.Fields && r.tolerated {
			continue
		}
		if r.caller >= 0 {
			hint.Condition = r.Stack[r.caller].Class
		}
		if r.isQuery() {
			if other := queries[r.Class]; other == nil || hint.GetCondition() < other.GetCondition() {
				queries[r.Class] = hint
			}
		} else {
			hints, answered[hint.GetReflection().GetType().GetName()] = append(hints, hint), true
		}
	}
	for class, hint := range queries {
		if !answered[class] {
			hints = append(hints, hint)
		}
	}
	return metadata.Union(hints...)
}

func (r refusal) isQuery() bool {
	switch r.Kind {
	case access.Constructor, access.Method:
		return !r.Use
	case access.Constructors, access.Methods, access.NestedClasses, access.RecordComponents:
		return true
	default:
		return false
	}
}
