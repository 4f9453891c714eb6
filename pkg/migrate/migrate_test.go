package migrate

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-aot/rules_aot/internal/mvn"
	"github.com/rules-aot/rules_aot/pkg/classpath"
)

var update = flag.Bool("update", false, "rewrite the expected files in testdata")

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// readTrees parses lines of "group:artifact:version[:classifier] [scope [optional]]", indented by depth.
func readTrees(text string) []*mvn.Node {
	path := []*mvn.Node{{}}
	for line := range strings.Lines(text) {
		fields := append(strings.Fields(line), "", "")
		parts := append(strings.Split(fields[0], ":"), "")
		node := &mvn.Node{GroupID: parts[0], ArtifactID: parts[1], Version: parts[2], Classifier: parts[3], Type: "jar", Scope: fields[1], Optional: fmt.Sprint(fields[2] == "optional")}
		path = path[:len(line)-len(strings.TrimLeft(line, " "))+1]
		path[len(path)-1].Children = append(path[len(path)-1].Children, node)
		path = append(path, node)
	}
	return path[0].Children
}

// repository stands in for Maven: each artifact of a list brings the tree that the case gives it.
type repository struct {
	dir   string
	trees []*mvn.Node
}

func (r repository) Resolve(_ context.Context, lists []mvn.List) (resolutions []mvn.Resolution, _ error) {
	for _, list := range lists {
		resolution := mvn.Resolution{Tree: new(mvn.Node)}
		for _, d := range list.Dependencies {
			node := &mvn.Node{GroupID: d.Group, ArtifactID: d.Artifact, Version: d.Version, Classifier: d.Classifier}
			if i := slices.IndexFunc(r.trees, func(n *mvn.Node) bool { return n.Coordinates() == d.Coordinates }); i >= 0 {
				node = r.trees[i]
			}
			resolution.Tree.Children = append(resolution.Tree.Children, node)
		}
		resolution.Tree.Walk(func(_ []*mvn.Node, node *mvn.Node) {
			resolution.Files = append(resolution.Files, mvn.File(r.dir, node.Coordinates()))
		})
		resolutions = append(resolutions, resolution)
	}
	return resolutions, nil
}

const defaultBuild = `<directory>$DIR/target</directory><outputDirectory>$DIR/target/classes</outputDirectory>
<sourceDirectory>$DIR/src/main/java</sourceDirectory><testSourceDirectory>$DIR/src/test/java</testSourceDirectory>`

// A case has each module's effective model as pom.xml, their dependency trees in the same order as
// "trees", the published artifacts as "published", and a jar's one file as "jar COORDINATES PATH".
// The files below want/ are the result. e2e/init_test.go has the same with real Maven and Bazel.
func TestPlan(t *testing.T) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range cases {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			want := string(txtar.Format(archive))
			archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return strings.HasPrefix(f.Name, "want/") })
			result := planCase(t, archive.Files)
			var omissions []byte
			for _, omission := range result.Omissions {
				omissions = fmt.Appendf(omissions, "%s: %s [%s]\n", omission.Position, omission.Message, omission.ID)
			}
			for _, file := range append(result.Files, File{"omissions", string(omissions)}) {
				if file.Path != ".bazelversion" {
					archive.Files = append(archive.Files, txtar.File{Name: "want/" + file.Path, Data: []byte(file.Content)})
				}
			}
			if got := string(txtar.Format(archive)); *update {
				writeFile(t, name, got)
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("if this is right, run with -update:\n%s", diff)
			}
		})
	}
}

func planCase(t *testing.T, files []txtar.File) *Result {
	t.Helper()
	root, published := t.TempDir(), repository{dir: t.TempDir()}
	described := &mvn.Project{LocalRepository: published.dir, Servers: []string{"company"}}
	for _, file := range files {
		path := filepath.Join(root, file.Name)
		switch fields := strings.Fields(file.Name); {
		case file.Name == "trees":
			for i, tree := range readTrees(string(file.Data)) {
				described.Modules[i].Tree = tree
			}
		case file.Name == "published":
			published.trees = readTrees(string(file.Data))
		case fields[0] == "jar":
			var jar bytes.Buffer
			if err := classpath.WriteJar(&jar, map[string][]byte{fields[2]: file.Data}); err != nil {
				t.Fatal(err)
			}
			writeFile(t, mvn.File(published.dir, readTrees(fields[1])[0].Coordinates()), jar.String())
		case filepath.Base(path) == "pom.xml":
			writeFile(t, path, strings.ReplaceAll(strings.Replace(string(file.Data), "<build>", "<build>"+defaultBuild, 1), "$DIR", filepath.Dir(path)))
			model, err := mvn.ReadXML(path)
			if err != nil {
				t.Fatal(err)
			}
			described.Modules = append(described.Modules, &mvn.Module{POM: path, Model: model})
		default:
			writeFile(t, path, string(file.Data))
		}
	}
	result, err := plan(t.Context(), root, described, published, Rules{Remote: "https://me:secret@example.com/rules_aot.git", Commit: "abcdef0"})
	if err != nil {
		t.Fatal(err)
	}
	return result
}
