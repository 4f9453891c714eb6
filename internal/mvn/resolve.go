package mvn

import (
	"context"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/maven"
)

// Dependency is an artifact to resolve.
type Dependency struct {
	maven.Coordinates
	// Exclusions are each group:artifact, where a part may be *.
	Exclusions []string
}

// List is a set of artifacts that are resolved together.
type List struct {
	BOMs         []maven.Coordinates
	Dependencies []Dependency
}

// Resolution is what Maven makes of a List.
type Resolution struct {
	// Managed are the versions that the BOMs give.
	Managed []maven.Coordinates
	// Tree has a node for each request of an artifact, also for those that another one overruled.
	Tree *Node
	// Files are the class path, in order.
	Files []string
}

type repositoryXML struct {
	ID  string `xml:"id"`
	URL string `xml:"url"`
}

type dependencyXML struct {
	Group      string         `xml:"groupId"`
	Artifact   string         `xml:"artifactId"`
	Version    string         `xml:"version,omitempty"`
	Classifier string         `xml:"classifier,omitempty"`
	Type       string         `xml:"type,omitempty"`
	Scope      string         `xml:"scope,omitempty"`
	Exclusions *exclusionsXML `xml:"exclusions"`
}

type exclusionsXML struct {
	Items []dependencyXML `xml:"exclusion"`
}

type projectXML struct {
	XMLName      xml.Name        `xml:"project"`
	ModelVersion string          `xml:"modelVersion"`
	Group        string          `xml:"groupId"`
	Artifact     string          `xml:"artifactId"`
	Version      string          `xml:"version"`
	Packaging    string          `xml:"packaging"`
	Modules      []string        `xml:"modules>module"`
	Managed      []dependencyXML `xml:"dependencyManagement>dependencies>dependency"`
	Dependencies []dependencyXML `xml:"dependencies>dependency"`
	Repositories []repositoryXML `xml:"repositories>repository"`
}

func (s *Session) writePOM(scratch, name string, list List, modules []string) error {
	pom := projectXML{ModelVersion: "4.0.0", Group: "aot", Artifact: name, Version: "0", Packaging: "pom", Modules: modules, Repositories: s.repositories}
	for _, bom := range list.BOMs {
		pom.Managed = append(pom.Managed, dependencyXML{Group: bom.Group, Artifact: bom.Artifact, Version: bom.Version, Type: "pom", Scope: "import"})
	}
	for _, d := range list.Dependencies {
		exclusions := new(exclusionsXML)
		for _, exclusion := range d.Exclusions {
			group, artifact, _ := strings.Cut(exclusion, ":")
			exclusions.Items = append(exclusions.Items, dependencyXML{Group: group, Artifact: artifact})
		}
		pom.Dependencies = append(pom.Dependencies, dependencyXML{d.Group, d.Artifact, d.Version, d.Classifier, d.Packaging, "compile", exclusions})
	}
	content, err := xml.Marshal(pom)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(scratch, name+".xml"), content, 0o600)
}

// Resolve resolves and downloads each list by itself, from the repositories of the project that
// [Session.Project] has read. It starts Maven once.
func (s *Session) Resolve(ctx context.Context, lists []List) ([]Resolution, error) {
	resolutions := make([]Resolution, len(lists))
	name := func(i int) string { return fmt.Sprint("list", i) }
	return resolutions, s.run(ctx, func(scratch string, maven func(string, ...string) error) error {
		var files []string
		for i, list := range lists {
			if err := s.writePOM(scratch, name(i), list, nil); err != nil {
				return err
			}
			files = append(files, name(i)+".xml")
		}
		if err := s.writePOM(scratch, "all", List{}, files); err != nil {
			return err
		}
		args := append(describe(scratch), "-Dverbose=true", dependencyPlugin+"build-classpath", "-Dmdep.outputFile="+filepath.Join(scratch, "${project.artifactId}.txt"))
		if err := maven(filepath.Join(scratch, "all.xml"), args...); err != nil {
			return err
		}
		modules, err := described(scratch)
		if err != nil {
			return err
		}
		byName := map[string]*Module{}
		for _, module := range modules {
			byName[module.Tree.ArtifactID] = module
		}
		for i := range lists {
			classPath, err := os.ReadFile(filepath.Join(scratch, name(i)+".txt"))
			if err != nil {
				return err
			}
			module := byName[name(i)]
			resolutions[i] = Resolution{Tree: module.Tree, Files: filepath.SplitList(string(classPath))}
			for _, managed := range module.Model.All("dependencyManagement/dependencies/*") {
				resolutions[i].Managed = append(resolutions[i].Managed, CoordinatesOf(managed))
			}
		}
		return nil
	})
}
