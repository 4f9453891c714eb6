package metadata_test

import (
	"fmt"
	"log"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

func Example() {
	content := `{"resources": [{"condition": {"typeReached": "a.App"}, "glob": "sql/*.sql"}]}`
	hints, err := metadata.Parse(metadata.Unified, []byte(content), diag.Position{Source: "hints.json"})
	if err != nil {
		log.Fatal(err)
	}
	exported, err := metadata.Export(hints, 21)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", exported.Files["resource-config.json"])
	fmt.Println(exported.Notes[0].Effect, exported.Notes[0].Subjects)
	// Output:
	// {
	//   "resources": {
	//     "includes": [
	//       {"condition": {"typeReachable": "a.App"}, "pattern": "ALL-UNNAMED:sql/[^/]*\\.sql"}
	//     ]
	//   }
	// }
	// widened [sql/*.sql]
}
