// Package verify runs a program on a JVM, and finds the dynamic accesses that its native executable
// would refuse. It needs a JDK and no GraalVM.
package verify

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rules-aot/rules_aot/internal/claim"
	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// DefaultTimeout is the time limit for a workload unless the request sets one.
const DefaultTimeout = 10 * time.Minute

// Request is a program, and the workload that exercises it.
type Request struct {
	Manifest *aotv1.Manifest
	// ClassPath is the one that Manifest was merged from, with the jars of the AOT steps first.
	ClassPath *classpath.Path
	// BuilderArguments are those that the compile adds to the manifest's, such as -H:IncludeLocales=de.
	BuilderArguments []string
	Workload         Workload

	// JavaHome is the JDK that runs the workload, from 17 on.
	JavaHome string
	// Recorder is a jar from "aot recorder" for that JDK. If it is empty, one is built.
	Recorder string
	// Suppressions name the misses to leave out.
	Suppressions diag.Suppressions
	// Timeout limits the workload. Zero means [DefaultTimeout].
	Timeout time.Duration
	// Output, if set, receives what the workload prints.
	Output io.Writer
}

// Result is the verdict on a run.
type Result struct {
	// Misses are sorted by subject.
	Misses []*Miss `json:"misses"`
	// Accesses counts the different accesses of the program, and Suppressed the misses left out.
	Accesses   int `json:"accesses"`
	Suppressed int `json:"suppressed"`
	// Tolerated are refused accesses that the libraries which make them do without.
	Tolerated []*Miss `json:"tolerated"`
	// Hints are the least entries of reachability-metadata.json that leave no miss which a hint can
	// fix. Each is conditional on the class that makes the access.
	Hints []*aotv1.Hint `json:"-"`
}

// Run runs the workload and judges what it did. If the workload fails, or runs nothing, the error is
// a *diag.Error; the result then holds the misses up to that point, if anything was recorded.
func Run(ctx context.Context, request Request) (result *Result, err error) {
	s := &session{Request: request}
	s.Timeout = cmp.Or(s.Timeout, DefaultTimeout)
	if err := s.validate(); err != nil {
		return nil, err
	}
	if s.jdk, err = recorder.OpenJDK(s.JavaHome); err != nil {
		return nil, err
	}
	scratch, err := claim.NewScratch(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	s.scratch = scratch.Dir
	if strings.ContainsAny(s.scratch, `="%`+string(filepath.ListSeparator)) {
		return nil, &diag.Error{
			ID: "bad-temp-dir", Message: "a JVM cannot load an agent from " + s.scratch,
			Fix: `set TMPDIR to a path without any of = " % ` + string(filepath.ListSeparator),
		}
	}
	if err := s.writeOptions(ctx); err != nil {
		return nil, err
	}
	program := newProgram(request)
	failure := s.run(ctx)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	recordings, err := recorder.Read(s.path("recordings"))
	if err != nil {
		return nil, errors.Join(failure, err)
	}
	if !program.ranIn(recordings) {
		return nil, cmp.Or(failure, s.idle())
	}
	return program.judge(recordings), failure
}

func (s *session) validate() error {
	w, main := s.Workload, s.Manifest.GetMainClass()
	_, hasMain := s.ClassPath.FindClass(main)
	switch {
	case w.Tests != nil && len(w.Driver) > 0:
		return &diag.Error{ID: "bad-workload", Message: "the workload has both tests and a driver", Fix: "run each on its own"}
	case w.DriverStartsApp && len(w.Driver) == 0:
		return &diag.Error{ID: "bad-workload", Message: "nothing would start the application", Fix: "pass --driver", BazelFix: "set driver"}
	case w.Tests == nil && main == "":
		return &diag.Error{
			ID: "bad-workload", Message: "the program has no main class, and there are no tests",
			Fix: "pass --main-class or --test-classpath", BazelFix: "set tests",
		}
	case w.Tests == nil && !hasMain:
		return &diag.Error{
			ID: "main-class-missing", Subject: main, Message: "the main class " + main + " is not on the class path",
			Fix: "correct --main-class", BazelFix: "correct main_class",
		}
	}
	return nil
}

func (s *session) idle() error {
	if s.Workload.Tests != nil {
		return ranNothing("the tests ran no class of the program", "pass tests that call it", "list tests that call it")
	}
	return ranNothing("the application did not get as far as its main class",
		`let the driver wait for it or, with --no-start, run "$APP"`, `let the driver wait for it or, with start_app = False, run "$APP"`)
}
