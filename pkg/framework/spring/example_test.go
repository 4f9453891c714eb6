package spring_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

// Detect tells, without a JVM, whether [framework.Process] has work to do.
func ExampleBoot_Detect() {
	path, err := classpath.Open(context.Background(), classpath.Sources("."))
	if err != nil {
		log.Fatal(err)
	}
	run, err := spring.Boot{}.Detect(context.Background(), framework.Request{ClassPath: path, MainClass: "com.example.App"})
	fmt.Println("uses Spring Boot:", run != nil, err)
	// Output: uses Spring Boot: false <nil>
}
