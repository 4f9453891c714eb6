package spring

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/hints"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// registeredClasses returns the classes that Spring's processor registered for reflection.
func registeredClasses(resources string) (classes []string, err error) {
	output := os.DirFS(resources)
	files, err := fs.Glob(output, "META-INF/native-image/"+name+"/"+topic+"/*.json")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		kind, isMetadata := metadata.Discovered(file)
		if !isMetadata {
			continue
		}
		content, err := fs.ReadFile(output, file)
		if err != nil {
			return nil, err
		}
		registered, err := metadata.Parse(kind, content, diag.Position{Source: "output of " + name, Entry: file})
		if err != nil {
			return nil, err
		}
		for _, hint := range registered {
			classes = append(classes, hint.GetReflection().GetType().GetName())
		}
	}
	return classes, nil
}

// subtypeHints registers the subtypes of Jackson's polymorphic types, at which Spring's own walk stops.
func subtypeHints(ctx context.Context, path *classpath.Path, registered []string) ([]*aotv1.Hint, error) {
	namesSubtypes := func(a classfile.Annotation) bool {
		return a.Type == "com.fasterxml.jackson.annotation.JsonSubTypes" || a.Type == "com.fasterxml.jackson.annotation.JsonTypeInfo"
	}
	walker := hints.NewWalker(path, hints.DataBinding)
	for _, name := range registered {
		file, found := path.FindClass(name)
		if !found || strings.HasPrefix(name, "org.springframework.") {
			continue
		}
		class, err := file.Parse()
		if err != nil {
			return nil, err
		}
		annotations := slices.Clone(class.Annotations)
		for _, member := range slices.Concat(class.Fields, class.Methods) {
			annotations = append(annotations, member.Annotations...)
		}
		if slices.ContainsFunc(annotations, namesSubtypes) {
			walker.AddClass(name)
		}
	}
	return walker.Hints(ctx)
}
