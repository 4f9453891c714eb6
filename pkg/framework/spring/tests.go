package spring

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	testProcessorClass = "org.springframework.test.context.aot.TestAotProcessor"
	// launcherClass is what Spring finds tests with. JUnit's step reports its absence.
	launcherClass = "org.junit.platform.launcher.core.LauncherFactory"
)

func detectTests(request framework.Request) (*aotv1.FrameworkRun, error) {
	_, hasProcessor := request.ClassPath.FindClass(testProcessorClass)
	_, hasLauncher := request.ClassPath.FindClass(launcherClass)
	if !hasProcessor || !hasLauncher {
		return nil, nil
	}
	run := newRun(request)
	faults := []error{checkSettings(request)}
	if boot, present := request.ClassPath.FindClass(applicationClass); present {
		run.Version = bootVersion(boot.Entry)
		faults = append(faults, checkVersions(request, boot.Entry), refuseDevtools(request.ClassPath))
	}
	return run, errors.Join(faults...)
}

func newRun(request framework.Request) *aotv1.FrameworkRun {
	return &aotv1.FrameworkRun{
		Framework:     name,
		Profiles:      request.Profiles,
		PropertyKeys:  slices.Sorted(maps.Keys(request.Properties)),
		JvmProperties: []string{enabledKey + "=true"},
	}
}

// generateTests generates one application context for each that the tests use.
func generateTests(ctx context.Context, w *framework.Workspace) error {
	program := newProgram(w, "TestProcessor")
	program.Args = append(program.Args, w.TestRoots()...)
	if err := w.Run(ctx, program); err != nil {
		return explainRefreshScope(err)
	}
	if err := writeDerivedHints(ctx, w); err != nil {
		return err
	}
	// Without its copy constructor, tests that run in parallel would share one state.
	testContext := &aotv1.TypeAccess{Type: &aotv1.Type{Name: "org.springframework.test.context.support.DefaultTestContext"}, AllPublicConstructors: new(true)}
	if err := w.WriteHints("test-context", []*aotv1.Hint{{Kind: &aotv1.Hint_Reflection{Reflection: testContext}}}); err != nil {
		return err
	}
	if _, present := w.Request.ClassPath.FindClass(applicationClass); !present {
		return nil
	}
	// Boot restores an application's profiles before it loads their files, but not a test's.
	return keepBuildProfiles(w)
}
