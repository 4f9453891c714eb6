package classpath_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

type files = jartest.Files

const manifest = "META-INF/MANIFEST.MF"

func open(t *testing.T, paths ...string) *classpath.Path {
	t.Helper()
	cp, err := classpath.Open(t.Context(), classpath.Sources(paths...))
	if err != nil {
		t.Fatal(err)
	}
	return cp
}

func contents(t *testing.T, entry *classpath.Entry) files {
	t.Helper()
	all := files{}
	for name := range entry.Files("") {
		content, err := entry.Read(name)
		if err != nil {
			t.Fatal(err)
		}
		all[name] = string(content)
	}
	return all
}

func names(cp *classpath.Path) string {
	var all []string
	for _, entry := range cp.Entries() {
		all = append(all, entry.Name)
	}
	return strings.Join(all, " ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantFault(t *testing.T, err error, id, place string) {
	t.Helper()
	if faults := diag.List(err); len(faults) != 1 || faults[0].ID != id || !strings.HasSuffix(faults[0].Position.String(), place) {
		t.Errorf("got %v, want %s at %s", err, id, place)
	}
}

func write(t *testing.T, name, content string) string {
	t.Helper()
	return filepath.Join(jartest.Dir(t, files{name: content}), name)
}

func TestParse(t *testing.T) {
	list := "a.jar" + string(os.PathListSeparator) + "my lib/é.jar"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a.jar\r\nmy lib/é.jar\r\n")
	classPaths := []string{list, list + string(os.PathListSeparator) + "bom.pom" + string(os.PathListSeparator)}
	for _, content := range []string{
		list, "\uFEFF" + list + "\r\n", utf16, "a.jar\rmy lib/é.jar", "# jars\n\n  a.jar \n'my lib/é.jar'\n",
		"-cp\n\"" + list + "\"\n", "--class-path=" + list,
	} {
		classPaths = append(classPaths, "@"+write(t, "cp.txt", content))
	}
	for i, classPath := range classPaths {
		if got, err := classpath.Parse(classPath); err != nil || !slices.Equal(got, []string{"a.jar", "my lib/é.jar"}) {
			t.Errorf("case %d: got %q, %v", i, got, err)
		}
	}

	lib := jartest.Dir(t, files{"b.JAR": "", "a.jar": "", "notes.txt": ""})
	got, _ := classpath.Parse(filepath.Join(lib, "*"))
	equal(t, got, []string{filepath.Join(lib, "a.jar"), filepath.Join(lib, "b.JAR")})

	for classPath, id := range map[string]string{
		"@" + write(t, "cp.txt", "\n"):      "empty-class-path",
		"@" + write(t, "cp.txt", utf16[2:]): "unreadable-file",
		"@" + filepath.Join(lib, "cp.txt"):  "missing-file",
	} {
		_, err := classpath.Parse(classPath)
		wantFault(t, err, id, "cp.txt")
	}
}

func TestOrderAndNames(t *testing.T) {
	first := jartest.Jar(t, "bazel-out/k8-opt/bin/processed_z-1.jar", nil)
	cp := open(t, first, jartest.Jar(t, "lib.jar", nil), jartest.Jar(t, "lib~2.jar", nil), first, jartest.Jar(t, "Lib.jar", nil))
	equal(t, names(cp), "z-1.jar lib.jar lib~2.jar Lib~3.jar")
}

func TestOpenReportsEverySource(t *testing.T) {
	_, err := classpath.Open(t.Context(), classpath.Sources(write(t, "page.jar", "<html>"), "absent.jar"))
	faults := diag.List(err)
	if len(faults) != 2 {
		t.Fatalf("got %v", err)
	}
	wantFault(t, faults[0], "damaged-jar", "page.jar")
	wantFault(t, faults[1], "missing-file", "absent.jar")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := classpath.Open(ctx, classpath.Sources(t.TempDir())); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDirectoryWithLinks(t *testing.T) {
	dir, other := jartest.Dir(t, files{"a/b.txt": "b"}), jartest.Dir(t, files{"c.txt": "c"})
	for link, target := range map[string]string{"a/up": dir, "other": other, "d.txt": filepath.Join(other, "c.txt"), "gone": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip(err)
		}
	}
	entry := open(t, dir).Entries()[0]
	equal(t, contents(t, entry), files{"a/b.txt": "b", "other/c.txt": "c", "d.txt": "c"})
	if _, err := entry.Read("a/../d.txt"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestManifestClassPath(t *testing.T) {
	dir := jartest.Dir(t, files{
		"app.jar":     jartest.Zip(files{manifest: "class-path: lib/a%20b.jar gone.jar . li\r\n b/c.jar\r\n\r\nName: x\r\nClass-Path: last.jar\r\n"}),
		"lib/a b.jar": jartest.Zip(files{manifest: "Class-Path: ../app.jar d.jar\n"}),
		"lib/c.jar":   jartest.Zip(nil), "lib/d.jar": jartest.Zip(nil), "last.jar": jartest.Zip(nil),
	})
	app := filepath.Join(dir, "app.jar")
	equal(t, names(open(t, app, filepath.Join(dir, "last.jar"))), "app.jar a b.jar d.jar c.jar last.jar")
	equal(t, names(open(t, app, filepath.Join(dir, "last.jar"), filepath.Join(dir, "lib/c.jar"))), "app.jar a b.jar d.jar c.jar last.jar")

	cp, err := classpath.Open(t.Context(), []classpath.Source{{Path: app, IgnoreManifestClassPath: true}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, names(cp), "app.jar")
}

func TestSpringBootJar(t *testing.T) {
	own := files{"app/Main.class": "main", "application.yml": "a: b", "META-INF/native-image/x/reflect-config.json": "[]"}
	boot := jartest.Boot("app.Main", own,
		jartest.Library{Name: "z-1.jar", Files: files{"z.txt": "z"}.WithPom("g:z:1")},
		jartest.Library{Name: "a.jar", Files: files{"a.txt": "a"}})
	boot["BOOT-INF/lib/unlisted.jar"] = jartest.Zip(nil)
	boot["META-INF/services/java.nio.file.spi.FileSystemProvider"] = "org.springframework.boot.loader.nio.file.NestedFileSystemProvider"
	own[manifest] = boot[manifest]

	for _, content := range []string{jartest.Zip(boot), "#!/bin/sh\nexec java -jar \"$0\"\n" + jartest.Zip(boot), recompress(t, boot)} {
		path := write(t, "app.jar", content)
		cp := open(t, path)
		equal(t, names(cp), "app z-1.jar a.jar unlisted.jar")
		app, z, a := cp.Entries()[0], cp.Entries()[1], cp.Entries()[2]
		equal(t, contents(t, app), own)
		equal(t, contents(t, a), files{"a.txt": "a"})
		equal(t, fmt.Sprint(app.Own, z.Own, z.Coordinates, " ", app.Attribute("Start-Class")), "true false g:z:1 app.Main")
		equal(t, app.Position("application.yml").String(), path+"!/BOOT-INF/classes/application.yml")
		equal(t, a.Position("a.txt").String(), path+"!/BOOT-INF/lib/a.jar!/a.txt")
	}

	_, err := classpath.Open(t.Context(), classpath.Sources(jartest.Dir(t, boot)))
	wantFault(t, err, "unpacked-boot-jar", "")
	boot["BOOT-INF/lib/a.jar"] = "junk"
	_, err = classpath.Open(t.Context(), classpath.Sources(jartest.Jar(t, "app.jar", boot)))
	wantFault(t, err, "damaged-jar", "app.jar!/BOOT-INF/lib/a.jar")
}

func TestCoordinates(t *testing.T) {
	foreign := files{"com/acme/A.class": ""}
	for _, c := range []struct {
		path  string
		files files
		want  string
	}{
		{".m2/repository/org/repository/lib/1.0/lib-1.0-linux-x86_64.jar", nil, "org.repository:lib:1.0:linux-x86_64"},
		{".m2/repository/g/lib/1-SNAPSHOT/lib-1-20250101.120000-7.jar", files{}.WithPom("shaded:x:2"), "g:lib:1-SNAPSHOT"},
		{"caches/modules-2/files-2.1/org.x/lib/1.0/0a1b/lib-1.0.jar", nil, "org.x:lib:1.0"},
		{"bin/external/rules_jvm_external++maven+maven/org/x/lib/1.0/processed_lib-1.0.jar", nil, "org.x:lib:1.0"},
		{"unknown/org/x/lib/1.0/lib-1.0.jar", nil, ""},
		{"renamed.jar", foreign.WithPom("org.x:lib:1.0"), "org.x:lib:1.0"},
		{"processed_x-1.jar", files{"org/x/A.class": ""}.WithPom("org.x:lib:1.0"), "org.x:lib:1.0"},
		{"lib-all-1.0.jar", foreign.WithPom("org.x:lib:1.0").WithPom("org.x:lib-all:1.0"), "org.x:lib-all:1.0"},
		{"built-by-gradle-2.0.jar", foreign.WithPom("org.x:lib:1.0"), ""},
		{"fat.jar", foreign.WithPom("org.x:a:1").WithPom("org.x:b:1"), ""},
	} {
		if got := open(t, jartest.Jar(t, c.path, c.files)).Entries()[0].Coordinates.String(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.path, got, c.want)
		}
	}

	cache := jartest.Dir(t, files{
		"org/x/lib/1/lib-1.jar": jartest.Zip(nil),
		"org/x/lib/1/lib-1.pom": "<?xml version='1.0' encoding='ISO-8859-1'?><project><name>\xe9</name><parent><groupId>org.x</groupId></parent></project>",
	})
	jar := filepath.Join(cache, "org/x/lib/1/lib-1.jar")
	equal(t, open(t, jar).Entries()[0].Coordinates.String(), "org.x:lib:1")

	given := maven.Coordinates{Group: "given", Artifact: "a", Version: "2"}
	deployJar := jartest.Jar(t, "app_deploy.jar", foreign.WithPom("org.x:lib:1.0"))
	cp, err := classpath.Open(t.Context(), []classpath.Source{{Path: jar, Coordinates: given}, {Path: deployJar, Own: true}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, []maven.Coordinates{cp.Entries()[0].Coordinates, cp.Entries()[1].Coordinates}, []maven.Coordinates{given, {}})
}

func TestMultiRelease(t *testing.T) {
	versioned := files{
		"a/A.class": "8", "META-INF/versions/11/a/A.class": "11", "META-INF/versions/24/a/A.class": "24",
		"META-INF/versions/99/a/A.class": "99", "META-INF/versions/9/b/B.class": "9", "META-INF/versions/9/module-info.class": "",
	}
	read := func(cp *classpath.Path, name string) string {
		content, _ := cp.ReadClass(name)
		return string(content)
	}
	plain := open(t, jartest.Jar(t, "x.jar", versioned))
	versioned[manifest] = "Multi-Release: true\n"
	multi := open(t, jartest.Jar(t, "x.jar", versioned))
	equal(t,
		[]string{read(plain, "a.A"), read(plain, "b.B"), read(multi, "a.A"), read(multi.ForRelease(21), "a.A"), read(multi, "b.B")},
		[]string{"8", "", "24", "11", "9"})
	equal(t, multi.Entries()[0].Classes(""), []string{"a.A", "b.B"})
}

func TestFirstClassWinsAndDuplicatesAreReported(t *testing.T) {
	one := jartest.Jar(t, "one.jar", files{"a/Same.class": "s", "a/b/X.class": "1", "a/z.class": "1", "module-info.class": "1", "a/r.txt": "1"})
	two := jartest.Dir(t, files{"a/Same.class": "s", "a/b/X.class": "2", "a/z.class": "2", "module-info.class": "2", "a/r.txt": "2"})
	for _, order := range [][]string{{one, two}, {two, one}} {
		cp := open(t, order...)
		duplicates, err := cp.Duplicates(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range duplicates {
			got = append(got, d.Class.Name, d.Class.Entry.Path, d.Shadowed[0].Path)
		}
		equal(t, got, []string{"a.b.X", order[0], order[1], "a.z", order[0], order[1]})
		class, _ := cp.FindClass("a.b.X")
		holder, _ := cp.Find("a/r.txt")
		equal(t, []string{class.Entry.Path, holder.Path}, []string{order[0], order[0]})
		_, err = class.Parse()
		wantFault(t, err, "damaged-class", "!/a/b/X.class")
	}
}
