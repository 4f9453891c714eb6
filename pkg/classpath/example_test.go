package classpath_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	jar, err := os.Create(filepath.Join(dir, "greeter-1.0.jar"))
	if err != nil {
		log.Fatal(err)
	}
	defer jar.Close()
	err = classpath.WriteJar(jar, map[string][]byte{
		"greeting.txt": []byte("hello"),
		"META-INF/maven/com.example/greeter/pom.properties": []byte("groupId=com.example\nartifactId=greeter\nversion=1.0\n"),
	})
	if err != nil {
		log.Fatal(err)
	}

	cp, err := classpath.Open(context.Background(), classpath.Sources(jar.Name()))
	if err != nil {
		log.Fatal(err)
	}
	entry, _ := cp.Find("greeting.txt")
	greeting, err := entry.Read("greeting.txt")
	fmt.Println(entry.Name, entry.Coordinates, string(greeting), err)
	// Output: greeter-1.0.jar com.example:greeter:1.0 hello <nil>
}
