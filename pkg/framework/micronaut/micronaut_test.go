package micronaut_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/micronaut"
)

const definitions = "META-INF/micronaut/io.micronaut.inject.BeanDefinitionReference/"

var (
	inject     = jartest.Files{definitions + "io.Library": ""}.With(jartest.Class{Name: "io.micronaut.context.BeanContext"}, jartest.Class{Name: "io.Library"})
	controller = jartest.Class{Name: "a.Quotes", Annotations: []jartest.Annotation{{Type: "io.micronaut.http.annotation.Controller"}}}
)

func process(t *testing.T, own, library jartest.Files) (*classpath.Entry, error) {
	t.Helper()
	path, err := classpath.Open(t.Context(), []classpath.Source{{Path: jartest.Jar(t, "app.jar", own), Own: true}, {Path: jartest.Jar(t, "lib.jar", library)}})
	if err != nil {
		t.Fatal(err)
	}
	out := filepath.Join(t.TempDir(), "out.jar")
	if err := framework.Process(t.Context(), micronaut.Beans{}, framework.Request{ClassPath: path}, out); err != nil {
		return nil, err
	}
	return classpath.OpenEntry(out)
}

func TestUnprocessedClassesAreRefused(t *testing.T) {
	if _, err := process(t, jartest.Classes(controller), inject); err == nil || !strings.Contains(err.Error(), "a.Quotes has @io.micronaut.http.annotation.Controller") {
		t.Errorf("got %v", err)
	}
	api := controller
	api.Flags = jartest.Interface
	if _, err := process(t, jartest.Classes(api), inject); err != nil {
		t.Errorf("an interface needs no definition: %v", err)
	}
	if out, err := process(t, jartest.Classes(controller), jartest.Files{"a.txt": ""}); err != nil || out.HasPrefix("") {
		t.Errorf("without Micronaut: %v", err)
	}
}

func TestServicesAreListedAndRegistered(t *testing.T) {
	const definition = "a.$Quotes$Definition"
	out, err := process(t, jartest.Files{definitions + definition: "", definitions + "a.Gone": ""}.With(controller, jartest.Class{Name: definition}), inject)
	if err != nil {
		t.Fatal(err)
	}
	if !out.Has(definitions+definition) || out.Has(definitions+"io.Library") {
		t.Error("the jar must list the application's definitions alone")
	}
	content, err := out.Read("META-INF/native-image/micronaut/services/reflect-config.json")
	hints := strings.Join(strings.Fields(string(content)), "")
	if err != nil || !strings.Contains(hints, `"name":"`+definition) || !strings.Contains(hints, `"typeReachable":"io.Library"`) || strings.Contains(hints, "Gone") {
		t.Errorf("%v: %s", err, content)
	}
}

func ExampleBeans() {
	ctx := context.Background()
	path, err := classpath.Open(ctx, []classpath.Source{{Path: ".", FS: fstest.MapFS{"io/micronaut/context/BeanContext.class": {}}}})
	if err != nil {
		log.Fatal(err)
	}
	run, err := micronaut.Beans{}.Detect(ctx, framework.Request{ClassPath: path})
	fmt.Println(run.GetFramework(), err)
	// Output: micronaut <nil>
}
