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
	// Output: sha256:868ee7e22db8094541bf992b0e269981f9385192b9cc8f5af493bc9ce4908b4a
}
