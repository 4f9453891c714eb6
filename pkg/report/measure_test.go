package report_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/report"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

type sizes = map[string]report.Bytes

// imageWith writes a file of 10,000 bytes with these byte arrays, laid out as in an image heap.
func imageWith(t *testing.T, arrays ...string) string {
	var heap []byte
	for _, content := range arrays {
		heap = append(binary.LittleEndian.AppendUint32(append(heap, "a header...."...), uint32(len(content))), content...)
		heap = append(heap, make([]byte, -len(heap)&7)...)
	}
	return write(t, string(append(heap, make([]byte, 10_000-len(heap))...)))
}

func write(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// measure returns the report as it is after Save and Load, which refuses parts that do not add up.
func measure(t *testing.T, image string, figures report.Figures) *report.Report {
	t.Helper()
	app := jartest.Files{"app.yaml": "port: 1", "unused.txt": "port: 1", "named.txt": "absent", "NOTICE": "same", "é/字.txt": "x"}
	lib := jartest.Files{"app.yaml": "other", "NOTICE": "same"}
	path, err := classpath.Open(t.Context(), classpath.Sources(
		jartest.Jar(t, "app.jar", app.With(jartest.Class{Name: "shop.Order"}, jartest.Class{Name: "Main"})),
		jartest.Jar(t, "lib.jar", lib.With(jartest.Class{Name: "shop.Order"}, jartest.Class{Name: "javax.inject.Named"}))))
	if err != nil {
		t.Fatal(err)
	}
	m := &aotv1.Manifest{ClassPath: []*aotv1.ClassPathEntry{{Name: "app.jar", Own: true}, {Name: "lib.jar", Coordinates: "g:lib:1"}}}
	r, err := report.Measure(t.Context(), image, figures, path, m)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := r.Save(filepath.Join(dir, report.FileName)); err != nil {
		t.Fatal(err)
	}
	if r, err = report.Load(dir); err != nil {
		t.Fatal(err)
	}
	if info, _ := os.Stat(image); int64(r.Size) != info.Size() {
		t.Fatalf("the parts have %d bytes, and the file %d", r.Size, info.Size())
	}
	return r
}

func leaves(p *report.Part, prefix string) (text string) {
	if len(p.Parts) == 0 {
		return fmt.Sprintf("%s: %d %d %d %d\n", prefix[1:], p.Code, p.Heap, p.Resources, p.Other)
	}
	for _, part := range p.Parts {
		text += leaves(part, prefix+" "+part.Name)
	}
	return text
}

func TestEveryByteGetsItsPlace(t *testing.T) {
	image := imageWith(t, "app.yaml", "port: 1", "named.txt", "NOTICE", "same", "same", "\xe9\x00/\x00\x57\x5b.\x00t\x00x\x00t\x00", "x")
	r := measure(t, image, report.Figures{
		CodeArea: 5000, Heap: 4000, Resources: 100,
		Code: sizes{
			"shop.Order": 1000, "shop.Order$$Lambda/0x1f": 200, "Main": 30, "javax.inject.Named": 400, "java.util.List": 2000,
			"jdk.proxy4.$Proxy/s1a": 50, "com.oracle.svm.core.VM": 900, "made.Up": 20,
		},
		Objects:    sizes{"shop.Order": 16, "shop.Order[]": 32, "java.lang.String[]": 300, "int[]": 200, "byte[]": 3000},
		ByteArrays: sizes{"code metadata": 2000},
	})
	want := `(shared image heap) (code metadata): 0 2000 0 0
(shared image heap) (other byte arrays): 0 900 0 0
(shared image heap) (padding in the heap): 0 452 0 0
(shared image heap) java.lang String[]: 0 300 0 0
(shared image heap) (other primitive arrays) int[]: 0 200 0 0
(shared image heap) (resources of the JDK or of unknown origin): 0 0 84 0
(JDK) java.util List: 2000 0 0 0
(JDK) (proxy classes) $Proxy: 50 0 0 0
(rest of the file) (neither compiled Java nor heap): 0 0 0 1000
(rest of the file) (padding between methods): 400 0 0 0
app.jar shop Order: 1200 48 0 0
app.jar (default package) Main: 30 0 0 0
app.jar / app.yaml: 0 0 7 0
app.jar / NOTICE: 0 0 4 0
app.jar é/ 字.txt: 0 0 1 0
(GraalVM runtime) com.oracle.svm.core VM: 900 0 0 0
lib.jar javax.inject Named: 400 0 0 0
lib.jar / NOTICE: 0 0 4 0
(classes in no jar) made Up: 20 0 0 0
`
	if diff := cmp.Diff(want, leaves(&r.Part, "")); diff != "" {
		t.Error(diff)
	}
	if app, lib := r.Parts[3], r.Parts[5]; app.Kind != report.Own || lib.Kind != report.Library || lib.Coordinates != "g:lib:1" || len(r.Notes) > 0 {
		t.Errorf("%+v, %+v, %v", app, lib, r.Notes)
	}
}

func TestAnELFFileIsDividedBySection(t *testing.T) {
	self, _ := os.Executable()
	if magic, _ := os.ReadFile(self); !strings.HasPrefix(string(magic), "\x7fELF") {
		t.Skip("the test's executable is not ELF")
	}
	r := measure(t, self, report.Figures{CodeArea: 1000})
	for _, want := range []string{"(compiled Java): 1000 0 0 0", "(C code): ", "(other sections) .rodata: ", "(headers and padding): "} {
		if got := leaves(&r.Part, ""); !strings.Contains(got, want) || len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "no sizes by class") {
			t.Errorf("want %q and a note, got %q and\n%s", want, r.Notes, got)
		}
	}
}

func TestThePartsAddUpWhateverTheBuilderSays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	size := func(most int) report.Bytes { return report.Bytes(random.IntN(most) - most/20) }
	image := imageWith(t, "app.yaml", "port: 1")
	divided := 0
	const rounds = 60
	for range rounds {
		r := measure(t, image, report.Figures{
			CodeArea: size(7000), Heap: size(7000), Resources: size(300),
			Code:       sizes{"shop.Order": size(1000), "": size(100), "java.A": size(1000)},
			Objects:    sizes{"byte[]": size(1000), "[]": size(100), "shop.Order": size(1000)},
			ByteArrays: sizes{"a": size(1000), "b": size(1000)},
		})
		if len(r.Notes) == 0 {
			divided++
		}
	}
	if divided == 0 || divided == rounds {
		t.Errorf("%d of %d files were divided, so one way is untested", divided, rounds)
	}
}
