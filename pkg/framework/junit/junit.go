// Package junit is the AOT step of tests on the JUnit Platform. It finds the tests, and generates a main
// class that runs them as Bazel expects, with the hints that JUnit needs for them.
package junit

import (
	"context"
	"embed"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// MainClass is the generated class that runs the tests.
const MainClass = "rulesaot.junit.Launcher"

const (
	name = "junit"
	// testList is the resource from which the main class learns its tests.
	testList = "META-INF/aot/junit/tests"
)

//go:embed java
var javaSources embed.FS

// Platform is the [framework.Framework] for a request with Tests.
type Platform struct{}

// Detect implements [framework.Framework].
func (Platform) Detect(_ context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	if len(request.Tests) == 0 {
		return nil, nil
	}
	if err := checkArtifacts(request.ClassPath); err != nil {
		return nil, err
	}
	return &aotv1.FrameworkRun{Framework: name, Version: versionOf(request.ClassPath, launcher), MainClass: MainClass}, nil
}

// Generate implements [framework.Framework].
func (Platform) Generate(ctx context.Context, w *framework.Workspace) error {
	err := w.Run(ctx, framework.Program{
		Main:  "rulesaot.junit.Discovery",
		Files: framework.JavaFiles(javaSources, "java", "Discovery", "Members", "TestName"),
		Args:  append([]string{w.Temp}, w.TestRoots()...),
	})
	if err != nil {
		return err
	}
	tests, testsErr := os.ReadFile(filepath.Join(w.Temp, "tests"))
	members, membersErr := os.ReadFile(filepath.Join(w.Temp, "members"))
	if err := errors.Join(testsErr, membersErr); err != nil {
		return err
	}
	if len(tests) == 0 {
		return &diag.Error{
			ID:       "no-tests",
			Message:  "JUnit finds no test in " + strings.Join(w.Request.Tests, ", "),
			Fix:      "name a jar with methods that have org.junit.jupiter.api.Test or a like annotation",
			BazelFix: "list in srcs a class with methods that have org.junit.jupiter.api.Test or a like annotation",
		}
	}
	hints, err := deriveHints(string(members), w.Request.ClassPath)
	if err != nil {
		return err
	}
	files := framework.JavaFiles(javaSources, "java", "Launcher", "Report", "TestName")
	files[testList] = string(tests)
	// As under java_test, an assert statement counts.
	files["META-INF/native-image/junit/launcher/native-image.properties"] = "Args = -ea\n"
	return errors.Join(w.AddFiles(files), w.WriteHints("tests", hints))
}
