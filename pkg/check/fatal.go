package check

import (
	"context"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// fatalHints finds the hints, of any origin, that stop the builder although their syntax is right.
func (p *program) fatalHints(ctx context.Context) (findings []*Finding, _ error) {
	for _, hint := range p.Manifest.GetHints() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, find := range []func(*aotv1.Hint) ([]*Finding, error){p.fatalMethods, p.fatalBundles} {
			found, err := find(hint)
			if findings = append(findings, found...); err != nil {
				return findings, err
			}
		}
	}
	return findings, nil
}

func (p *program) fatalMethods(hint *aotv1.Hint) (findings []*Finding, _ error) {
	body := metadata.Access(hint)
	forAllOverloads := func(method *aotv1.Method) bool { return method.GetParameterTypes() == nil }
	if !slices.ContainsFunc(body.GetMethods(), forAllOverloads) && !slices.ContainsFunc(body.GetQueriedMethods(), forAllOverloads) {
		return nil, nil
	}
	family, err := hierarchy.Read(p.ClassPath, body.GetType().GetName())
	for _, m := range membersOf(hint) {
		if !p.isFatal(hint, m, family) {
			continue
		}
		found, _ := m.describe(family)
		if found.nearest.Name != "" {
			found.problem, found.edit = found.problem+"; the nearest is "+found.nearest.Name, "write "+found.nearest.Name
		}
		for _, origin := range m.origins {
			place := p.Places[origin]
			finding := &Finding{ID: "fatal-hint", Subject: found.subject, Position: place.Position(found.texts...), Message: found.problem + ". Without parameterTypes, that stops the builder"}
			findings = append(findings, withRemedy(finding, place, found.edit))
		}
	}
	return findings, err
}

// isFatal reports whether the builder looks for the overloads of m and finds none. It skips a
// class that refers to an absent one, if listing its methods makes Java load that.
func (p *program) isFatal(hint *aotv1.Hint, m member, family hierarchy.Family) bool {
	if m.kind == access.Field || m.parameters != nil || !family.Loads() || m.isIn(family.Classes[0]) || !p.surelyHas(hint.GetCondition()) {
		return false
	}
	for _, class := range family.Classes {
		for _, method := range class.Methods {
			parsed, err := classfile.ParseMethodType(method.Descriptor)
			lacks := func(t classfile.Type) bool { return t.Kind == classfile.ClassKind && !p.surelyHas(t.Name) }
			if err != nil || slices.ContainsFunc(append(parsed.Parameters, parsed.Result), lacks) || !p.surelyHas(method.Exceptions...) {
				return false
			}
		}
		if slices.ContainsFunc(class.Calls, func(call classfile.MethodRef) bool { return !p.surelyHas(call.Class) }) {
			return false
		}
	}
	return true
}

// surelyHas takes an empty name and an array as present.
func (p *program) surelyHas(classes ...string) bool {
	return !slices.ContainsFunc(classes, func(class string) bool {
		return class != "" && !strings.HasPrefix(class, "java.") && !strings.ContainsRune(class, '[') && !p.ClassPath.HasClass(class)
	})
}

func (p *program) fatalBundles(hint *aotv1.Hint) (findings []*Finding, _ error) {
	for _, name := range hint.GetBundle().GetClassNames().GetNames() {
		family, err := hierarchy.Read(p.ClassPath, name)
		if err != nil {
			return findings, err
		}
		// The first of the others is the superclass that the JDK supplies.
		if !family.Loads() || len(family.Others) == 0 || family.Others[0] != "java.lang.Object" || hint.GetCondition() != "" {
			continue
		}
		for _, origin := range hint.GetOrigins() {
			place := p.Places[origin]
			finding := &Finding{ID: "fatal-hint", Subject: name, Position: place.Position(quoted(name)), Message: name + " is no ResourceBundle, which stops the builder"}
			findings = append(findings, withRemedy(finding, place, "take it out of classNames"))
		}
	}
	return findings, nil
}
