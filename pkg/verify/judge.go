package verify

import (
	"slices"
	"strings"
	"sync"

	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/access"
)

// refusal is an access that the executable would not allow.
type refusal struct {
	sighting
	// unmet is the condition of a hint that would have allowed it.
	unmet     string
	tolerated bool
}

// targetOf is the same for the lookup of a member and for its use.
func targetOf(a access.Access) string {
	return a.Subject() + " " + string(a.Kind) + " " + a.Name + "(" + strings.Join(a.Parameters, ",")
}

func isMember(a access.Access) bool {
	return a.Kind == access.Constructor || a.Kind == access.Method || a.Kind == access.Field
}

// trial collects what the recordings of one run show.
type trial struct {
	*program
	refusals []refusal
	// accesses holds the phrase of each access of the program.
	accesses map[string]bool
	// provided holds the targets that the builder registers on seeing one call, for all calls.
	provided map[string]bool
	// inHeap holds the members that the builder looks up. The executable can use those objects,
	// though it cannot find them again.
	inHeap map[string]bool
	// heirs holds the classes in which a member was found. The registry cannot see what the JDK's inherit.
	heirs map[string][]string
}

func (p *program) judge(recordings []*recorder.Recording) *Result {
	t := &trial{program: p, accesses: map[string]bool{}, provided: map[string]bool{}, inHeap: map[string]bool{}, heirs: map[string][]string{}}
	for _, recording := range recordings {
		t.hear(recording)
	}
	t.refusals = slices.DeleteFunc(t.refusals, t.isProvided)
	lookups := map[string][]sighting{}
	for _, r := range t.refusals {
		if !r.Use {
			lookups[targetOf(r.Access)] = append(lookups[targetOf(r.Access)], r.sighting)
		}
	}
	var misses, tolerated []refusal
	for _, r := range t.refusals {
		before := lookups[targetOf(r.Access)]
		probes := lookups[targetOf(access.Access{Kind: access.Class, Class: r.Class})]
		if r.Kind == access.Constructor {
			before = slices.Concat(before, probes)
		}
		if r.tolerated = p.tolerates(r.sighting, before) || p.isForestalled(r.sighting, probes); r.tolerated {
			tolerated = append(tolerated, r)
		} else {
			misses = append(misses, r)
		}
	}
	return p.result(misses, tolerated, len(t.accesses))
}

func (t *trial) hear(recording *recorder.Recording) {
	allowed := map[string]bool{}
	implemented := sync.OnceValue(func() map[string]int64 { return t.withSupertypes(recording.Initialized) })
	for i := range recording.Events {
		s, ofProgram := t.sight(&recording.Events[i])
		// The executable reads no signature of a member that it lacks.
		if !ofProgram || s.Element && !t.registry.Allows(access.Access{Kind: access.Class, Class: s.Class + "[]"}) {
			continue
		}
		if s.Kind == recorder.SerialFilter {
			t.hearFilter(s)
			continue
		}
		phrase, target := s.String(), targetOf(s.Access)
		if s.InJDK && s.Via != "" && !slices.Contains(t.heirs[target], s.Via) {
			t.heirs[target] = append(t.heirs[target], s.Via)
		}
		t.accesses[phrase] = true
		// A condition that is met stays so. A lookup goes on, since folding it also allows the use.
		if t.provided[target] || allowed[phrase] && (s.Use || !isMember(s.Access)) {
			continue
		}
		verdict := access.Verdict{Allowed: allowed[phrase]}
		if !verdict.Allowed {
			verdict = t.verdict(s, access.Situation{
				Initialized: func(class string) bool { return s.follows(recording.Initialized, class) },
				Implemented: func(name string) bool { return s.follows(implemented(), name) },
			})
		}
		allowed[phrase] = verdict.Allowed
		isLookup := isMember(s.Access) && (!s.Use || s.Direct)
		switch {
		case verdict.Allowed && (!isLookup || t.registry.Allows(s.use())):
		case !t.canHappen(s) || s.usesProxysMethod():
		case t.inBuilder(s):
			t.inHeap[target] = t.inHeap[target] || isLookup
		case t.isFolded(s):
			t.inHeap[target] = true
			// For an atomic updater, the builder registers the field.
			t.provided[target] = s.Kind != access.Class && !isMember(s.Access) || strings.HasSuffix(s.Stack[max(s.caller-1, 0)].Method, "newUpdater")
		case !verdict.Allowed:
			t.refusals = append(t.refusals, refusal{sighting: s, unmet: verdict.Unmet})
		}
	}
}

// hearFilter notes the classes that a constant filter admits, which the builder registers.
func (t *trial) hearFilter(s sighting) {
	if t.isFolded(s) {
		for class := range strings.SplitSeq(s.Name, ";") {
			t.provided[targetOf(access.Access{Kind: access.Serialization, Class: class})] = true
		}
	}
}

func (t *trial) isProvided(r refusal) bool {
	if t.provided[targetOf(r.Access)] || r.Use && !r.Direct && t.inHeap[targetOf(r.Access)] {
		return true
	}
	if r.Kind != access.Fields || r.Public || !r.byApplication() {
		return false
	}
	class := t.code.class(r.Class)
	return class != nil && !slices.ContainsFunc(access.Listed(class.Class, r.Access), func(member access.Member) bool {
		return !t.provided[targetOf(member.Lookup)] && !t.registry.Allows(member.Lookup)
	})
}

func (s sighting) use() access.Access {
	use := s.Access
	use.Use = true
	return use
}

// follows reports whether the class has a time, which is not after the sighting.
func (s sighting) follows(times map[string]int64, class string) bool {
	time, found := times[class]
	return found && time <= s.Time
}

// withSupertypes gives each type the earliest time of itself and its subtypes.
func (t *trial) withSupertypes(times map[string]int64) map[string]int64 {
	earliest := map[string]int64{}
	for class, time := range times {
		for _, super := range t.registry.Hierarchy(class) {
			if known, found := earliest[super]; !found || time < known {
				earliest[super] = time
			}
		}
	}
	return earliest
}

func (t *trial) verdict(s sighting, situation access.Situation) access.Verdict {
	verdict := t.registry.Judge(s.Access, situation)
	for _, heir := range t.heirs[targetOf(s.Access)] {
		inherited := s.Access
		inherited.Class = heir
		if !verdict.Allowed && t.origin(heir) == runtime && t.registry.Judge(inherited, situation).Allowed {
			return access.Verdict{Allowed: true}
		}
	}
	return verdict
}
