package framework_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// templates is a framework whose step only adds a hint. Others also call Workspace.Run.
type templates struct{}

func (templates) Detect(context.Context, framework.Request) (*aotv1.FrameworkRun, error) {
	return &aotv1.FrameworkRun{Framework: "templates"}, nil
}

func (templates) Generate(_ context.Context, w *framework.Workspace) error {
	return w.WriteHints("pages", []*aotv1.Hint{{Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: "pages/**"}}}})
}

func ExampleProcess() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	path, err := classpath.Open(ctx, classpath.Sources(dir))
	if err != nil {
		log.Fatal(err)
	}
	out := filepath.Join(dir, "templates.jar")
	if err := framework.Process(ctx, templates{}, framework.Request{ClassPath: path}, out); err != nil {
		log.Fatal(err)
	}
	jar, err := classpath.OpenEntry(out)
	if err != nil {
		log.Fatal(err)
	}
	for name := range jar.Files("") {
		fmt.Println(name)
	}
	// Output:
	// META-INF/aot/process.json
	// META-INF/native-image/templates/pages/reachability-metadata.json
}
