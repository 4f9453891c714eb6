package verify

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/internal/recorder"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/jvm"
)

// AppVariable is the environment variable that gives a driver a command for the application. It
// takes arguments as the executable does.
const AppVariable = "APP"

// shutdownGrace is how long an application has for its shutdown hooks, which are recorded too.
const shutdownGrace = 10 * time.Second

// Workload is what to run: the tests if there are any, or else the application, with the driver if
// there is one.
type Workload struct {
	// Args are for the application, which gives -D and -X options to its JVM. Tests take only those.
	Args []string
	// Env is the whole environment, as KEY=VALUE.
	Env []string

	// Driver is a program, with its arguments, that exercises the application. The application starts
	// with it, and gets SIGTERM when it ends.
	Driver []string
	// DriverStartsApp leaves it to the driver to start the application, as often as it likes.
	DriverStartsApp bool

	// Tests is the class path of JUnit 4 or 5 tests, without the entries of the program.
	Tests *classpath.Path
	// TestClasses default to the top-level classes in those entries of Tests that are Own.
	TestClasses []string
}

// session is one run of a workload.
type session struct {
	Request
	jdk     recorder.JDK
	scratch string
}

func (s *session) path(name string) string { return filepath.Join(s.scratch, name) }

// writeOptions writes the file of options with which each JVM starts.
func (s *session) writeOptions(ctx context.Context) error {
	// A copy, since the JVM's options have no way to quote some of the characters in a user's path.
	agent := s.path("recorder.jar")
	if s.Recorder == "" {
		if err := recorder.Build(ctx, s.jdk, agent); err != nil {
			return err
		}
	} else if content, err := os.ReadFile(s.Recorder); err != nil {
		return err
	} else if err := os.WriteFile(agent, content, 0o600); err != nil {
		return err
	}
	var classPath []string
	for i, path := range []*classpath.Path{s.ClassPath, s.Workload.Tests} {
		if path == nil {
			continue
		}
		staging, err := os.MkdirTemp(s.scratch, fmt.Sprint("lib", i))
		if err != nil {
			return err
		}
		list, err := jvm.ClassPath(ctx, path, staging)
		if err != nil {
			return err
		}
		classPath = append(classPath, list)
	}
	return errors.Join(os.Mkdir(s.path("recordings"), 0o700), hermetic.WriteArgFile(s.path("options"), slices.Concat(
		// A short run is over before the optimizing compiler has paid off.
		[]string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"},
		recorder.Options(agent, s.path("recordings")),
		jvm.Options(s.Manifest),
		[]string{"-cp", strings.Join(classPath, string(filepath.ListSeparator))},
	)))
}

func (s *session) run(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, hermetic.ErrTimeout)
	defer cancel()
	s.Output = hermetic.SharedWriter(s.Output, new(sync.Mutex))
	switch {
	case s.Workload.Tests != nil:
		return s.runTests(ctx)
	case len(s.Workload.Driver) > 0:
		return s.runDriver(ctx)
	default:
		return s.failure("the application", s.runApp(ctx))
	}
}

func (s *session) java(ctx context.Context, options, program []string) error {
	args := slices.Concat([]string{"@" + s.path("options")}, options, program)
	return hermetic.Command{Path: s.jdk.Java, Args: args, Env: s.Workload.Env, Output: s.Output, Grace: shutdownGrace}.Run(ctx)
}

func (s *session) runApp(ctx context.Context) error {
	options, args := jvm.SplitArguments(s.Workload.Args)
	return s.java(ctx, options, append([]string{s.Manifest.GetMainClass()}, args...))
}

// launcher moves the JVM's options in front of the main class, as [jvm.SplitArguments] does.
const launcher = `#!/bin/sh
count=$#
for arg; do
  case $arg in
    -D?* | -Xm[nsx]?* | -Xss?*) set -- "$@" "$arg" ;;
    -XX:*) set -- "$@" -XX:+IgnoreUnrecognizedVMOptions "$arg" ;;
  esac
done
set -- "$@" %s
while [ $((count -= 1)) -ge 0 ]; do
  case $1 in -D?* | -Xm[nsx]?* | -Xss?* | -XX:*) ;; *) set -- "$@" "$1" ;; esac
  shift
done
exec %s %s "$@"
`

func (s *session) runDriver(ctx context.Context) error {
	script := fmt.Sprintf(launcher, diag.QuoteForShell(s.Manifest.GetMainClass()), diag.QuoteForShell(s.jdk.Java), diag.QuoteForShell("@"+s.path("options")))
	if err := os.WriteFile(s.path("app"), []byte(script), 0o700); err != nil {
		return err
	}
	program, err := filepath.Abs(s.Workload.Driver[0])
	if err == nil {
		program, err = exec.LookPath(program)
	}
	if err != nil {
		return &diag.Error{ID: "bad-driver", Message: fmt.Sprintf("the driver cannot be run: %v", err), Fix: "name an executable file", Cause: err}
	}
	driver := hermetic.Command{
		Path: program, Args: s.Workload.Driver[1:], Output: s.Output,
		Env: append(slices.Clone(s.Workload.Env), AppVariable+"="+s.path("app")),
	}
	if s.Workload.DriverStartsApp {
		return s.failure("the driver", driver.Run(ctx))
	}

	// Whichever of the two fails first stops the other, and is the cause.
	errDriven := errors.New("the driver has ended")
	ctx, stop := context.WithCancelCause(ctx)
	var app sync.WaitGroup
	app.Go(func() {
		if err := s.runApp(ctx); err != nil {
			stop(s.failure("the application", err))
		}
	})
	if err := driver.Run(ctx); err != nil {
		stop(s.failure("the driver", err))
	}
	stop(errDriven)
	app.Wait()
	if cause := context.Cause(ctx); !errors.Is(cause, errDriven) {
		return s.failure("the driver", cause)
	}
	return nil
}

// failure explains how a part of the workload ended. An error that is explained already stays.
func (s *session) failure(part string, err error) error {
	fault := &diag.Error{ID: "workload-failed", Cause: err}
	switch {
	case err == nil || errors.As(err, new(*diag.Error)) || errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, hermetic.ErrTimeout):
		fault.Message = fmt.Sprintf("%s still ran after %v", part, s.Timeout)
		fault.Fix, fault.BazelFix = "give a server a --driver, or raise --run-timeout", "give a server a driver"
	default:
		fault.Message = fmt.Sprintf("%s failed on the JVM (%v), so not all of its accesses were seen", part, err)
		fault.Fix = "correct the failure that its output shows"
	}
	return fault
}
