package verify

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/recorder"
)

// refusal is an access that the executable would not allow.
type refusal struct {
	sighting
	// unmet is the condition of a hint that would have allowed it.
	unmet string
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
	// heirs holds the classes in which a member was found. The registry cannot see what the JDK's inherit.
	heirs map[string][]string
}

func (p *program) judge(recordings []*recorder.Recording) *Result {
	t := &trial{program: p, accesses: map[string]bool{}, provided: map[string]bool{}, heirs: map[string][]string{}}
	for _, recording := range recordings {
		t.hear(recording)
	}
	t.refusals = slices.DeleteFunc(t.refusals, func(r refusal) bool { return t.provided[targetOf(r.Access)] })
	lookups := map[string][]sighting{}
	for _, r := range t.refusals {
		if !r.Use {
			lookups[targetOf(r.Access)] = append(lookups[targetOf(r.Access)], r.sighting)
		}
	}
	var misses, tolerated []refusal
	for _, r := range t.refusals {
		before := lookups[targetOf(r.Access)]
		if r.Kind == access.Constructor {
			before = slices.Concat(before, lookups[targetOf(access.Access{Kind: access.Class, Class: r.Class})])
		}
		if p.tolerates(r.sighting, before) {
			tolerated = append(tolerated, r)
		} else {
			misses = append(misses, r)
		}
	}
	return p.result(misses, tolerated, len(t.accesses))
}

func (t *trial) hear(recording *recorder.Recording) {
	allowed := map[string]bool{}
	for i := range recording.Events {
		s, ofProgram := t.sight(&recording.Events[i])
		if !ofProgram {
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
			verdict = t.verdict(s, recording)
		}
		allowed[phrase] = verdict.Allowed
		isLookup := isMember(s.Access) && (!s.Use || s.Direct)
		switch {
		case verdict.Allowed && (!isLookup || t.registry.Allows(s.use())):
		case t.inBuilder(s):
			t.provided[target] = isLookup // The object is in the image.
		case t.isFolded(s):
			t.provided[target] = s.Kind != access.Class
		case !verdict.Allowed:
			t.refusals = append(t.refusals, refusal{s, verdict.Unmet})
		}
	}
}

func (s sighting) use() access.Access {
	use := s.Access
	use.Use = true
	return use
}

func (t *trial) verdict(s sighting, recording *recorder.Recording) access.Verdict {
	situation := access.Situation{Locales: t.Locales, Initialized: func(class string) bool {
		time, found := recording.Initialized[class]
		return found && time <= s.Time
	}}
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
