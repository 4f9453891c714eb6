package verify

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/jvm"
)

func (s *session) runTests(ctx context.Context) error {
	classes, err := s.testClasses()
	if err != nil {
		return err
	}
	if s.has("org.junit.jupiter.api.Test") {
		for _, need := range [][2]string{
			{"org.junit.jupiter.engine.JupiterTestEngine", "org.junit.jupiter:junit-jupiter-engine"},
			{"org.junit.platform.launcher.Launcher", "org.junit.platform:junit-platform-launcher"},
		} {
			if !s.has(need[0]) {
				return &diag.Error{
					ID: "missing-artifact", Subject: need[1], Message: "JUnit 5 tests cannot run without " + need[1],
					Fix: "add it to --test-classpath", BazelFix: "add it to the runtime_deps of the tests",
				}
			}
		}
	}
	if err := hermetic.WriteArgFile(s.path("tests"), append([]string{recorder.TestRunner}, classes...)); err != nil {
		return err
	}
	options, _ := jvm.SplitArguments(s.Workload.Args)
	err = s.java(ctx, options, []string{"@" + s.path("tests")})
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == recorder.NoTestRan {
		return ranNothing(fmt.Sprintf("no JUnit test ran; %d classes were searched", len(classes)),
			"put the tests first in --test-classpath, with JUnit behind them", "list the libraries with the tests in tests")
	}
	return s.failure("a test", err)
}

func (s *session) has(class string) bool {
	return s.Workload.Tests.HasClass(class) || s.ClassPath.HasClass(class)
}

func (s *session) testClasses() (classes []string, err error) {
	for _, name := range s.Workload.TestClasses {
		if !s.has(name) {
			return nil, ranNothing("the test class "+name+" is not on the class path", "correct --test-class", "correct test_classes")
		}
	}
	if len(s.Workload.TestClasses) > 0 {
		return s.Workload.TestClasses, nil
	}
	for _, entry := range s.Workload.Tests.Entries() {
		if entry.Own {
			// JUnit finds nested tests through their outer class.
			classes = append(classes, slices.DeleteFunc(entry.Classes(""), func(name string) bool { return strings.Contains(name, "$") })...)
		}
	}
	return classes, nil
}

func ranNothing(message, fix, bazelFix string) error {
	return &diag.Error{ID: "workload-empty", Message: message, Fix: fix, BazelFix: bazelFix}
}
