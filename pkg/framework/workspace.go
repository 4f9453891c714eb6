package framework

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/fixes"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// stagingLimit is how many class path entries are copied at once.
const stagingLimit = 8

// quickStart suits a JVM that lives for seconds: neither C2 nor a concurrent collector pays off.
// Nor does the full collection that the first 21 MB of classes would set off.
// Bytecode verification stays on, since it decides which optional classes load.
var quickStart = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-XX:MetaspaceSize=256m"}

// Workspace is the scratch directory of one step. Its methods are safe for concurrent use.
type Workspace struct {
	Request Request
	// Sources, Resources and Classes are the output directories, as absolute paths. The Java files in
	// Sources are compiled into Classes; the jar holds Resources and Classes.
	Sources, Resources, Classes string
	// Temp is the programs' temporary directory, and a place for other files that are no output.
	Temp string
	// Record is what Detect returned. Generate may add to it.
	Record *aotv1.FrameworkRun

	name      string
	root      string
	classPath []string
	fixes     []fixes.Match
	javac     func() (*javac, error)
	rehearsal *rehearsal
	logLock   sync.Mutex
}

func newWorkspace(ctx context.Context, request Request, run *aotv1.FrameworkRun, scratch string, inForce []fixes.Match) (*Workspace, error) {
	// The JVM reports real paths, and collect looks for the root in what it wrote.
	root, err := filepath.Abs(scratch)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	w := &Workspace{Request: request, Record: run, name: run.GetFramework(), root: root, fixes: inForce}
	w.Sources, w.Resources, w.Classes, w.Temp = w.path("sources"), w.path("resources"), w.path("classes"), w.path("tmp")
	for _, dir := range []string{w.Sources, w.Resources, w.Classes, w.Temp, w.path("home"), w.path("work"), w.path("lib"), w.path("processor-lib"), w.path("args")} {
		if err := os.Mkdir(dir, 0o700); err != nil {
			return nil, err
		}
	}
	return w, errors.Join(w.writeHosts(), w.stageClassPath(ctx))
}

func findJava(home string) (string, error) {
	java, err := filepath.Abs(filepath.Join(home, "bin", "java"))
	if err == nil {
		java, err = exec.LookPath(java) // Adds ".exe" on Windows.
	}
	if home == "" || err != nil {
		return "", &diag.Error{
			ID:       "no-jdk",
			Message:  fmt.Sprintf("the Java home %q has no bin/java", home),
			Fix:      "set GRAALVM_HOME, or pass --java-home",
			BazelFix: "list bin/java in the jdk_srcs of the graalvm_toolchain",
			Cause:    err,
		}
	}
	return java, nil
}

func (w *Workspace) path(name string) string { return filepath.Join(w.root, name) }

// writeHosts replaces DNS, so that no result depends on a name server or waits for one.
func (w *Workspace) writeHosts() error {
	host, err := os.Hostname()
	if err != nil {
		return err
	}
	return os.WriteFile(w.path("hosts"), []byte("127.0.0.1 localhost "+host+"\n"), 0o600)
}

// stageClassPath copies the entries, which unpacks nested jars and keeps users' paths from the JVM.
func (w *Workspace) stageClassPath(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(stagingLimit)
	for _, entry := range w.Request.ClassPath.Entries() {
		staged := w.staged(entry.Name)
		w.classPath = append(w.classPath, staged)
		group.Go(func() error { return entry.Stage(ctx, staged) })
	}
	return group.Wait()
}

func (w *Workspace) staged(entryName string) string {
	return filepath.Join(w.path("lib"), strings.ReplaceAll(entryName, string(filepath.ListSeparator), "_"))
}

// Stage returns where programs find an entry of the request's ClassPath or ProcessorPath. It copies
// one of the latter, so call it once for each.
func (w *Workspace) Stage(ctx context.Context, entry *classpath.Entry) (string, error) {
	staged := w.staged(entry.Name)
	if slices.Contains(w.Request.ClassPath.Entries(), entry) {
		return staged, nil
	}
	staged = filepath.Join(w.path("processor-lib"), filepath.Base(staged))
	return staged, entry.Stage(ctx, staged)
}

// TestRoots returns the request's Tests as they are on a program's class path.
func (w *Workspace) TestRoots() []string {
	var roots []string
	for _, name := range w.Request.Tests {
		roots = append(roots, w.staged(name))
	}
	return roots
}

func joinPaths(paths []string) string { return strings.Join(paths, string(filepath.ListSeparator)) }

// runJava returns the end of what the JVM printed.
func (w *Workspace) runJava(ctx context.Context, properties map[string]string, args []string) (string, error) {
	command, err := w.javaCommand(properties, args)
	if err != nil {
		return "", err
	}
	var log tail
	command.Output, command.Timeout = &log, w.timeout()
	err = command.Run(ctx)
	w.log(string(log))
	return string(log), err
}

func (w *Workspace) javaCommand(properties map[string]string, args []string) (hermetic.Command, error) {
	java, err := findJava(w.Request.JavaHome)
	if err != nil {
		return hermetic.Command{}, err
	}
	argFile, err := os.CreateTemp(w.path("args"), "")
	if err != nil {
		return hermetic.Command{}, err
	}
	return hermetic.Command{
		Path: java,
		Args: []string{"@" + argFile.Name()},
		Env:  []string{hermetic.UTF8Locale, "TZ=UTC", "HOME=" + w.path("home"), "TMPDIR=" + w.Temp},
		Dir:  w.path("work"),
	}, errors.Join(argFile.Close(), hermetic.WriteArgFile(argFile.Name(), append(w.jvmOptions(properties), args...)))
}

func (w *Workspace) log(printed string) {
	if w.Request.Log != nil {
		w.logLock.Lock()
		defer w.logLock.Unlock()
		_, _ = io.WriteString(w.Request.Log, printed) // A lost log must not fail the step.
	}
}

func (w *Workspace) jvmOptions(given map[string]string) []string {
	properties := map[string]string{
		"user.home":          w.path("home"),
		"java.io.tmpdir":     w.Temp,
		"jdk.net.hosts.file": w.path("hosts"),
		"user.name":          "aot",
		"user.language":      "en",
		"user.country":       "US",
		"user.timezone":      "UTC",
		"file.encoding":      "UTF-8",
		"stdout.encoding":    "UTF-8",
		"stderr.encoding":    "UTF-8",
		"line.separator":     "\n",
		"java.awt.headless":  "true",
		// Properties.store writes this in place of the time.
		"java.properties.date": "Generated",
	}
	maps.Copy(properties, given)
	options := slices.Clone(quickStart)
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		options = append(options, "-D"+key+"="+properties[key])
	}
	return options
}

func (w *Workspace) timeout() time.Duration { return cmp.Or(w.Request.Timeout, DefaultTimeout) }
