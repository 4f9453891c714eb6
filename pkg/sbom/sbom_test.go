package sbom_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/sbom"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func ExampleCycloneDX() {
	m := &aotv1.Manifest{
		GraalvmVersion: "25.0.2",
		ClassPath:      []*aotv1.ClassPathEntry{{Name: "snakeyaml-2.4.jar", Coordinates: "org.yaml:snakeyaml:2.4"}},
	}
	content, err := sbom.CycloneDX(m, "server")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(content))
	// Output:
	// {
	//   "$schema": "http://cyclonedx.org/schema/bom-1.6.schema.json",
	//   "bomFormat": "CycloneDX",
	//   "specVersion": "1.6",
	//   "version": 1,
	//   "metadata": {
	//     "component": {
	//       "type": "application",
	//       "bom-ref": "application",
	//       "name": "server"
	//     }
	//   },
	//   "components": [
	//     {
	//       "type": "platform",
	//       "bom-ref": "graalvm",
	//       "name": "GraalVM",
	//       "version": "25.0.2"
	//     },
	//     {
	//       "type": "library",
	//       "bom-ref": "pkg:maven/org.yaml/snakeyaml@2.4",
	//       "group": "org.yaml",
	//       "name": "snakeyaml",
	//       "version": "2.4",
	//       "purl": "pkg:maven/org.yaml/snakeyaml@2.4"
	//     }
	//   ]
	// }
}

func TestComponents(t *testing.T) {
	m := &aotv1.Manifest{ClassPath: []*aotv1.ClassPathEntry{
		{Name: "spring-aot.jar", Framework: true},
		{Name: "libapp.jar", Own: true},
		{Name: "published.jar", Own: true, Coordinates: "shop:api:1"},
		{Name: "vendored.jar"},
		{Name: "a.jar", Coordinates: "g:a:1.0+build/7"},
		{Name: "a-again.jar", Coordinates: "g:a:1.0+build/7"},
		{Name: "b.aar", Coordinates: "g:b:2:linux-x86_64@aar"},
		{Name: "c.jar", Coordinates: "g:c"},
	}}
	content, err := sbom.CycloneDX(m, "server")
	if err != nil {
		t.Fatal(err)
	}
	var bom struct {
		Components []struct {
			Ref string `json:"bom-ref"`
		}
	}
	if err := json.Unmarshal(content, &bom); err != nil {
		t.Fatal(err)
	}
	var refs []string
	for _, component := range bom.Components {
		refs = append(refs, component.Ref)
	}
	want := []string{
		"graalvm",
		"jar:vendored.jar",
		"pkg:maven/g/a@1.0%2Bbuild%2F7",
		"pkg:maven/g/b@2?classifier=linux-x86_64&type=aar",
		"pkg:maven/g/c",
		"pkg:maven/shop/api@1",
	}
	if diff := cmp.Diff(want, refs); diff != "" {
		t.Error(diff)
	}

	slices.Reverse(m.ClassPath)
	if reversed, err := sbom.CycloneDX(m, "server"); err != nil || !bytes.Equal(reversed, content) {
		t.Errorf("the order of the class path changed the document: %v\n%s", err, reversed)
	}
}

func TestBadCoordinates(t *testing.T) {
	if _, err := sbom.CycloneDX(&aotv1.Manifest{ClassPath: []*aotv1.ClassPathEntry{{Coordinates: "a"}}}, "server"); err == nil {
		t.Error("no error")
	}
}
