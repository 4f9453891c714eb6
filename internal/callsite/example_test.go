package callsite_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/internal/callsite"
	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func Example() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	// Its main method calls mapper.readValue(body, Order.class).
	jar := filepath.Join(dir, "app.jar")
	_ = os.WriteFile(jar, []byte(jartest.Zip(jartest.Classes(order, mainClass(readValue(order.Name)...)))), 0o644)

	ctx := context.Background()
	path, _ := classpath.Open(ctx, []classpath.Source{{Path: jar, Own: true}})
	merged, _ := manifest.Merge(ctx, manifest.Request{ClassPath: path, MainClass: "shop.App"})
	findings, _ := callsite.Check(ctx, callsite.Request{Manifest: merged.Manifest, ClassPath: path})
	for _, finding := range findings {
		fmt.Printf("%s: %s [%s]\n%s\n", finding.Severity, finding.Message, finding.ID, finding.BazelFix)
	}
	// Output:
	// error: shop.App.main(App.java:4) reads shop.Order with Jackson, and that class has no hint for a constructor [unregistered-data-binding]
	// add to the image's deps:
	// native_hints(
	//     name = "hints",
	//     data_binding = ["shop.Order"],
	// )
}
