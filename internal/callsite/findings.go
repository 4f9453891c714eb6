package callsite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// The reasons for which a finding is only a warning. Each ends its message.
const (
	doubtReach    = "the call may never run in the executable"
	doubtCaught   = "the failure is caught"
	doubtNull     = "the code may do without it"
	doubtBranch   = "the call may not be made with this value, or not depend on it"
	doubtInlining = "the builder may resolve the call by itself"
	doubtSubclass = "no object of this very class may get there"
	doubtPartial  = "the other members have hints"
	doubtAdapter  = "a serializer, a mix-in or a setting may change how it is bound"
	doubtLibrary  = "the class comes from a library, which may provide for it"
	doubtPlatform = "the builder registers some of the JDK's classes by itself"
	doubtFeature  = "a feature or an option may register it"
)

// ids has the ID of a finding by the kind of its access. The other kinds are reflection.
var ids = map[access.Kind]string{
	access.Binding:       "unregistered-data-binding",
	access.Serialization: "unregistered-serialization",
	access.Proxy:         "unregistered-proxy",
	access.Resource:      "unregistered-resource",
	access.Bundle:        "unregistered-bundle",
}

const reflectionID = "unregistered-reflection"

type findingKey struct{ id, subject string }

type question struct {
	about any
	sure  bool
}

// firstTime lets a question be worked out once for the sure calls and once for the others.
func (a *analysis) firstTime(t trail, about any) bool {
	q := question{about, t.doubt == ""}
	first := !a.asked[q]
	a.asked[q] = true
	return first
}

func (a *analysis) need(t trail, wanted access.Access) {
	a.later(func() {
		if !a.registry.Allows(wanted) {
			a.report(t, wanted.Subject(), wanted.String()+", which has no hint", wanted)
		}
	})
}

// report keeps one finding for each subject, since one hint corrects them all: the first of the surest.
func (a *analysis) report(t trail, subject, what string, fixes ...access.Access) {
	key := findingKey{cmp.Or(ids[fixes[0].Kind], reflectionID), subject}
	doubt := cmp.Or(t.doubt, a.doubt)
	if known := a.findings[key]; known != nil && (known.Severity == diag.Sure || doubt != "") {
		return
	}
	c := t.at.method.class
	finding := &diag.Error{
		ID: key.id, Severity: diag.Sure, Subject: subject, Position: c.file.Entry.Position(c.file.File),
		Fix: access.CommandFix(fixes...), BazelFix: access.BazelFix(fixes...),
	}
	finding.Position.Line = a.flowOf(t.at.method).Instructions[t.at.index].Line
	source := cmp.Or(c.SourceFile, "Unknown Source")
	if c.SourceFile != "" && finding.Position.Line > 0 {
		source += fmt.Sprintf(":%d", finding.Position.Line)
	}
	// As in a stack trace, which terminals and editors link to the source.
	finding.Message = fmt.Sprintf("%s.%s(%s) %s", c.Name, t.at.method.Name, source, what)
	if doubt != "" {
		finding.Severity, finding.Message = diag.Likely, finding.Message+" (but "+doubt+")"
	}
	a.findings[key] = finding
}

func (a *analysis) sortedFindings() []*diag.Error {
	return slices.SortedFunc(maps.Values(a.findings), func(x, y *diag.Error) int {
		return cmp.Or(strings.Compare(x.Position.Entry, y.Position.Entry), x.Position.Line-y.Position.Line,
			strings.Compare(x.Subject, y.Subject), strings.Compare(x.ID, y.ID))
	})
}

// IDs returns the sorted IDs of the findings.
func IDs() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Values(ids)), reflectionID)))
}
