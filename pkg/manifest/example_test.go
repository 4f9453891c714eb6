package manifest_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func Example() {
	ctx := context.Background()
	path, err := classpath.Open(ctx, classpath.Sources("testdata/lib"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := manifest.Merge(ctx, manifest.Request{ClassPath: path, HintFiles: []manifest.HintFile{{Path: "testdata/hints"}}})
	if err != nil {
		log.Fatal(err)
	}
	for _, hint := range manifest.Explain(result.Manifest, "com.example.Order").Hints {
		fmt.Println(hint.Sort, hint.Subject, hint.Details[0].Text, "from", hint.Origins[0])
	}
	fmt.Println(manifest.DriverArguments(result.Manifest))
	// Output:
	// reflection com.example.Order allDeclaredFields from class-path lib!/META-INF/native-image/reflect-config.json
	// [--initialize-at-run-time=com.example]
}
