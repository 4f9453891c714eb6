//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/report"
)

func partNamed(t *testing.T, part *report.Part, names ...string) *report.Part {
	t.Helper()
	for _, name := range names {
		i := slices.IndexFunc(part.Parts, func(p *report.Part) bool { return p.Name == name })
		if i < 0 {
			t.Fatalf("%s has no part %s", part.Name, name)
		}
		part = part.Parts[i]
	}
	return part
}

// TestImageReportAndMaxSize compiles hello once.
func TestImageReportAndMaxSize(t *testing.T) {
	w := example(t, copyCheckout(t), "hello")
	t.Cleanup(func() { w.run("clean", "--expunge") })
	const image = "bazel-bin/hello"
	build := w.read("BUILD.bazel")
	limit := func(size string) {
		w.write("BUILD.bazel", strings.Replace(build, "\nnative_image(\n", "\nnative_image(\n    max_size = \""+size+"\",\n", 1))
	}
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(w.dir, name))
		return err == nil
	}

	limit("1MB")
	w.run("build", "--output_groups=manifest", "//:hello")
	if w.run("build", "//:hello.jvm"); exists(image + ".log") {
		t.Fatal("a target that needs only the manifest was compiled")
	}

	limit("")
	w.run("build", "--output_groups=+report", "//:hello")
	r, err := report.Load(filepath.Join(w.dir, image+".report"))
	if err != nil {
		t.Fatal(err)
	}
	if int(r.Size) != len(w.read(image)) || len(r.Notes) > 0 || len(r.Phases) < 8 || !strings.Contains(w.read(image+".report.html"), "libapp.jar") {
		t.Errorf("the report has %d bytes, the notes %q and the phases %v", r.Size, r.Notes, r.Phases)
	}
	t.Logf("%d bytes, of which %d are code and %d heap", r.Size, r.Code, r.Heap+r.Resources)
	codec := partNamed(t, &r.Part, "commons-codec-1.23.0.jar")
	if partNamed(t, &r.Part, "libapp.jar", "example", "Hello").Code == 0 ||
		partNamed(t, codec, "META-INF/maven/commons-codec/commons-codec/", "pom.properties").Resources == 0 ||
		partNamed(t, &r.Part, "(shared image heap)", "(code metadata)").Heap == 0 ||
		partNamed(t, &r.Part, "(rest of the file)", "(padding between methods)").Code > r.Code/20 {
		t.Error("bytes are in the wrong place")
	}

	// --subcommands also shows a compile that the disk cache answers.
	rebuild := func(args ...string) (messages string, err error) {
		_, messages, err = w.bazel(append([]string{"build", "--subcommands", "//:hello"}, args...)...)
		if strings.Contains(messages, "Compiling native image") {
			t.Errorf("a new limit compiled again:\n%s", messages)
		}
		return messages, err
	}
	limit("1MB")
	messages, err := rebuild()
	wantContains(t, messages, "over its limit of 1.00 MB", "largest parts:", "(JDK)", "[too-large]", "set max_size = ")
	if err == nil || exists(image) {
		t.Errorf("an image that is too large is left, with the error %v", err)
	}
	if messages, err := rebuild("--output_groups=report"); err != nil {
		t.Errorf("an image that is too large has no report:\n%s", messages)
	}
	limit("100MB")
	if messages, err := rebuild(); err != nil {
		t.Fatal(messages)
	}
	wantContains(t, execute(t, w.dir, []string{"GREETER=English"}, image, "world"), "reflection: Hello, world!")
}
