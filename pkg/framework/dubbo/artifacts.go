package dubbo

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// firstVersion is the first that detects a native image, and that supports Spring's AOT step.
const firstVersion = "3.3.0"

// checkArtifacts reports a Dubbo that is too old, or the artifacts that its AOT support needs and that
// the class path lacks. An empty version is unknown.
func checkArtifacts(request framework.Request, runtime *classpath.Entry, version string) error {
	if version != "" && maven.CompareVersions(version, firstVersion+"-alpha") < 0 {
		return &diag.Error{
			ID:       "dubbo-version",
			Position: runtime.Position(""),
			Message:  fmt.Sprintf("Dubbo %s is too old for a native executable", version),
			Fix:      "use Dubbo " + firstVersion + " or later",
		}
	}
	missing := missingArtifacts(request, cmp.Or(version, "DUBBO_VERSION"))
	if len(missing) == 0 {
		return nil
	}
	var names, jars, declarations, labels []string
	for _, artifact := range missing {
		names, jars = append(names, artifact.Module()), append(jars, "  "+artifact.String())
		// Dubbo's modules would repeat the classes of its all-in-one jar.
		declarations = append(declarations, fmt.Sprintf(`  maven.artifact(group = %q, artifact = %q, version = %q, exclusions = ["*:*"])`,
			artifact.Group, artifact.Artifact, artifact.Version))
		labels = append(labels, fmt.Sprintf("  %q,", artifact.Label("maven")))
	}
	return &diag.Error{
		ID:       "dubbo-missing-artifact",
		Message:  "a native executable with Dubbo needs " + strings.Join(names, " and "),
		Fix:      "add to the class path, without their dependencies:\n" + strings.Join(jars, "\n"),
		BazelFix: "add to MODULE.bazel:\n" + strings.Join(declarations, "\n") + "\nand to deps:\n" + strings.Join(labels, "\n"),
	}
}

func missingArtifacts(request framework.Request, version string) []maven.Coordinates {
	has := func(class string) bool {
		_, found := request.ClassPath.FindClass(class)
		return found
	}
	var missing []maven.Coordinates
	if !has(processorClass) {
		missing = append(missing, maven.Coordinates{Group: group, Artifact: "dubbo-native", Version: version})
	}
	// The all-in-one jar brings spring-context to programs that never use it, so Boot is the sign.
	withSpring := request.MainClass != "" && has(bootClass)
	if withSpring && !has(group+".config.spring6.beans.factory.annotation.ServiceAnnotationWithAotPostProcessor") {
		missing = append(missing, maven.Coordinates{Group: group, Artifact: "dubbo-config-spring6", Version: version})
	}
	// The processor uses commons-io, which only Dubbo's modules depend on and not its all-in-one jar.
	writer, err := request.ClassPath.ReadClass(group + ".aot.generate.NativeClassSourceWriter")
	if needed := err != nil || bytes.Contains(writer, []byte("org/apache/commons/io/")); needed && !has("org.apache.commons.io.FileUtils") {
		missing = append(missing, maven.Coordinates{Group: "commons-io", Artifact: "commons-io", Version: "2.22.0"})
	}
	return missing
}
