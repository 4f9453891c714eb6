package junit_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/junit"
)

func ExamplePlatform() {
	ctx := context.Background()
	path, err := classpath.Open(ctx, classpath.Sources("java"))
	if err != nil {
		log.Fatal(err)
	}
	err = framework.Process(ctx, junit.Platform{}, framework.Request{ClassPath: path, Tests: []string{"java"}}, "junit.jar")
	fmt.Println(diag.List(err)[0].BazelFix)
	// Output:
	// add to the artifacts of maven.install in MODULE.bazel:
	//     "org.junit.jupiter:junit-jupiter-engine:5.12.2",
	//     "org.junit.platform:junit-platform-launcher:1.12.2",
	// and to runtime_deps:
	//     "@maven//:org_junit_jupiter_junit_jupiter_engine",
	//     "@maven//:org_junit_platform_junit_platform_launcher",
}

func TestArtifacts(t *testing.T) {
	jar := func(module, class string) func(string) jartest.Files {
		return func(version string) jartest.Files {
			return jartest.Classes(jartest.Class{Name: "org.junit." + class}).WithPom("org.junit." + module + ":" + version)
		}
	}
	api := jar("jupiter:junit-jupiter-api", "jupiter.api.Test")
	engine := jar("jupiter:junit-jupiter-engine", "jupiter.engine.JupiterTestEngine")
	commons := jar("platform:junit-platform-commons", "platform.commons.JUnitException")
	launcher := jar("platform:junit-platform-launcher", "platform.launcher.core.LauncherFactory")
	otherEngine := jartest.Files{"META-INF/services/org.junit.platform.engine.TestEngine": "a.Engine"}
	for name, test := range map[string]struct {
		jars []jartest.Files
		want string
	}{
		"complete":                         {[]jartest.Files{api("5.11.4"), engine("5.11.4"), commons("1.11.4"), launcher("1.11.0")}, "<nil>"},
		"another engine":                   {[]jartest.Files{otherEngine, launcher("1.11.4")}, "<nil>"},
		"no launcher":                      {[]jartest.Files{api("5.11.4"), engine("5.11.4")}, "without org.junit.platform:junit-platform-launcher:1.11.4 ["},
		"JUnit 6":                          {[]jartest.Files{api("6.0.1"), engine("6.0.1")}, "junit-platform-launcher:6.0.1 ["},
		"Jupiter's tests would be ignored": {[]jartest.Files{api("5.11.4"), otherEngine, launcher("1.11.4")}, "junit-jupiter-engine:5.11.4 ["},
		"mixed releases":                   {[]jartest.Files{api("5.12.2"), engine("5.12.2"), commons("1.12.2"), launcher("1.9.3")}, "[junit-version]"},
	} {
		var sources []classpath.Source
		for _, files := range test.jars {
			sources = append(sources, classpath.Source{Path: jartest.Jar(t, "a.jar", files)})
		}
		path, err := classpath.Open(t.Context(), sources)
		if err != nil {
			t.Fatal(err)
		}
		_, err = junit.Platform{}.Detect(t.Context(), framework.Request{ClassPath: path, Tests: []string{"a.jar"}})
		if got := fmt.Sprint(err); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
