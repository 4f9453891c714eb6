package quarkus_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/quarkus"
)

// Without a ProcessorPath, the fault says what that must hold.
func ExampleAugmentation() {
	ctx := context.Background()
	path, err := classpath.Open(ctx, []classpath.Source{{Path: ".", FS: fstest.MapFS{
		"io/quarkus/runtime/Application.class":  {},
		"META-INF/quarkus-extension.properties": {Data: []byte("deployment-artifact=io.quarkus:quarkus-core-deployment:3.33.2")},
	}}})
	if err != nil {
		log.Fatal(err)
	}
	_, err = quarkus.Augmentation{}.Detect(ctx, framework.Request{ClassPath: path})
	fmt.Println(diag.List(err)[0].BazelFix)
	// Output:
	// add to the artifacts of maven.install:
	//   "io.quarkus:quarkus-core-deployment:3.33.2",
	// and to the image's processor_deps:
	//   "@maven//:io_quarkus_quarkus_core_deployment",
}
