package quarkus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/maven"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

const (
	descriptorFile = "META-INF/quarkus-extension.properties"
	catalogFile    = "META-INF/quarkus-extension.yaml"
)

// Quarkus's build plugins write this list of all the extensions that one depends on.
var (
	dependencyList = regexp.MustCompile(`extension-dependencies:((?:\s+- \S+)*)`)
	listItem       = regexp.MustCompile(`- "?([^\s"]+)`)
)

// descriptor returns the properties of an extension's jar.
func descriptor(entry *classpath.Entry) (map[string]string, error) {
	content, err := entry.Read(descriptorFile)
	if err != nil {
		return nil, err
	}
	parsed, err := metadata.ParseProperties(content, entry.Position(descriptorFile))
	return parsed.GetOthers(), err
}

func deploymentOf(extension *classpath.Entry) (maven.Coordinates, error) {
	properties, err := descriptor(extension)
	if err != nil {
		return maven.Coordinates{}, err
	}
	// It is group:artifact[:classifier[:type]]:version.
	parts := strings.Split(strings.TrimSpace(properties["deployment-artifact"]), ":")
	if len(parts) < 3 {
		return maven.Coordinates{}, &diag.Error{
			ID:       "quarkus-extension",
			Position: extension.Position(descriptorFile),
			Message:  "deployment-artifact is not GROUP:ARTIFACT:VERSION",
			Fix:      "use the extension's jar as Quarkus's build plugin makes it",
		}
	}
	return maven.Coordinates{Group: parts[0], Artifact: parts[1], Version: parts[len(parts)-1]}, nil
}

// checkDeployment reports the deployment artifacts that the processor path lacks, or has in another version.
func checkDeployment(request framework.Request) error {
	given := map[string]string{}
	for _, entry := range entriesOf(request.ProcessorPath) {
		given[entry.Coordinates.Module()] = entry.Coordinates.Version
	}
	var lacking []*classpath.Entry
	wanted, brought := map[*classpath.Entry]maven.Coordinates{}, map[string]bool{}
	for _, entry := range request.ClassPath.Entries() {
		if entry.Coordinates.Module() == "io.quarkus:quarkus-core-deployment" {
			return deploymentInImage(entry)
		}
		if !entry.Has(descriptorFile) {
			continue
		}
		deployment, err := deploymentOf(entry)
		if err != nil {
			return err
		}
		if given[deployment.Module()] == deployment.Version {
			continue
		}
		lacking, wanted[entry] = append(lacking, entry), deployment
		catalog, _ := entry.Read(catalogFile) // Without it, the fix only has more lines than it needs.
		for _, item := range listItem.FindAllSubmatch(dependencyList.Find(catalog), -1) {
			brought[string(item[1])] = true
		}
	}
	if len(lacking) == 0 {
		return nil
	}
	var names []string
	var toAdd []maven.Coordinates
	for _, entry := range lacking {
		deployment := wanted[entry]
		version, other := given[deployment.Module()]
		if names = append(names, deployment.String()); other {
			names[len(names)-1] += " (found " + version + ")"
		}
		if other || !brought[entry.Coordinates.Module()] {
			toAdd = append(toAdd, deployment)
		}
	}
	slices.Sort(names)
	return missingDeployment(names, toAdd)
}

func missingDeployment(names []string, toAdd []maven.Coordinates) error {
	var dependencies, artifacts, labels string
	for _, c := range toAdd {
		dependencies += fmt.Sprintf("\n  <dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>", c.Group, c.Artifact, c.Version)
		artifacts += fmt.Sprintf("\n  %q,", c.String())
		labels += fmt.Sprintf("\n  %q,", c.Label("maven"))
	}
	others := ""
	if len(toAdd) < len(names) {
		others = "\nThe others come with these."
	}
	return &diag.Error{
		ID:       "quarkus-missing-deployment",
		Message:  "Quarkus needs each extension's deployment artifact, and these are missing:\n    " + strings.Join(names, "\n    ") + "\n ",
		Fix:      "give --processor-path the class path of a POM with Quarkus's BOM and:" + dependencies + others,
		BazelFix: "add to the artifacts of maven.install:" + artifacts + "\nand to the image's processor_deps:" + labels + others,
	}
}

func deploymentInImage(entry *classpath.Entry) error {
	return &diag.Error{
		ID:       "quarkus-deployment-in-image",
		Position: entry.Position(""),
		Message:  "Quarkus's deployment artifacts are on the application's class path, and would get into the image",
		Fix:      "move them from --classpath to --processor-path",
		BazelFix: "move the -deployment artifacts from deps to the image's processor_deps",
	}
}
