package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

const (
	beanAnnotation       = "org.springframework.context.annotation.Bean"
	propertiesAnnotation = "org.springframework.boot.context.properties.ConfigurationProperties"
)

// wiringAnnotations are those that Spring's AOT step looks for in a bean's declared type alone.
var wiringAnnotations = []string{
	"org.springframework.beans.factory.annotation.Autowired", "org.springframework.beans.factory.annotation.Value",
	"jakarta.inject.Inject", "jakarta.annotation.Resource", "jakarta.annotation.PostConstruct", "jakarta.annotation.PreDestroy",
}

func (p *program) frozenBeans(ctx context.Context) ([]*Finding, error) {
	return spring.CheckBeans(ctx, p.Manifest, p.ClassPath)
}

// unseenBeanParts finds what Spring's AOT step does not see in the user's beans.
func (p *program) unseenBeanParts(ctx context.Context) (findings []*Finding, _ error) {
	if !p.hasSpringStep() {
		return nil, nil
	}
	registered := map[string]bool{}
	for _, hint := range p.Manifest.GetHints() {
		registered[hint.GetReflection().GetType().GetName()] = true
	}
	for file, class := range p.ownClassesNaming(ctx, beanAnnotation, propertiesAnnotation) {
		for _, method := range class.Methods {
			if _, isBean := method.Annotations.Find(beanAnnotation); isBean && !method.Flags.Has(classfile.Bridge) {
				findings = append(findings, p.vagueBeanType(file, class, method)...)
			}
		}
		if _, binds := class.Annotations.Find(propertiesAnnotation); binds && registered[class.Name] {
			findings = append(findings, p.unboundGroups(file, class, registered, map[string]bool{class.Name: true})...)
		}
	}
	return findings, nil
}

func (p *program) vagueBeanType(file classpath.Class, class *classfile.Class, method classfile.Member) []*Finding {
	signature, err := classfile.ParseMethodType(method.Descriptor)
	if err != nil {
		return nil // The check of the calls reports a damaged class.
	}
	declared, _ := hierarchy.Read(p.ClassPath, signature.Result.Name)
	for _, made := range p.madeBy(class, method, signature.Result.Name) {
		for _, holder := range made.Classes {
			if slices.ContainsFunc(declared.Classes, func(seen *classfile.Class) bool { return seen.Name == holder.Name }) {
				continue
			}
			wired := wiredMember(holder)
			if wired == "" || p.isLeftOut(class.Name, "") || p.isLeftOut(class.Name, method.Name) {
				continue
			}
			subject := class.Name + "#" + method.Name
			return []*Finding{{
				ID: "spring-bean-type", Severity: diag.Likely, Subject: subject, Position: file.Entry.Position(file.File),
				Message: fmt.Sprintf("%s declares its bean as %s, so Spring's AOT step ignores %s", subject, signature.Result, wired),
				Fix:     "declare the method to return " + made.Classes[0].Name,
			}}
		}
	}
	return nil
}

// madeBy returns the subtypes of result that a method makes and returns at once, or else the only one that it makes.
func (p *program) madeBy(class *classfile.Class, method classfile.Member, result string) []hierarchy.Family {
	code, _ := class.Decode(method)
	if code == nil {
		return nil
	}
	var made, returned []hierarchy.Family
	for i, instruction := range code.Instructions[:len(code.Instructions)-1] {
		call, isCall := instruction.Constant.(*classfile.Ref)
		if !isCall || call.Name != constructor {
			continue
		}
		family, _ := hierarchy.Read(p.ClassPath, call.Class)
		if slices.Contains(family.Others, result) || slices.ContainsFunc(family.Classes, func(super *classfile.Class) bool { return super.Name == result }) {
			if made = append(made, family); code.Instructions[i+1].Op == classfile.AReturn {
				returned = append(returned, family)
			}
		}
	}
	if len(made) == 1 {
		return made
	}
	return returned
}

func wiredMember(class *classfile.Class) string {
	for _, member := range slices.Concat(class.Fields, class.Methods) {
		for _, annotation := range member.Annotations {
			if member.Name != constructor && slices.Contains(wiringAnnotations, annotation.Type) {
				return fmt.Sprintf("the @%s on %s#%s", simpleName(annotation.Type), class.Name, member.Name)
			}
		}
	}
	return ""
}

// unboundGroups finds groups of properties whose class Boot has not registered, which stay empty in silence.
func (p *program) unboundGroups(file classpath.Class, class *classfile.Class, registered, seen map[string]bool) (findings []*Finding) {
	for _, field := range class.Fields {
		fieldType, err := classfile.ParseType(field.Descriptor)
		groupFile, found := p.ClassPath.FindClass(fieldType.Name)
		if err != nil || !found || !groupFile.Entry.Own || seen[groupFile.Name] || !isProperty(class, field) {
			continue
		}
		seen[groupFile.Name] = true
		group, err := groupFile.Parse()
		switch {
		case err != nil || !isGroup(group):
		case registered[group.Name]:
			findings = append(findings, p.unboundGroups(groupFile, group, registered, seen)...)
		default:
			subject := class.Name + "#" + field.Name
			findings = append(findings, &Finding{
				ID: "spring-nested-properties", Severity: diag.Likely, Subject: subject, Position: file.Entry.Position(file.File),
				Message: fmt.Sprintf("the properties of %s will not be bound, since Boot registers no hint for %s", subject, group.Name),
				Fix:     "annotate " + field.Name + " with @NestedConfigurationProperty",
			})
		}
	}
	return findings
}

func isProperty(class *classfile.Class, field classfile.Member) bool {
	return !field.Flags.Has(classfile.Static) && slices.ContainsFunc(class.Methods, func(method classfile.Member) bool {
		return method.Name == field.Name || strings.EqualFold(method.Name, "get"+field.Name) || strings.EqualFold(method.Name, "set"+field.Name)
	})
}

// isGroup reports whether Boot binds a class property by property, and does not convert one text to it.
func isGroup(class *classfile.Class) bool {
	converts := slices.ContainsFunc(class.Methods, func(method classfile.Member) bool {
		return slices.Contains([]string{"valueOf", "of", "from"}, method.Name) && strings.HasPrefix(method.Descriptor, "(Ljava/lang/String;)")
	})
	return len(class.Fields) > 0 && !converts && !class.Flags.Has(classfile.Enum) && !class.Flags.Has(classfile.Abstract)
}
