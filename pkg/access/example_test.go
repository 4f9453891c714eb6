package access_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func Example() {
	path, err := classpath.Open(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	registry := access.New(&aotv1.Manifest{}, path)
	proxy := access.Access{Kind: access.Proxy, Interfaces: []string{"java.lang.Runnable", "java.io.Closeable"}}
	if !registry.Allows(proxy) {
		fmt.Println("the program", proxy)
		fmt.Println(access.BazelFix(proxy))
		fmt.Println(access.CommandFix(proxy))
	}
	// Output:
	// the program creates a proxy of java.lang.Runnable, java.io.Closeable
	// add to the image's deps:
	// native_hints(
	//     name = "hints",
	//     proxies = ["java.lang.Runnable, java.io.Closeable"],
	// )
	// add to a file for --declarations:
	// {"label":"hints","proxies":[["java.lang.Runnable","java.io.Closeable"]]}
}
