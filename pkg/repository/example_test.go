package repository_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/maven"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

func Example() {
	ctx := context.Background()
	greeter := maven.Coordinates{Group: "com.example", Artifact: "greeter", Version: "1.4.0"}
	cp, err := classpath.Open(ctx, []classpath.Source{{Path: "testdata", Coordinates: greeter}})
	if err != nil {
		log.Fatal(err)
	}
	repo, err := repository.Open("testdata/repository", "")
	if err != nil {
		log.Fatal(err)
	}
	selections, err := repo.Select(ctx, cp, repository.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(selections[0].Reason)
	fmt.Println(selections[0].Files)
	// Output:
	// not tested with 1.4.0; the nearest older tested release is 1.3.1
	// [com.example/greeter/1.2.0/reachability-metadata.json]
}
