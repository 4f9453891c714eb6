package check

import (
	"context"
	"strings"

	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// maxStrays is how many names without a likely meaning a file may have and count as written by
// hand. A file with more was recorded or generated, and such files list failed lookups on purpose.
const maxStrays = 10

// miss is a name in one of the user's hints that stands for nothing.
type miss struct {
	place   *manifest.Place
	subject string
	// problem is a sentence that starts with the name.
	problem string
	// texts lead to the name in its file.
	texts []string
	// nearest is the real name, and edit the fix if that is not to write it.
	nearest nearest.Match
	edit    string
	// lost holds if the hint was surely meant for nearest, which no other hint serves.
	lost bool
	// firm holds if no failed lookup would have been recorded like this.
	firm bool
}

type missFinder struct {
	*program
	isFat  map[*classpath.Entry]bool
	misses []miss
}

// unmatchedHints finds the user's hints that the builder would skip in silence. In a library's
// hints such names are normal: they are for optional dependencies and for other versions.
func (p *program) unmatchedHints(ctx context.Context) ([]*Finding, error) {
	f := &missFinder{program: p, isFat: map[*classpath.Entry]bool{}}
	for _, entry := range p.ClassPath.Entries() {
		f.isFat[entry] = entry.Own && isFatJar(entry)
	}
	var classes []classUse
	var resources []resourceUse
	for _, hint := range p.Manifest.GetHints() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, place := range f.usersPlaces(hint.GetOrigins()) {
			if condition := hint.GetCondition(); condition != "" && !f.exists(condition) {
				classes = append(classes, classUse{place: place, name: condition, onlyIfMisspelt: true})
				continue
			}
			classes = append(classes, classUses(hint, place)...)
			resources = append(resources, resourceUse{place, hint})
		}
		if condition := hint.GetCondition(); condition == "" || f.exists(condition) {
			if err := f.findMembers(hint); err != nil {
				return nil, err
			}
		}
	}
	f.findResources(resources)
	err := f.findClasses(append(classes, f.initializationUses()...))
	return f.findings(), err
}

func (f *missFinder) usersPlaces(origins []uint32) (places []*manifest.Place) {
	for _, origin := range origins {
		if place := f.Places[origin]; place.Editable() {
			places = append(places, place)
		}
	}
	return places
}

// exists gives the JDK the benefit of the doubt, since its classes are not at hand.
func (p *program) exists(class string) bool {
	class = access.Element(metadata.TypeName(class))
	return p.ClassPath.HasClass(class) || classfile.IsPrimitive(class) || class == "void" || access.InPlatform(class)
}

// isFatJar reports whether the user's jar has libraries unpacked in it, and so their hints.
func isFatJar(entry *classpath.Entry) bool {
	artifacts := 0
	for file := range entry.Files("META-INF/maven/") {
		if strings.HasSuffix(file, "/pom.properties") {
			artifacts++
		}
	}
	return artifacts > 1
}

// isKin reports whether name shares its first two parts, such as com.example, with other.
func isKin(name, other string) bool {
	parts := strings.SplitN(other, ".", 3)
	return len(parts) > 1 && strings.HasPrefix(name, strings.Join(parts[:len(parts)-1], ".")+".")
}

func (f *missFinder) findings() (findings []*Finding) {
	strays := map[*manifest.Place]int{}
	for _, m := range f.misses {
		if !m.lost && !m.firm && m.place.GetKind() != aotv1.Origin_KIND_DECLARATION {
			strays[m.place]++
		}
	}
	for _, m := range f.misses {
		recorded := strays[m.place] > maxStrays && !m.firm
		if recorded && !m.lost || f.isFat[m.place.Jar] && !isKin(m.subject, f.Manifest.GetMainClass()) {
			continue
		}
		finding := &Finding{
			ID: "hint-matches-nothing", Severity: diag.Likely, Subject: m.subject, Position: m.place.Position(m.texts...), Message: m.problem,
			Fix: "correct or remove it, or add its jar to the class path", BazelFix: "correct or remove it, or add its library to deps",
		}
		if m.lost && !recorded {
			finding.Severity = diag.Sure
		}
		if m.nearest.Name != "" {
			finding.Message += "; the nearest is " + m.nearest.Name
			finding.Fix, finding.BazelFix = "write "+m.nearest.Name, ""
		}
		if m.edit != "" {
			finding.Fix, finding.BazelFix = m.edit, ""
		}
		findings = append(findings, finding)
	}
	return findings
}

func quoted(name string) string { return `"` + name + `"` }
