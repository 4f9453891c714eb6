package check_test

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/check"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

const (
	root       = "META-INF/native-image/"
	properties = root + "native-image.properties"
)

type (
	files  = jartest.Files
	class  = jartest.Class
	member = jartest.Member
)

// scenario is a program: app.jar, which is the user's own, and then lib0.jar, lib1.jar and so on.
type scenario struct {
	app       files
	libraries []files
	// hints are the user's files, and declaration the attributes of a native_hints target.
	hints       files
	declaration string

	mainClass, graalVM, distribution string
	arguments, suppressions          []string

	// want lists each finding as "severity id subject", and says parts of their text for Bazel.
	want, says []string
}

func (s scenario) run(t *testing.T) *check.Result {
	t.Helper()
	sources := []classpath.Source{{Path: jartest.Jar(t, "app.jar", s.app), Own: true}}
	for i, library := range s.libraries {
		sources = append(sources, classpath.Source{Path: jartest.Jar(t, fmt.Sprintf("lib%d.jar", i), library)})
	}
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	request := manifest.Request{ClassPath: path, MainClass: s.mainClass, GraalVM: cmp.Or(s.graalVM, "25.0.2"), KeepGoing: true}
	if s.hints != nil {
		request.HintFiles = []manifest.HintFile{{Path: jartest.Dir(t, s.hints)}}
	}
	if s.declaration != "" {
		request.Declarations = []string{filepath.Join(jartest.Dir(t, files{"d": `{"label":"//:hints",` + s.declaration + "}"}), "d")}
	}
	merged, err := manifest.Merge(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	result, err := check.Run(t.Context(), check.Request{
		Manifest: merged.Manifest, ClassPath: path, Earlier: merged.Warnings, HintFiles: request.HintFiles,
		Distribution: s.distribution, Arguments: s.arguments, Suppressions: s.suppressions,
	})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (s scenario) verify(t *testing.T) {
	t.Helper()
	var got, texts []string
	for _, finding := range s.run(t).Findings {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s", finding.Severity, finding.ID, finding.Subject)))
		texts = append(texts, finding.Text(diag.Bazel))
	}
	text := strings.Join(texts, "\n")
	if diff := gocmp.Diff(s.want, got); diff != "" {
		t.Errorf("(-want +got):\n%s%s", diff, text)
	}
	for _, part := range s.says {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func verifyAll(t *testing.T, scenarios map[string]scenario) {
	t.Helper()
	for name, s := range scenarios {
		t.Run(name, s.verify)
	}
}

func list(items ...string) []string { return items }

func classes(all ...class) files { return jartest.Classes(all...) }

func method(name, descriptor string) member { return member{Name: name, Descriptor: descriptor} }

func mainMethod(flags uint16) member {
	return member{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: flags}
}
