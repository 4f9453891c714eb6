package framework

import (
	"bufio"
	"context"
	_ "embed" // For the Java source.
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rules-aot/rules_aot/internal/hermetic"
)

//go:embed Javac.java
var javacSource string

// compiledMark is the line that Javac.java prints after a job.
const compiledMark = "rules_aot: compiled"

// javac is the one JVM that does all of a step's compiles. To start javac and to open the jars
// takes longer than most of them.
type javac struct {
	lock sync.Mutex
	// jobs is the JVM's input. compiled has what it printed for each job, and is closed when it has ended.
	jobs     *os.File
	compiled chan string
	kill     context.CancelCauseFunc
	// lastWords and err may be read once compiled is closed.
	lastWords string
	err       error
}

// offerJavac starts the JVM when it is first asked for. A rehearsal may leave it nothing to do.
func (w *Workspace) offerJavac(ctx context.Context) (stop func() error) {
	var started *javac
	w.javac = sync.OnceValues(func() (_ *javac, err error) {
		started, err = w.startJavac(ctx)
		return started, err
	})
	return func() error {
		if started == nil {
			return nil
		}
		return started.stop()
	}
}

// startJavac does not wait for the JVM. If that cannot start, the first compile says why.
func (w *Workspace) startJavac(ctx context.Context) (*javac, error) {
	program := w.path("Javac.java")
	if err := os.WriteFile(program, []byte(javacSource), 0o600); err != nil {
		return nil, err
	}
	input, jobs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancelCause(ctx)
	j := &javac{jobs: jobs, compiled: make(chan string, 1), kill: kill}
	printed, output := io.Pipe()
	go func() {
		command, err := w.javaCommand(nil, []string{program, w.path("args"), compiledMark})
		if err == nil {
			command.Input, command.Output = input, output
			err = command.Run(ctx)
		}
		j.err = err
		_, _ = input.Close(), output.Close()
	}()
	go j.listen(bufio.NewReader(printed))
	return j, nil
}

func (j *javac) listen(printed *bufio.Reader) {
	defer close(j.compiled)
	var log tail
	for {
		line, err := printed.ReadBytes('\n')
		if string(line) == compiledMark+"\n" {
			j.compiled <- string(log)
			log = nil
			continue
		}
		if _, _ = log.Write(line); err != nil {
			j.lastWords = string(log)
			return
		}
	}
}

// run returns what the JVM printed for the job. A job that fails ends the JVM.
func (j *javac) run(ctx context.Context, job string, timeout time.Duration) (string, error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, hermetic.ErrTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { j.kill(context.Cause(ctx)) })()
	_, _ = fmt.Fprintln(j.jobs, job) // This fails only if the JVM has ended, which tells more.
	if log, alive := <-j.compiled; alive {
		return log, nil
	}
	return j.lastWords, j.err
}

// stop returns when the JVM has ended.
func (j *javac) stop() error {
	j.kill(nil)
	<-j.compiled // No job is under way, so this waits for it to close.
	return j.jobs.Close()
}

// compile compiles a directory of sources, which may refer to what classes already holds.
// A jar on classPath must not change afterwards, since it stays open.
func (w *Workspace) compile(ctx context.Context, sources, classes string, classPath []string) error {
	names, err := listFiles(sources)
	if len(names) == 0 || err != nil {
		return err
	}
	for i, name := range names {
		names[i] = filepath.Join(sources, name)
	}
	job, err := os.CreateTemp(w.path("args"), "")
	if err != nil {
		return err
	}
	// No path holds a NUL.
	classPath = slices.Concat([]string{classes}, classPath)
	_, err = job.WriteString(strings.Join([]string{sources, classes, strings.Join(classPath, "\x00"), strings.Join(names, "\x00")}, "\x00\x00"))
	if err := errors.Join(err, job.Close(), os.MkdirAll(classes, 0o700)); err != nil {
		return err
	}
	compiler, err := w.javac()
	if err != nil {
		return err
	}
	log, err := compiler.run(ctx, filepath.Base(job.Name()), w.timeout())
	w.log(log)
	return w.explain(err, "generated-code", "the generated code does not compile", lastLines(log))
}
