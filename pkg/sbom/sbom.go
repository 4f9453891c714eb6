// Package sbom lists what an executable was built from, as a CycloneDX 1.6 document.
package sbom

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/maven"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

type document struct {
	Schema      string `json:"$schema"`
	Format      string `json:"bomFormat"`
	SpecVersion string `json:"specVersion"`
	Version     int    `json:"version"`
	Metadata    struct {
		Component component `json:"component"`
	} `json:"metadata"`
	Components []component `json:"components"`
}

type component struct {
	Type    string `json:"type"`
	Ref     string `json:"bom-ref"`
	Group   string `json:"group,omitempty"`
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	PURL    string `json:"purl,omitempty"`
}

// CycloneDX returns the JSON for the application of that name: GraalVM, whose JDK is in every
// executable, and each library on the class path. A jar without coordinates is listed by its name,
// unless it is the user's own code or a framework's output, which make up the application itself.
// The bytes depend on neither the time nor the order of the class path.
func CycloneDX(m *aotv1.Manifest, name string) ([]byte, error) {
	bom := document{
		Schema:      "http://cyclonedx.org/schema/bom-1.6.schema.json",
		Format:      "CycloneDX",
		SpecVersion: "1.6",
		Version:     1,
		Components:  []component{{Type: "platform", Ref: "graalvm", Name: "GraalVM", Version: m.GetGraalvmVersion()}},
	}
	bom.Metadata.Component = component{Type: "application", Ref: "application", Name: name}
	for _, entry := range m.GetClassPath() {
		if entry.GetRemoved() {
			continue
		}
		switch {
		case entry.GetCoordinates() != "":
			c, err := maven.ParseCoordinates(entry.GetCoordinates())
			if err != nil {
				return nil, err
			}
			purl := packageURL(c)
			bom.Components = append(bom.Components, component{Type: "library", Ref: purl, Group: c.Group, Name: c.Artifact, Version: c.Version, PURL: purl})
		case !entry.GetOwn() && !entry.GetFramework():
			bom.Components = append(bom.Components, component{Type: "library", Ref: "jar:" + entry.GetName(), Name: entry.GetName()})
		}
	}
	slices.SortFunc(bom.Components, func(a, b component) int { return strings.Compare(a.Ref, b.Ref) })
	bom.Components = slices.Compact(bom.Components)
	content, err := json.MarshalIndent(bom, "", "  ")
	return append(content, '\n'), err
}

func packageURL(c maven.Coordinates) string {
	purl := "pkg:maven/" + escape(c.Group) + "/" + escape(c.Artifact)
	if c.Version != "" {
		purl += "@" + escape(c.Version)
	}
	separator := "?"
	for _, qualifier := range [][2]string{{"classifier", c.Classifier}, {"type", c.Packaging}} {
		if qualifier[1] != "" {
			purl += separator + qualifier[0] + "=" + escape(qualifier[1])
			separator = "&"
		}
	}
	return purl
}

// escape would write a space as "+", but coordinates have none.
func escape(text string) string { return url.QueryEscape(text) }
