// Package spring is the AOT step of Spring Boot 3 and 4.
package spring

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	name             = "spring"
	applicationClass = "org.springframework.boot.SpringApplication"
	processorClass   = "org.springframework.boot.SpringApplicationAotProcessor"
	profilesKey      = "spring.profiles.active"
	enabledKey       = "spring.aot.enabled"
	aotFactories     = "META-INF/spring/aot.factories"
	// topic stands for the artifact in the name of the metadata directory.
	topic = "processor"
	// modernGraalVM installs exit handlers and defers unsupported elements by itself, and Boot 4 needs it.
	modernGraalVM = 25
)

//go:embed java
var javaSources embed.FS

// Boot is the [framework.Framework] for Spring Boot applications. A program that has Spring on its class
// path and starts no SpringApplication needs no step, and neither does a shared library.
// For a request with Tests, it is the step of Spring's test framework.
type Boot struct{}

// Detect implements [framework.Framework].
func (Boot) Detect(ctx context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	if len(request.Tests) > 0 {
		return detectTests(request)
	}
	boot, present := request.ClassPath.FindClass(applicationClass)
	if !present || request.MainClass == "" {
		return nil, nil
	}
	if starts, err := startsApplication(ctx, request.ClassPath, request.MainClass); !starts || err != nil {
		return nil, err
	}
	if err := errors.Join(checkVersions(request, boot.Entry), refuseDevtools(request.ClassPath), checkSettings(request)); err != nil {
		return nil, err
	}
	run := newRun(request)
	run.Version, run.MainClass = bootVersion(boot.Entry), request.MainClass
	return run, nil
}

// Generate implements [framework.Framework].
func (Boot) Generate(ctx context.Context, w *framework.Workspace) error {
	if len(w.Request.Tests) > 0 {
		return generateTests(ctx, w)
	}
	if err := os.WriteFile(filepath.Join(w.Temp, "config-files"), []byte(strings.ToValidUTF8(strings.Join(configFiles(w.Request.ClassPath), "\n"), "?")), 0o600); err != nil {
		return err
	}
	if err := w.Run(ctx, applicationProgram(w)); err != nil {
		return explainRefreshScope(err)
	}
	if err := rewriteBuilderOptions(w); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(w.Temp, "file-activates-profiles")); err == nil {
		if err := keepBuildProfiles(w); err != nil {
			return err
		}
	}
	return errors.Join(recordFrozenBeans(w), writeDerivedHints(ctx, w))
}

func applicationProgram(w *framework.Workspace) framework.Program {
	program := newProgram(w, "ApplicationProcessor", "Evaluation", "FrozenBeans", "ProfileDocument")
	program.Args = append([]string{w.Request.MainClass}, program.Args...)
	program.Files[aotFactories] += "," + program.Main
	return program
}

// newProgram returns a processor with the arguments that all of Spring's take.
func newProgram(w *framework.Workspace, main string, helpers ...string) framework.Program {
	program := framework.Program{
		Main:       "rulesaot.spring." + main,
		Files:      javaFiles(append(helpers, main, "Processing", "BeanTypes")...),
		Args:       []string{w.Sources, w.Resources, w.Classes, name, topic},
		Properties: map[string]string{"rulesaot.exchange": w.Temp},
	}
	program.Files[aotFactories] = "org.springframework.beans.factory.aot.BeanFactoryInitializationAotProcessor=rulesaot.spring.BeanTypes"
	if profiles := activeProfiles(w.Request); profiles != "" {
		// An application argument would be lost by a main that does not forward its arguments.
		program.Properties[profilesKey] = profiles
	}
	return program
}

func javaFiles(classes ...string) map[string]string {
	return framework.JavaFiles(javaSources, "java", classes...)
}

// rewriteBuilderOptions takes out of Spring's native-image.properties the main class, which is the
// compile stage's to give, and the options that only draw a warning.
func rewriteBuilderOptions(w *framework.Workspace) error {
	file := filepath.Join(w.Resources, "META-INF", "native-image", name, topic, "native-image.properties")
	content, err := os.ReadFile(file)
	if errors.Is(err, os.ErrNotExist) { // The processor writes this file last.
		return &diag.Error{
			ID:      "process-failed",
			Message: fmt.Sprintf("spring: %s ended the JVM before the AOT step was done", w.Request.MainClass),
			Fix:     "let the exception that SpringApplication.run throws at build time leave main, and do not call System.exit before it",
		}
	}
	if err != nil {
		return err
	}
	options := keptOptions(string(content), isModern(w.Request.GraalVM))
	if len(options) == 0 {
		return os.Remove(file)
	}
	return os.WriteFile(file, []byte("Args = "+strings.Join(options, " ")+"\n"), 0o600)
}

func keptOptions(properties string, modern bool) []string {
	return slices.DeleteFunc(strings.Fields(properties), func(word string) bool {
		switch word {
		case "Args", "=", `\`, "--no-fallback":
			return true
		case "--install-exit-handlers", "--report-unsupported-elements-at-runtime":
			return modern
		}
		return strings.HasPrefix(word, "-H:Class=")
	})
}

// isModern counts an unknown version as modern.
func isModern(graalVM string) bool {
	major, err := metadata.MajorVersion(graalVM)
	return err != nil || major >= modernGraalVM
}

func bootVersion(entry *classpath.Entry) string {
	if entry.Coordinates.Artifact == "spring-boot" {
		return entry.Coordinates.Version
	}
	return ""
}

func checkVersions(request framework.Request, boot *classpath.Entry) error {
	fault := &diag.Error{ID: "spring-version", Position: boot.Position("")}
	_, hasProcessor := request.ClassPath.FindClass(processorClass)
	switch version := bootVersion(boot); {
	case !hasProcessor:
		fault.Message, fault.Fix = "this Spring Boot has no AOT step", "use Spring Boot 3 or later"
	case version != "" && !strings.HasPrefix(version, "3.") && !isModern(request.GraalVM):
		fault.Message = fmt.Sprintf("Spring Boot %s does not start in an executable from GraalVM %s", version, request.GraalVM)
		fault.Fix = fmt.Sprintf("use GraalVM %d or later", modernGraalVM)
	default:
		return nil
	}
	return fault
}

func refuseDevtools(path *classpath.Path) error {
	devtools, present := path.FindClass("org.springframework.boot.devtools.restart.Restarter")
	if !present {
		return nil
	}
	return &diag.Error{
		ID:       "spring-devtools",
		Position: devtools.Entry.Position(""),
		Message:  "spring-boot-devtools restarts the application in a new class loader, which a native executable cannot do",
		Fix:      "take it off the class path",
		BazelFix: "remove org.springframework.boot:spring-boot-devtools from the deps that lead here, and add it to a java_binary for development",
	}
}

func checkSettings(request framework.Request) error {
	fault := func(message, fix string) error {
		return &diag.Error{ID: "spring-settings", Message: message, Fix: fix}
	}
	for _, profile := range request.Profiles {
		if strings.TrimSpace(profile) == "" || strings.Contains(profile, ",") {
			return fault(fmt.Sprintf("%q is not the name of one profile", profile), "list each profile by itself")
		}
	}
	if _, set := request.Properties[profilesKey]; set && len(request.Profiles) > 0 {
		return fault("both profiles and the property "+profilesKey+" are set", "remove the property")
	}
	if _, set := request.Properties[enabledKey]; set {
		return fault("spring.aot.enabled makes the AOT step look for its own output", "remove the property; the executable needs none")
	}
	return nil
}
