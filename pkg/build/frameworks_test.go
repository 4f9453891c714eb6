package build_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// rewriting is an outside framework that does all that Quarkus does to a class path.
type rewriting struct{ Argument string }

func (f rewriting) Detect(context.Context, framework.Request) (*aotv1.FrameworkRun, error) {
	return &aotv1.FrameworkRun{
		Framework:          "rewriting",
		MainClass:          mainClass.Name,
		BuilderArguments:   []string{f.Argument},
		ReplacesRepository: true,
		Removals: []*aotv1.Removal{
			{Entry: "lib.jar", Files: []string{"META-INF/native-image/reflect-config.json", "b/Rewritten.class"}},
			{Entry: "unwanted.jar"},
		},
	}, nil
}

func (rewriting) Generate(_ context.Context, w *framework.Workspace) error {
	return w.AddFiles(jartest.Classes(mainClass, jartest.Class{Name: "b.Rewritten", Strings: []string{"new"}}))
}

func TestOutsideFrameworkReshapesTheImage(t *testing.T) {
	r := request(t,
		jartest.Jar(t, "lib.jar", jartest.Files{
			"kept.txt": "", "META-INF/native-image/reflect-config.json": `[{"name":"b.OfJar"}]`,
		}.With(jartest.Class{Name: "b.Rewritten"}).WithPom("g:lib:1.0")),
		jartest.Jar(t, "unwanted.jar", jartest.Files{"META-INF/native-image/reflect-config.json": `[{"name":"b.OfUnwanted"}]`}))
	// This driver's image also has the staged library, whose file names a jar does not compress.
	if err := os.WriteFile(r.GraalVM.Driver, []byte(driver+"cat .aot/cp/*/lib.jar >>.aot/out/app\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	r.Repository = locator(t, jartest.Files{
		"g/lib/index.json":                     `[{"metadata-version": "1.0", "tested-versions": ["1.0"]}]`,
		"g/lib/1.0/reachability-metadata.json": `{"reflection": [{"type": "b.OfRepository"}]}`,
	})
	r.Frameworks = map[string]framework.Framework{"rewriting": rewriting{"--link-at-build-time"}}

	result, image := run(t, r)
	for _, part := range []string{"-H:Class=a.Main", "rewriting-aot.jar", "--link-at-build-time", "kept.txt"} {
		if !strings.Contains(image, part) {
			t.Errorf("the builder did not get %s", part)
		}
	}
	for _, part := range []string{"unwanted.jar", "b/Rewritten.class", "b.OfJar", "b.OfUnwanted", "b.OfRepository"} {
		if strings.Contains(image, part) {
			t.Errorf("the builder got %s", part)
		}
	}
	if len(result.Warnings) > 0 || result.Manifest.GetFormatVersion() != 2 {
		t.Errorf("warnings %v, format %d", result.Warnings, result.Manifest.GetFormatVersion())
	}
}

func TestStepIsCachedUnderItsValueAndProcessorPath(t *testing.T) {
	r := request(t, jartest.Jar(t, "app.jar", jartest.Files{"own.txt": ""}))
	r.Cache = build.Cache{Dir: t.TempDir()}
	for i, test := range []struct {
		argument, processor string
		want                build.State
	}{{"-Da", "1", build.Done}, {"-Da", "1", build.Cached}, {"-Db", "1", build.Done}, {"-Db", "2", build.Done}} {
		processors, err := classpath.Open(t.Context(), classpath.Sources(jartest.Jar(t, "tool.jar", jartest.Files{"version": test.processor})))
		if err != nil {
			t.Fatal(err)
		}
		r.Process.ProcessorPath, r.Frameworks = processors, map[string]framework.Framework{"rewriting": rewriting{test.argument}}
		var last build.State
		r.Observe = func(event build.Event) {
			if event.Step == "rewriting" {
				last = event.State
			}
		}
		prepared, err := build.Prepare(t.Context(), r)
		if err != nil {
			t.Fatal(err)
		}
		if err := prepared.Close(); err != nil || last != test.want {
			t.Errorf("run %d: %s, want %s: %v", i, last, test.want, err)
		}
	}
}
