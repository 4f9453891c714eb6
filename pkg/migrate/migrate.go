// Package migrate turns a Maven project into a Bazel one that builds its native executables.
//
// [Plan] asks Maven for the project's effective model and dependencies, and returns the files with a
// list of what they do not carry over. [Result.Write] then writes them. Values that Maven takes from
// the environment or from its settings are in neither, nor in any error.
package migrate

import (
	"context"
	"os"
	"path/filepath"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// Request names a Maven project.
type Request struct {
	// Dir holds the top pom.xml, and becomes the root of the Bazel module.
	Dir string
	// Maven is the program. The default is mvn on the PATH, and then the project's mvnw.
	Maven string
	// MavenArgs go to each run of Maven, such as -P, -D, --settings and --offline.
	MavenArgs []string
	// Env is Maven's environment, as KEY=VALUE. Nil means that of this process.
	Env []string
	// Rules says where Bazel finds rules_aot.
	Rules Rules
}

// Rules is a source of the Bazel module rules_aot.
type Rules struct {
	// Path is a checkout, absolute or from the project's directory.
	Path string
	// Remote and Commit name a git repository.
	Remote, Commit string
	// Archive is the URL of a release archive.
	Archive string
	// Version is a release in a registry.
	Version string
}

// Result is a planned Bazel module.
type Result struct {
	// Dir is the project's absolute path.
	Dir   string `json:"-"`
	Files []File `json:"files"`
	// Images are the labels of the native_image targets.
	Images []string `json:"images"`
	// HasTests tells whether the files declare a test.
	HasTests bool `json:"hasTests"`
	// Profile is the Maven profile that was activated because it has native-maven-plugin.
	Profile string `json:"profile,omitempty"`
	// Omissions are what the files do not carry over, each with what to do about it.
	Omissions []*diag.Error `json:"omissions"`
}

// File is a file to write.
type File struct {
	// Path is slash-separated, from the project's directory.
	Path    string `json:"path"`
	Content string `json:"content"`
}

// resolver is the part of [mvn.Session] that planning needs once the project has been read.
type resolver interface {
	Resolve(context.Context, []mvn.List) ([]mvn.Resolution, error)
}

// Plan works out the Bazel files for a project, and changes nothing in it. Maven downloads the
// project's dependencies as for a build. The errors are of type [*diag.Error].
func Plan(ctx context.Context, r Request) (*Result, error) {
	root, err := filepath.Abs(r.Dir)
	if err == nil {
		// Maven reports real paths.
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil || !isFile(filepath.Join(root, "pom.xml")) {
		return nil, &diag.Error{
			ID: "no-pom", Position: diag.Position{Source: r.Dir}, Cause: err,
			Message: "there is no pom.xml here", Fix: "name the directory of a Maven project's top POM",
		}
	}
	if r.Env == nil {
		r.Env = os.Environ()
	}
	session, err := mvn.NewSession(root, r.Maven, r.MavenArgs, r.Env)
	if err != nil {
		return nil, err
	}
	described, err := session.Project(ctx)
	if err != nil {
		return nil, err
	}
	return plan(ctx, root, described, session, r.Rules)
}

func plan(ctx context.Context, root string, described *mvn.Project, maven resolver, rules Rules) (*Result, error) {
	p, err := newProject(root, described)
	if err != nil {
		return nil, err
	}
	if err := p.resolve(ctx, maven); err != nil {
		return nil, err
	}
	for _, m := range p.modules {
		m.declareLibrary()
		m.declareImage()
		m.declareTests()
		m.listPlugins()
	}
	files := p.files(rules)
	return &Result{Dir: root, Files: files, Images: p.images, HasTests: p.hasTests, Profile: p.Profile, Omissions: p.omissions.list()}, nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}
