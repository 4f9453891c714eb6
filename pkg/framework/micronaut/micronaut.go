// Package micronaut is the AOT step of Micronaut 4. Micronaut generates its code inside javac, so the
// step only sees that this has happened and that the builder will find the result.
package micronaut

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	contextClass = "io.micronaut.context.BeanContext"
	// servicesDir holds an empty file SERVICE/CLASS for each generated class that Micronaut loads.
	servicesDir = "META-INF/micronaut/"
)

// processed are annotations for which the processors always generate a class.
var processed = []string{
	"io.micronaut.context.annotation.ConfigurationProperties",
	"io.micronaut.context.annotation.Context",
	"io.micronaut.context.annotation.EachProperty",
	"io.micronaut.context.annotation.Factory",
	"io.micronaut.context.annotation.Prototype",
	"io.micronaut.http.annotation.Controller",
	"io.micronaut.http.annotation.ServerFilter",
	"io.micronaut.serde.annotation.Serdeable",
}

// Beans is the [framework.Framework] for programs that have Micronaut's bean context.
type Beans struct{}

// Detect implements [framework.Framework].
func (Beans) Detect(ctx context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	inject, present := request.ClassPath.FindClass(contextClass)
	if !present {
		return nil, nil
	}
	var faults []error
	for _, entry := range request.ClassPath.Entries() {
		if entry.Own && !entry.HasPrefix(servicesDir) {
			faults = append(faults, refuseUnprocessed(ctx, entry))
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return &aotv1.FrameworkRun{Framework: "micronaut", Version: inject.Entry.Coordinates.Version}, nil
}

// refuseUnprocessed stops an executable that would start and lack the entry's beans.
func refuseUnprocessed(ctx context.Context, entry *classpath.Entry) error {
	for file := range entry.Files("") {
		if path.Ext(file) != ".class" {
			continue
		}
		content, err := entry.Read(file)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if !bytes.Contains(content, []byte("Lio/micronaut/")) {
			continue
		}
		class, err := classfile.Parse(content)
		if err != nil {
			return classpath.Class{Entry: entry, File: file}.Malformed(err)
		}
		for _, annotation := range class.Annotations {
			if slices.Contains(processed, annotation.Type) && !class.Flags.Has(classfile.Abstract) {
				return &diag.Error{
					ID:       "micronaut-unprocessed",
					Position: entry.Position(file),
					Message:  fmt.Sprintf("%s has @%s, but Micronaut's annotation processors did not run on it", class.Name, annotation.Type),
					Fix:      "compile it with io.micronaut:micronaut-inject-java on the processor path",
					BazelFix: "add a micronaut_processors target to the deps of its java_library",
				}
			}
		}
	}
	return nil
}

// Generate implements [framework.Framework].
func (Beans) Generate(_ context.Context, w *framework.Workspace) error {
	files := map[string]string{}
	var hints []*aotv1.Hint
	for _, entry := range w.Request.ClassPath.Entries() {
		for file := range entry.Files(servicesDir) {
			service, class, _ := strings.Cut(strings.TrimPrefix(file, servicesDir), "/")
			if _, found := w.Request.ClassPath.FindClass(class); !found || service == "" {
				continue
			}
			hint := instantiated(class)
			if entry.Own {
				// Micronaut finds nothing in a jar without directory entries. The step's jar has them.
				files[file], hint.Condition = "", ""
			}
			hints = append(hints, hint)
		}
	}
	return errors.Join(w.AddFiles(files), w.WriteHints("services", hints))
}

// instantiated tells the checks what Micronaut's Feature will register. The class is its own
// condition, so a library's class that the Feature drops stays out of the image.
func instantiated(class string) *aotv1.Hint {
	return &aotv1.Hint{Dialect: aotv1.Dialect_DIALECT_LEGACY, Condition: class, Kind: &aotv1.Hint_Reflection{Reflection: &aotv1.TypeAccess{
		Type:    &aotv1.Type{Name: class},
		Methods: []*aotv1.Method{{Name: "<init>", ParameterTypes: &aotv1.TypeList{}}},
	}}}
}
