package check_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/check"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func ExampleRun() {
	ctx := context.Background()
	path, err := classpath.Open(ctx, classpath.Sources("testdata/library"))
	if err != nil {
		log.Fatal(err)
	}
	merged, err := manifest.Merge(ctx, manifest.Request{ClassPath: path, GraalVM: "25.0.2", KeepGoing: true})
	if err != nil {
		log.Fatal(err)
	}
	result, err := check.Run(ctx, check.Request{Manifest: merged.Manifest, ClassPath: path, Earlier: merged.Warnings})
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		fmt.Printf("%s: %v\n", finding.Severity, finding)
	}
	// Output:
	// error: testdata/library!/META-INF/native-image/native-image.properties:1:8: -H:+ExhaustiveHeapScan is no option of GraalVM 25, only of 21 [rejected-option]
	//   fix: leave the file out with --exclude-metadata 'library!native-image.properties'
}
