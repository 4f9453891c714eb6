//go:build jvm

// These tests analyze what javac makes of testdata. They need GRAALVM_HOME (any JDK 25) and mvn.

package callsite_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/callsite"
	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func run(t *testing.T, name string, args ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
}

// compile returns the class path of the cases, of which only the first entry is the user's own.
func compile(t *testing.T) []classpath.Source {
	dir := t.TempDir()
	list := filepath.Join(dir, "classpath.txt")
	run(t, "mvn", "-q", "-B", "-f", "testdata/pom.xml", "dependency:build-classpath", "-Dmdep.outputFile="+list)
	paths, err := classpath.Parse("@" + list)
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range []string{"library", "app"} {
		classes := filepath.Join(dir, part)
		if err := os.CopyFS(classes, os.DirFS("testdata/"+part)); err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob("testdata/" + part + "/*/*.java")
		run(t, filepath.Join(os.Getenv("GRAALVM_HOME"), "bin", "javac"), append([]string{
			"-J-XX:TieredStopAtLevel=1", "-g", "-proc:none", "-cp", strings.Join(paths, string(filepath.ListSeparator)), "-d", classes,
		}, files...)...)
		paths = slices.Insert(paths, 0, classes)
	}
	sources := classpath.Sources(paths...)
	sources[0].Own = true
	return sources
}

var (
	expectation = regexp.MustCompile(`// ((?:error|warning) \S+)$`)
	sourcePlace = regexp.MustCompile(`\((\w+\.java:\d+)\)`)
	packageName = regexp.MustCompile(`^([a-z]+\.)+([A-Z])`)
)

func expected(t *testing.T) (want []string) {
	files, _ := filepath.Glob("testdata/app/cases/*.java")
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(content), "\n") {
			if match := expectation.FindStringSubmatch(line); match != nil {
				want = append(want, fmt.Sprintf("%s:%d %s", filepath.Base(file), i+1, match[1]))
			}
		}
	}
	return slices.Sorted(slices.Values(want))
}

func TestCompiledCases(t *testing.T) {
	sources := compile(t)
	findings := check(t, sources, manifest.Request{MainClass: "cases.Main"})

	t.Run("each comment has its finding, and there are no others", func(t *testing.T) {
		var got []string
		for _, finding := range findings {
			got = append(got, fmt.Sprintf("%s %s %s",
				sourcePlace.FindStringSubmatch(finding.Message)[1], finding.Severity, packageName.ReplaceAllString(finding.Subject, "$2")))
		}
		if diff := cmp.Diff(expected(t), slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	})

	t.Run("every call in the libraries has its operands", func(t *testing.T) {
		for _, entry := range merge(t, sources, manifest.Request{}).ClassPath.Entries() {
			if strings.HasPrefix(entry.Name, "jackson-core") || strings.HasPrefix(entry.Name, "gson") {
				for _, name := range entry.Classes("") {
					wantOperands(t, classpath.Class{Entry: entry, File: strings.ReplaceAll(name, ".", "/") + ".class"})
				}
			}
		}
	})

	t.Run("damaged classes give findings or an error", func(t *testing.T) {
		program := merge(t, sources, manifest.Request{MainClass: "cases.Main"})
		random := rand.New(rand.NewPCG(1, 2))
		for range *damages {
			file := filepath.Join(sources[0].Path, "cases", []string{"Reflection", "Lookups", "Streams", "Jackson", "Http"}[random.IntN(5)]+".class")
			withDamage(t, file, random, func() {
				if _, err := callsite.Check(t.Context(), program); err != nil && diag.List(err)[0].ID != "damaged-class" {
					t.Errorf("got %v", err)
				}
			})
		}
	})

	t.Run("the printed hints leave no finding", func(t *testing.T) {
		if left := check(t, sources, manifest.Request{MainClass: "cases.Main", Declarations: declarations(t, findings)}); len(left) > 0 {
			t.Errorf("%d are left, such as %v", len(left), left[0])
		}
	})
}

var damages = flag.Int("damages", 50, "how many damaged classes to try")

func withDamage(t *testing.T, file string, random *rand.Rand, try func()) {
	whole, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	damaged := slices.Clone(whole)
	damaged[random.IntN(len(damaged))] += byte(1 + random.IntN(8))
	write := func(content []byte) {
		if err := os.WriteFile(file, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(damaged)
	defer write(whole)
	try()
}

// wantOperands fails if the stack effect of any instruction in the class is wrong.
func wantOperands(t *testing.T, file classpath.Class) {
	if !file.Entry.Has(file.File) {
		return // It is only for later Java releases.
	}
	class, err := file.Parse()
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range class.Methods {
		code, err := class.Decode(method)
		if err != nil {
			t.Fatal(err)
		}
		if code == nil {
			continue
		}
		flow := dataflow.Analyze(method, code)
		for i, in := range code.Instructions {
			if ref, _ := in.Constant.(*classfile.Ref); in.Op == classfile.InvokeVirtual {
				if parameters, _ := classfile.Slots(ref.Descriptor); len(flow.Operands(i)) != 1+len(parameters) {
					t.Fatalf("%s.%s calls %s with %v", class.Name, method.Name, ref.Name, flow.Operands(i))
				}
			}
		}
	}
}

func declarations(t *testing.T, findings []*diag.Error) (paths []string) {
	files := jartest.Files{}
	for i, finding := range findings {
		_, files[fmt.Sprint(i)], _ = strings.Cut(finding.Fix, "\n")
	}
	dir := jartest.Dir(t, files)
	for name := range files {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}
