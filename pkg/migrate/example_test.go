package migrate_test

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/migrate"
)

// A result comes from [migrate.Plan], which runs Maven.
func ExampleResult_Write() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	_ = os.WriteFile(filepath.Join(dir, ".bazelrc"), []byte("# Mine.\n"), 0o644)

	result := &migrate.Result{Dir: dir, Files: []migrate.File{
		{Path: "MODULE.bazel", Content: "module(name = \"shop\")\n"},
		{Path: ".bazelrc", Content: "common --java_language_version=21\n"},
	}}
	for _, fault := range diag.List(result.Write(false)) {
		fmt.Println(filepath.Base(fault.Position.Source), fault.ID)
	}
	fmt.Println(result.Write(true))
	// Output:
	// .bazelrc file-exists
	// <nil>
}
