package migrate

import (
	"fmt"
	"slices"
	"strings"
)

// settledGoals are, by plugin, the goals that the files carry over or that Bazel has no need of.
var settledGoals = map[string][]string{
	bootPlugin:             {"process-aot", "process-test-aot", "repackage"},
	compilerPlugin:         {"compile", "testCompile"},
	helperPlugin:           {"add-resource", "add-source", "add-test-resource", "add-test-source"},
	nativePlugin:           {"add-reachability-metadata", "build", "compile", "compile-no-fork", "generateResourceConfig", "generateTestResourceConfig", "test"},
	quarkusPlugin:          {"build", "native-image-agent"},
	resourcesPlugin:        {"resources", "testResources"},
	surefirePlugin:         {"test"},
	"dubbo-maven-plugin":   {"dubbo-process-aot"},
	"maven-clean-plugin":   {"clean"},
	"maven-deploy-plugin":  {"deploy"},
	"maven-install-plugin": {"install"},
	"maven-jar-plugin":     {"jar", "test-jar"},
	"maven-site-plugin":    {"deploy", "site"},
}

// listPlugins lists the goals that Maven's build runs and Bazel's does not.
func (m *module) listPlugins() {
	for _, plugin := range m.Model.All("build/plugins/*") {
		name := plugin.Value("artifactId")
		var goals []string
		for _, execution := range m.executions(name, plugin.Values("executions/*/goals/*")...) {
			goals = append(goals, slices.DeleteFunc(execution.Values("goals/*"), func(goal string) bool { return slices.Contains(settledGoals[name], goal) })...)
		}
		if slices.Sort(goals); len(goals) > 0 {
			m.omit(omittedPlugin, fmt.Sprintf("%s (%s) does not run under Bazel", name, strings.Join(slices.Compact(goals), ", ")),
				"if the program needs what it makes, add a rule that makes it")
		}
	}
	if packaging := m.Model.Value("packaging"); packaging == "war" || packaging == "ear" {
		m.omit(omittedSource, "the module is packaged as a "+packaging+", and only its classes and resources are built", "move what src/main/webapp serves into the resources")
	}
}
