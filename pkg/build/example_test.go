package build_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

func ExampleRun() {
	request := build.NewRequest("target/server.jar")
	request.Process.Profiles = []string{"production"}
	result, err := build.Run(context.Background(), request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("built", result.Image)
}

func ExamplePrepare() {
	classes := fstest.MapFS{"META-INF/native-image/reflect-config.json": {Data: []byte(`[{"name": "java.util.UUID"}]`)}}
	prepared, err := build.Prepare(context.Background(), build.Request{Sources: []classpath.Source{{FS: classes, Path: "."}}})
	if err != nil {
		log.Fatal(err)
	}
	defer prepared.Close()
	for _, hint := range prepared.Manifest.GetHints() {
		fmt.Println(metadata.Describe(hint))
	}
	// Output: reflection java.util.UUID
}
