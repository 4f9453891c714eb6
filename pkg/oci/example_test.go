package oci_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/oci"
)

func ExampleBuild() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	// A static executable, which needs no sysroot.
	path := filepath.Join(dir, "server")
	if err := os.WriteFile(path, []byte(object{}.String()), 0o755); err != nil {
		log.Fatal(err)
	}

	request := oci.Request{Executables: []oci.Executable{{Path: path}}, Ports: []string{"8080"}}
	digest, err := oci.Build(context.Background(), request, filepath.Join(dir, "image"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(digest)
	// Output: sha256:206f4146d21629812a5e9979aa02937229c3a044f207bbab742dc013a2bdb2aa
}
