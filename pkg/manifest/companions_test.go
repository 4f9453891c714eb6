package manifest_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func TestMapStructsGeneratedMappersAreRegistered(t *testing.T) {
	mapper := []jartest.Annotation{{Type: "org.mapstruct.Mapper", Invisible: true}}
	app := jartest.Jar(t, "app.jar", jartest.Classes(
		jartest.Class{Name: "a.Cars", Annotations: mapper}, jartest.Class{Name: "a.CarsImpl"},
		jartest.Class{Name: "a.Service"}, jartest.Class{Name: "a.ServiceImpl"}, jartest.Class{Name: "a.LoneImpl"},
	))
	request := manifest.Request{ClassPath: open(t, app, jartest.Jar(t, "mapstruct-1.6.3.jar", files{"a.txt": ""}))}
	equal(t, []string{"a.CarsImpl <- fix mapstruct-mappers"}, listing(merge(t, request).Manifest, ""))
	request.DisabledFixes = []string{"mapstruct-mappers"}
	equal(t, nil, listing(merge(t, request).Manifest, ""))
}
