//go:build jvm && linux

package framework_test

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

var runs = flag.Int("runs", 2, "how many runs of each step must give the same bytes")

var notSpring = []string{"dubbo", "netty", "fastjson", "protobuf", "hessian", "javassist"}

func springApp(t *testing.T, mainClass string) app {
	return newApp(t, "spring", mainClass, notSpring...)
}

func TestSpringConditionsSeeProfilesAndProperties(t *testing.T) {
	t.Parallel()
	a := springApp(t, "app.App")
	a.Profiles, a.Properties = []string{"eu", "prod"}, map[string]string{"app.mode": `a "b" #c\é`}
	jar := a.process(t, spring.Boot{})
	assertContains(t, a.run(t, jar), "prod=true mode=true leaked=false cached=true", "AOT-processed", "logback-xml INFO")
	assertContains(t, strings.Join(strings.Fields(readJar(t, jar)[framework.RunFile]), ""), `"mainClass":"app.App","profiles":["eu","prod"],"propertyKeys":["app.mode"]`)
}

// The tests' own environment activates prod, and sets app.canary in two ways.
func TestSpringSeesNoEnvironmentAndRepeatsItself(t *testing.T) {
	t.Parallel()
	a := springApp(t, "app.App")
	var log strings.Builder
	a.Log = &log
	jar := a.process(t, spring.Boot{})
	assertContains(t, a.run(t, jar), "prod=false mode=false leaked=false cached=true")
	assertContains(t, log.String(), "Spring Boot")
	files := readJar(t, jar)
	if files["app/App$Prices$$SpringCGLIB$$0.class"] == "" || files["META-INF/spring/logback-model"] == "" {
		t.Error("the jar lacks the CGLIB proxy or the Logback model")
	}
	files["the log"] = log.String()
	for name, content := range files {
		if strings.Contains(content, canary) {
			t.Error("the canary is in", name)
		}
	}
	for range *runs - 1 {
		assertSameBytes(t, jar, a.rehearse(t, spring.Boot{}).process(t, spring.Boot{}))
	}
}

func TestSpringFailures(t *testing.T) {
	t.Parallel()
	for fault, want := range map[string][]string{
		"hang":  {"[process-timeout]", "within 2s"},
		"exit":  {"[process-failed]", "app.Faulty ended the JVM"},
		"throw": {"[process-failed]", "IllegalStateException: no licence\n    Caused by: java.io.IOException: disk on fire"},
		"path":  {"[build-path-in-output]", "user.home"},
	} {
		t.Run(fault, func(t *testing.T) {
			a := springApp(t, "app.Faulty")
			if a.Properties = map[string]string{"fault": fault}; fault == "hang" {
				a.Timeout = 2 * time.Second
			}
			_, err := a.tryProcess(t, spring.Boot{})
			assertFails(t, err, want...)
			if lines := strings.Count(err.Error(), "\n"); lines > 12 {
				t.Errorf("the error has %d lines:\n%v", lines, err)
			}
		})
	}
	_, err := springApp(t, "app.Launcher").tryProcess(t, spring.Boot{})
	assertFails(t, err, "[spring-main-class]", "app.App")
}
