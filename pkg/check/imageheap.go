package check

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// strictHeapRelease is the first that refuses an object whose class no option initializes at build time.
const strictHeapRelease = 22

// imageHeap finds the static initializers that run at build time and keep an object that the
// builder refuses. That is only likely to fail, since the program may never read the field.
func (p *program) imageHeap(ctx context.Context) (findings []*Finding, _ error) {
	early := p.Initializations(aotv1.ClassInitialization_TIME_BUILD)
	if len(early) == 0 || p.release < strictHeapRelease && !p.hasArgument("--strict-image-heap") {
		return nil, nil
	}
	registry := p.registry()
	told := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(early)) {
		for _, holder := range p.initializedBy(name) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			file, found := p.ClassPath.FindClass(holder)
			if !found || told[holder] || !registry.InitializedAtBuildTime(holder) {
				continue
			}
			told[holder] = true
			kept, err := keptObjects(file)
			if err != nil {
				return findings, err
			}
			kept = slices.DeleteFunc(kept, func(class string) bool { return !p.ClassPath.HasClass(class) || registry.InitializedAtBuildTime(class) })
			if len(kept) > 0 {
				findings = append(findings, heapFinding(holder, kept, early[name][0], name))
			}
		}
	}
	return findings, nil
}

// initializedBy returns the class of that name, or the user's classes in that package. Of a
// library's package, the builder initializes only the few classes that the program reaches.
func (p *program) initializedBy(name string) (classes []string) {
	if p.ClassPath.HasClass(name) {
		return []string{name}
	}
	for _, entry := range p.own {
		classes = append(classes, entry.Classes(name+".")...)
	}
	return classes
}

// keptObjects returns the classes whose new objects a static initializer puts into a field or an array.
func keptObjects(file classpath.Class) (classes []string, _ error) {
	class, err := file.Parse()
	if err != nil {
		return nil, err
	}
	initializer := slices.IndexFunc(class.Methods, func(method classfile.Member) bool { return method.Name == "<clinit>" })
	if initializer < 0 {
		return nil, nil
	}
	code, err := class.Decode(class.Methods[initializer])
	if err != nil {
		return nil, file.Malformed(err)
	}
	for i := 1; code != nil && i < len(code.Instructions); i++ {
		call, store := code.Instructions[i-1], code.Instructions[i].Op
		if ref, _ := call.Constant.(*classfile.Ref); ref != nil && ref.Name == constructor && (store == classfile.PutStatic || store == classfile.AAStore) {
			classes = append(classes, ref.Class)
		}
	}
	slices.Sort(classes)
	return slices.Compact(classes), nil
}

func heapFinding(holder string, kept []string, place *manifest.Place, setting string) *Finding {
	finding := withRemedy(&Finding{
		ID: "object-in-image-heap", Severity: diag.Likely, Subject: holder, Position: place.Position(setting),
		Message: fmt.Sprintf("%s is initialized at build time and keeps an object of %s, which is not; the builder stops if the program reaches that object",
			holder, manifest.Abridge(kept)),
	}, place, "initialize "+holder+" at run time")
	const orElse = ", or initialize the object's class at build time too, if its state is the same on every machine"
	if finding.Fix += orElse; finding.BazelFix != "" {
		finding.BazelFix += orElse
	}
	return finding
}
