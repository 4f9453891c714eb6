package migrate

import (
	"regexp"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

const (
	quarkusPlugin = "quarkus-maven-plugin"
	extensionFile = "META-INF/quarkus-extension.properties"
)

var deploymentArtifact = regexp.MustCompile(`(?m)^deployment-artifact=([\w.-]+):([\w.-]+):(?:\S*:)?([\w.-]+)`)

// isQuarkus reports whether the module is a Quarkus application, whose main class is generated.
func (m *module) isQuarkus() bool {
	return m.uses(quarkusPlugin) && len(m.executions(quarkusPlugin, "build")) > 0 && !m.isUsed
}

// addDeployments adds the build-time halves of the module's extensions, which Quarkus's plugin
// resolves while it runs and a Bazel action cannot. It reports whether the install has grown.
func (m *module) addDeployments(in *install) (grown bool) {
	if !m.isQuarkus() {
		return false
	}
	m.deployments = nil
	for _, c := range m.classPath.shipped() {
		parts := deploymentArtifact.FindStringSubmatch(strings.ReplaceAll(string(readInJar(in.file(c), extensionFile)), `\`, ""))
		if parts == nil {
			continue
		}
		deployment := maven.Coordinates{Group: parts[1], Artifact: parts[2], Version: parts[3]}
		if m.deployments = append(m.deployments, deployment); in.find(deployment) < 0 {
			in.artifacts, in.added = append(in.artifacts, mvn.Dependency{Coordinates: deployment}), append(in.added, withoutVersion(deployment))
			grown = true
		}
	}
	return grown
}
