package junit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// artifact is a jar of JUnit's, known by one of its classes.
type artifact struct{ module, class string }

var (
	api      = artifact{"org.junit.jupiter:junit-jupiter-api", "org.junit.jupiter.api.Test"}
	engine   = artifact{"org.junit.jupiter:junit-jupiter-engine", "org.junit.jupiter.engine.JupiterTestEngine"}
	commons  = artifact{"org.junit.platform:junit-platform-commons", "org.junit.platform.commons.JUnitException"}
	launcher = artifact{"org.junit.platform:junit-platform-launcher", "org.junit.platform.launcher.core.LauncherFactory"}
)

// suggestedVersion is for a class path with no JUnit at all.
const suggestedVersion = "5.12.2"

func versionOf(path *classpath.Path, a artifact) string {
	if class, present := path.FindClass(a.class); present && class.Entry.Coordinates.Module() == a.module {
		return class.Entry.Coordinates.Version
	}
	return ""
}

// checkArtifacts wants the launcher and an engine, in versions that fit the rest of JUnit.
func checkArtifacts(path *classpath.Path) error {
	has := func(a artifact) bool {
		_, present := path.FindClass(a.class)
		return present
	}
	jupiter := cmp.Or(versionOf(path, api), suggestedVersion)
	platform := versionOf(path, commons)
	if platform == "" {
		// The platform of JUnit 5.x is 1.x. From JUnit 6 they have one version.
		if platform = jupiter; strings.HasPrefix(jupiter, "5.") {
			platform = "1" + jupiter[1:]
		}
	}

	var missing []string
	_, hasSomeEngine := path.Find("META-INF/services/org.junit.platform.engine.TestEngine")
	if !has(engine) && (has(api) || !hasSomeEngine) {
		missing = append(missing, engine.module+":"+jupiter)
	}
	if !has(launcher) {
		missing = append(missing, launcher.module+":"+platform)
	}
	if len(missing) > 0 {
		return missingArtifacts(missing)
	}
	if found := versionOf(path, launcher); found != "" && versionOf(path, commons) != "" && !slices.Equal(minor(found), minor(platform)) {
		return &diag.Error{
			ID:      "junit-version",
			Message: fmt.Sprintf("junit-platform-launcher %s does not work with junit-platform-commons %s", found, platform),
			Fix:     "give all of JUnit's artifacts the versions of one release, as org.junit:junit-bom does",
		}
	}
	return nil
}

func minor(version string) []string {
	parts := strings.Split(version, ".")
	return parts[:min(len(parts), 2)]
}

func missingArtifacts(missing []string) error {
	var artifacts, labels strings.Builder
	for _, coordinates := range missing {
		parts := strings.Split(coordinates, ":")
		fmt.Fprintf(&artifacts, "\n    %q,", coordinates)
		fmt.Fprintf(&labels, "\n    %q,", maven.Coordinates{Group: parts[0], Artifact: parts[1]}.Label("maven"))
	}
	return &diag.Error{
		ID:       "junit-missing-artifact",
		Message:  "the tests cannot run without " + strings.Join(missing, " and "),
		Fix:      "add that to the class path",
		BazelFix: "add to the artifacts of maven.install in MODULE.bazel:" + artifacts.String() + "\nand to runtime_deps:" + labels.String(),
	}
}
