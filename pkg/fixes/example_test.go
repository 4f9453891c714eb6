package fixes_test

import (
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/fixes"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

func ExampleCatalog_Select() {
	matches, err := fixes.Builtin().Select(fixes.Query{
		Artifacts: []maven.Coordinates{{Group: "com.alibaba.fastjson2", Artifact: "fastjson2", Version: "2.0.56"}},
		GraalVM:   "25.0.2",
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, match := range matches {
		fmt.Println(match.ID, "for", match.Matched[0])
	}
	// Output:
	// fastjson2-records for com.alibaba.fastjson2:fastjson2:2.0.56
	// fastjson2-run-time-init for com.alibaba.fastjson2:fastjson2:2.0.56
}
