// Package mvn asks Maven about a project: its effective model, its dependencies, and what a list of
// artifacts resolves to. What Maven interpolated from the environment or the settings comes back as
// the ${expression} that stands for it, in the model and in errors.
package mvn

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Pinned, since their output is parsed. These are the newest that run on Maven 3.6.3, which a
// project's mvnw may name.
const (
	helpPlugin       = "org.apache.maven.plugins:maven-help-plugin:3.5.2:"
	dependencyPlugin = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:"
)

// Maven evaluates this in a goal's parameters, so that each module gets a file of its own.
const perModule = "${project.groupId}@${project.artifactId}"

const maxErrorLines = 12

// Session runs Maven for one project.
type Session struct {
	program, root string
	args, env     []string
	outside       *outside
	// repositories are those of the modules as Maven needs them, with their secrets.
	repositories []repositoryXML
}

// NewSession finds Maven: program if it is set, else mvn on the PATH, else the project's wrapper.
// root is the absolute path of the top POM's directory.
func NewSession(root, program string, args, env []string) (*Session, error) {
	candidates := []string{program}
	if program == "" {
		candidates = []string{"mvn", filepath.Join(root, "mvnw")}
	}
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			path, err = filepath.Abs(path)
			return &Session{program: path, root: root, args: args, env: env, outside: newOutside(root, env, args)}, err
		}
	}
	return nil, &diag.Error{ID: "no-maven", Message: "cannot find the program " + candidates[0], Fix: "install Maven, or name it with --mvn"}
}

// run gives use a function that runs Maven on a POM. Maven writes its answers, which may hold secrets, into a directory that
// only the user can read and that is gone when use returns.
func (s *Session) run(ctx context.Context, use func(scratch string, maven func(pom string, args ...string) error) error) error {
	scratch, err := os.MkdirTemp("", "aot-init-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return use(scratch, func(pom string, args ...string) error {
		var log bytes.Buffer
		err := hermetic.Command{
			Path: s.program, Dir: s.root, Output: &log,
			Args: slices.Concat(s.args, []string{"--batch-mode", "--quiet", "--file", pom}, args),
			// The project's .mvn directory may name settings, which our own POMs need too.
			Env: append(slices.Clip(s.env), "MAVEN_BASEDIR="+s.baseDir()),
		}.Run(ctx)
		if _, failed := errors.AsType[*exec.ExitError](err); failed {
			return s.failure(log.String())
		}
		return err
	})
}

// baseDir is the nearest directory with a .mvn, as Maven's launcher finds it.
func (s *Session) baseDir() string {
	for dir := s.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".mvn")); err == nil {
			return dir
		}
	}
	return s.root
}

var (
	colour = regexp.MustCompile("\x1b\\[[0-9;]*m")
	advice = regexp.MustCompile(`^(@$|\[WARNING|To see the full|Re-run Maven|For more information|\[Help \d|After correcting|mvn <|Picked up |at )`)
)

func (s *Session) failure(log string) error {
	var lines []string
	masked := s.outside.masker()
	for line := range strings.Lines(colour.ReplaceAllString(log, "")) {
		line = strings.TrimSpace(strings.ReplaceAll(line, "[ERROR]", ""))
		line = parserContext.ReplaceAllString(WithoutCredentials(masked(line)), "...)")
		if line != "" && !advice.MatchString(line) && !slices.Contains(lines, line) && len(lines) < maxErrorLines {
			lines = append(lines, line)
		}
	}
	return &diag.Error{
		ID: "maven-failed", Position: diag.Position{Source: filepath.Join(s.root, "pom.xml")},
		Message: "Maven failed:\n  " + strings.Join(lines, "\n  "),
		Fix:     "correct that, or put the arguments that your Maven build needs after --",
	}
}

const emptyPOM = `<project><modelVersion>4.0.0</modelVersion><groupId>aot</groupId><artifactId>empty</artifactId><version>0</version></project>`

// settings returns the effective settings, in which Maven hides the passwords. It reads none of the
// project's POMs, since an error in one could show a value that is not yet known to be secret.
func (s *Session) settings(ctx context.Context) (settings *Element, err error) {
	err = s.run(ctx, func(scratch string, maven func(string, ...string) error) error {
		pom, output := filepath.Join(scratch, "pom.xml"), filepath.Join(scratch, "settings.xml")
		if err := os.WriteFile(pom, []byte(emptyPOM), 0o600); err != nil {
			return err
		}
		if err := maven(pom, helpPlugin+"effective-settings", "-DshowPasswords=false", "-Doutput="+output); err != nil {
			return err
		}
		settings, err = readOutput(output)
		return err
	})
	return settings, err
}
