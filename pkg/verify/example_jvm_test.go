//go:build jvm && unix

package verify_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/verify"
)

func ExampleRun() {
	ctx := context.Background()
	path, err := classpath.Open(ctx, classpath.Sources(filepath.Join(fixture, "app")))
	if err != nil {
		log.Fatal(err)
	}
	merged, err := manifest.Merge(ctx, manifest.Request{ClassPath: path, MainClass: "app.Ending"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := verify.Run(ctx, verify.Request{
		Manifest: merged.Manifest, ClassPath: path, JavaHome: os.Getenv("GRAALVM_HOME"),
		Workload: verify.Workload{Args: []string{"app.Accesses$Named", "exit"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Misses[0].Message)
	// Output: app.Ending.main looks up the class app.Accesses$Named, which the executable would refuse
}
