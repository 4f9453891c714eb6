package dubbo_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/dubbo"
)

// Detect tells, without a JVM, whether [framework.Process] has work to do.
func ExampleRPC_Detect() {
	path, err := classpath.Open(context.Background(), classpath.Sources("."))
	if err != nil {
		log.Fatal(err)
	}
	run, err := dubbo.RPC{}.Detect(context.Background(), framework.Request{ClassPath: path, MainClass: "com.example.App"})
	fmt.Println("uses Dubbo:", run != nil, err)
	// Output: uses Dubbo: false <nil>
}
