package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hierarchy"
	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

const featureInterface = "org.graalvm.nativeimage.hosted.Feature"

// builderOwn are classes of every supported builder, from the jars that libraries compile against.
var builderOwn = []string{
	"org.graalvm.nativeimage.ImageInfo", featureInterface, "com.oracle.svm.core.annotate.TargetClass",
	"com.oracle.svm.core.SubstrateOptions", "com.oracle.graal.pointsto.BigBang", "com.oracle.objectfile.ObjectFile",
}

// builderClasses finds copies of the builder's classes, which it refuses on the class path.
func (p *program) builderClasses(context.Context) (findings []*Finding, _ error) {
	if p.hasArgument("-H:+AllowDeprecatedBuilderClassesOnImageClasspath") {
		return nil, nil
	}
	modules := p.modules()
	for _, entry := range p.ClassPath.Entries() {
		for _, name := range builderOwn {
			if file := strings.ReplaceAll(name, ".", "/") + ".class"; entry.Has(file) && !modules[entry] {
				findings = append(findings, &Finding{
					ID:       "builder-class",
					Subject:  jarSubject(entry),
					Position: entry.Position(file),
					Message:  name + " is part of the builder, which refuses a copy on the class path",
					Fix:      "take GraalVM's jars off the class path and out of fat jars: Maven's scope provided, Gradle's compileOnly",
					BazelFix: "make GraalVM's artifact neverlink, or add it to the exclusions of the artifact that brings it",
				})
				break
			}
		}
	}
	return findings, nil
}

// modules returns the jars that make the driver move them to the module path.
func (p *program) modules() map[*classpath.Entry]bool {
	modules := map[*classpath.Entry]bool{}
	for _, file := range p.Manifest.GetPropertiesFiles() {
		jar, module := p.Places[file.GetOrigin()].Jar, file.GetOthers()["ForceOnModulePath"]
		if jar == nil || module == "" {
			continue
		}
		// A fat jar has the properties of a module without being that module.
		modules[jar] = modules[jar] || jar.Attribute("Automatic-Module-Name") == module
		for name := range jar.Files("") {
			if jar.Unversioned(name) == "module-info.class" {
				modules[jar] = true
			}
		}
	}
	return modules
}

// features finds the feature classes that the builder cannot create.
func (p *program) features(context.Context) (findings []*Finding, _ error) {
	type use struct {
		name  string
		place *manifest.Place
	}
	var uses []use
	for _, feature := range p.Manifest.GetOptions().GetFeatures() {
		// The merge reports those that are missing.
		if p.ClassPath.HasClass(feature.GetName()) && len(feature.GetOrigins()) > 0 {
			uses = append(uses, use{feature.GetName(), p.Places[feature.GetOrigins()[0]]})
		}
	}
	var missing []string
	for _, arguments := range p.Arguments {
		for _, word := range arguments.Words {
			for _, name := range metadata.Features(word) {
				if p.ClassPath.HasClass(name) {
					uses = append(uses, use{name, arguments.Place})
				} else if !access.InPlatform(name) && !strings.HasPrefix(name, "com.oracle.") && !isComputed(word) {
					uses, missing = append(uses, use{name, arguments.Place}), append(missing, name)
				}
			}
		}
	}
	matches := nearest.Classes(p.ClassPath, missing...)
	for _, use := range uses {
		family, err := hierarchy.Read(p.ClassPath, use.name)
		if err != nil {
			return findings, err
		}
		problem, edit := featureProblem(family)
		if match, found := matches[use.name]; found {
			problem, edit = problem+"; the nearest is "+match.Name, "write "+match.Name
		}
		if problem != "" {
			finding := &Finding{ID: "rejected-option", Subject: use.name, Position: use.place.Position(use.name), Message: fmt.Sprintf("the feature %s %s", use.name, problem)}
			findings = append(findings, withRemedy(finding, use.place, edit))
		}
	}
	return findings, nil
}

func featureProblem(family hierarchy.Family) (problem, edit string) {
	if len(family.Classes) == 0 {
		return "is not on the class path", "correct it, or add its library"
	}
	class := family.Classes[0]
	isFeature := func(parent *classfile.Class) bool { return parent.Name == featureInterface }
	switch {
	case family.Loads() && !slices.ContainsFunc(family.Classes, isFeature):
		return "does not implement " + featureInterface, "name a class that does"
	case class.Flags.Has(classfile.Abstract) || !hasPlainConstructor(class):
		return "is abstract or has no constructor without parameters", "make it a class that the builder can create"
	}
	return "", ""
}

func hasPlainConstructor(class *classfile.Class) bool {
	return slices.ContainsFunc(class.Methods, func(m classfile.Member) bool { return m.Name == constructor && m.Descriptor == "()V" })
}
