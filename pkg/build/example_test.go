package build_test

import (
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/build"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

func ExampleRun() {
	graalVM, err := build.OpenGraalVM(os.Getenv("GRAALVM_HOME"))
	if err != nil {
		log.Fatal(err)
	}
	request := build.Request{GraalVM: graalVM, Sources: classpath.Sources("target/server.jar")}
	request.Process.Profiles = []string{"production"}
	request.Compile.C.Compiler = "/usr/bin/cc"
	request.Compile.Outputs.Image = "server"
	result, err := build.Run(context.Background(), request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("built", result.Manifest.GetMainClass())
}

func ExampleFrameworks() {
	fmt.Println(slices.Sorted(maps.Keys(build.Frameworks())))
	// Output: [dubbo spring]
}
