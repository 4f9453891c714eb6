// Package quarkus is the AOT step of Quarkus 3, which Quarkus calls augmentation.
package quarkus

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/maven"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	name           = "quarkus"
	runtimeClass   = "io.quarkus.runtime.Application"
	generatedClass = "io.quarkus.runner.ApplicationImpl"
	generatedMain  = "io.quarkus.runner.GeneratedMain"
	profileKey     = "quarkus.profile"
	// firstVersion is the first with quarkus.native.sources-only.
	firstVersion = "3.10"
)

//go:embed java
var javaSources embed.FS

// Augmentation is the [framework.Framework] for Quarkus applications. It takes each extension's
// deployment artifact from the request's ProcessorPath. A program of tests needs no step.
type Augmentation struct{}

// Detect implements [framework.Framework].
func (Augmentation) Detect(_ context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	core, present := request.ClassPath.FindClass(runtimeClass)
	if !present || len(request.Tests) > 0 {
		return nil, nil
	}
	if generated, augmented := request.ClassPath.FindClass(generatedClass); augmented {
		return nil, &diag.Error{
			ID:       "quarkus-augmented",
			Position: generated.Entry.Position(""),
			Message:  "Quarkus has augmented this application already, and an executable needs an augmentation of its own",
			Fix:      "give --classpath the compiled classes and their libraries, such as target/classes and the output of mvn dependency:build-classpath",
			BazelFix: "list the application's java_library in deps in place of this jar",
		}
	}
	version := core.Entry.Coordinates.Version
	if version != "" && maven.CompareVersions(version, firstVersion+"-alpha") < 0 {
		return nil, &diag.Error{
			ID:       "quarkus-version",
			Position: core.Entry.Position(""),
			Message:  fmt.Sprintf("Quarkus %s is too old for this AOT step", version),
			Fix:      "use Quarkus " + firstVersion + " or later",
		}
	}
	if _, set := request.Properties[profileKey]; set && len(request.Profiles) > 0 {
		return nil, &diag.Error{ID: "quarkus-settings", Message: "both profiles and the property " + profileKey + " are set", Fix: "remove the property"}
	}
	if err := checkDeployment(request); err != nil {
		return nil, err
	}
	return &aotv1.FrameworkRun{
		Framework:    name,
		Version:      version,
		MainClass:    cmp.Or(request.MainClass, generatedMain),
		Profiles:     request.Profiles,
		PropertyKeys: slices.Sorted(maps.Keys(request.Properties)),
		// Extensions rewrite and substitute their libraries, which the repository's hints know nothing of.
		ReplacesRepository: true,
	}, nil
}

// Generate implements [framework.Framework].
func (Augmentation) Generate(ctx context.Context, w *framework.Workspace) error {
	model, err := stageModel(ctx, w)
	if err != nil {
		return err
	}
	target := filepath.Join(w.Temp, "target")
	program := framework.Program{
		Main:      "rulesaot.quarkus.Augmenter",
		Files:     framework.JavaFiles(javaSources, "java", "Augmenter", "OneThread"),
		Args:      []string{target},
		ClassPath: model.bootstrap,
		// Without the first two, hash tables of build items would be ordered by chance.
		Options: []string{"-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2", "-XX:ActiveProcessorCount=1", "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"},
		Properties: map[string]string{
			"quarkus.native.enabled":       "true",
			"quarkus.native.sources-only":  "true",
			"quarkus.package.jar.enabled":  "false",
			"quarkus.package.jar.compress": "false",
			"java.util.logging.manager":    "org.jboss.logmanager.LogManager",
			// Build steps number what they generate in the order that they run.
			"io.quarkus.builder.execution.corePoolSize": "1",
			"io.quarkus.builder.execution.maxPoolSize":  "1",
		},
	}
	for _, member := range model.members {
		c := member.coordinates
		program.Args = append(program.Args, string(member.role), strings.Join([]string{c.Group, c.Artifact, c.Classifier, c.Version}, ":"), member.staged)
	}
	if profiles := w.Request.Profiles; len(profiles) > 0 {
		program.Properties[profileKey] = strings.Join(profiles, ",")
	}
	if main := w.Request.MainClass; main != "" {
		program.Properties["quarkus.package.main-class"] = main
	}
	if err := w.Run(ctx, program); err != nil {
		return err
	}
	return adopt(ctx, w, model, filepath.Join(target, "native-sources"))
}

func entriesOf(path *classpath.Path) []*classpath.Entry {
	if path == nil {
		return nil
	}
	return path.Entries()
}
