package classpath_test

import (
	"archive/zip"
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

func buildZip(t *testing.T, fill func(*zip.Writer) error) string {
	t.Helper()
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	if err := fill(w); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func addText(w *zip.Writer, content string) error {
	file, err := w.Create("a.txt")
	if err == nil {
		_, err = io.WriteString(file, content)
	}
	return err
}

// recompress also compresses nested jars, as an ordinary zip tool does.
func recompress(t *testing.T, all files) string {
	t.Helper()
	return buildZip(t, func(w *zip.Writer) error { return w.AddFS(os.DirFS(jartest.Dir(t, all))) })
}

func TestZipVariants(t *testing.T) {
	plain := jartest.Zip(files{"a.txt": "text"})
	for name, content := range map[string]string{
		"padded": plain + strings.Repeat("\x00", 500),
		"comment": buildZip(t, func(w *zip.Writer) error {
			_ = w.SetComment(strings.Repeat("long comment ", 999))
			return addText(w, "text")
		}),
		"name twice": buildZip(t, func(w *zip.Writer) error {
			_ = addText(w, "replaced")
			return addText(w, "text")
		}),
		"zip64 after a script": "#!/bin/sh\n" + buildZip(t, func(w *zip.Writer) error {
			for i := range 1 << 16 {
				_, _ = w.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i) + "/"})
			}
			return addText(w, "text")
		}),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, contents(t, open(t, write(t, "x.jar", content)).Entries()[0]), files{"a.txt": "text"})
		})
	}
}

func TestEveryTruncationFails(t *testing.T) {
	content := jartest.Zip(files{"a.txt": "a", "lib/nested.jar": jartest.Zip(files{"b.txt": "b"}), "z.txt": "z"})
	path := write(t, "cut.jar", content)
	for size := len(content) - 1; size >= 0; size-- {
		if err := os.Truncate(path, int64(size)); err != nil {
			t.Fatal(err)
		}
		_, err := classpath.OpenEntry(path)
		wantFault(t, err, "damaged-jar", "cut.jar")
	}
}

func TestUnreadableFiles(t *testing.T) {
	for _, c := range []struct {
		header zip.FileHeader
		id     string
	}{
		{zip.FileHeader{UncompressedSize64: 4, CRC32: 1}, "damaged-jar"},
		{zip.FileHeader{UncompressedSize64: 9, Method: zip.Deflate}, "damaged-jar"},
		{zip.FileHeader{UncompressedSize64: classpath.MaxFileSize + 1, Method: zip.Deflate}, "file-too-large"},
		{zip.FileHeader{UncompressedSize64: 1 << 40, Method: zip.Deflate}, "file-too-large"},
		{zip.FileHeader{UncompressedSize64: 4, Method: 12}, "unreadable-file"},
		{zip.FileHeader{UncompressedSize64: 4, Flags: 1}, "unreadable-file"},
	} {
		c.header.Name, c.header.CompressedSize64 = "a/b.json", 4
		content := buildZip(t, func(w *zip.Writer) error {
			file, err := w.CreateRaw(&c.header)
			if err == nil {
				_, err = io.WriteString(file, "\xff\xff\xff\xff")
			}
			return err
		})
		_, err := open(t, write(t, "x.jar", content)).Entries()[0].Read("a/b.json")
		wantFault(t, err, c.id, "x.jar!/a/b.json")
	}
}

func TestWriteJar(t *testing.T) {
	all := map[string][]byte{"b/c/é.txt": []byte("é"), "A.txt": nil, manifest: []byte("A: b\n"), "META-INF/LICENSE": []byte("l")}
	var first, second bytes.Buffer
	for _, w := range []*bytes.Buffer{&first, &second} {
		if err := classpath.WriteJar(w, all); err != nil {
			t.Fatal(err)
		}
	}
	equal(t, first.Bytes(), second.Bytes())
	jar, err := zip.NewReader(bytes.NewReader(first.Bytes()), int64(first.Len()))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, file := range jar.File {
		got = append(got, file.Name)
		equal(t, file.Modified.Format("2006-01-02 15:04"), "2010-01-01 00:00")
	}
	equal(t, got, []string{"META-INF/", manifest, "A.txt", "META-INF/LICENSE", "b/", "b/c/", "b/c/é.txt"})
	if err := classpath.WriteJar(io.Discard, map[string][]byte{"../x": nil}); err == nil {
		t.Error("a name outside the jar was accepted")
	}
}

func TestStage(t *testing.T) {
	all := files{"a/b.txt": "b", "empty": "", "hidden.json": "[]"}
	cp := open(t, jartest.Jar(t, "x.jar", all), jartest.Dir(t, all),
		jartest.Jar(t, "app.jar", jartest.Boot("Main", all, jartest.Library{Name: "nested.jar", Files: all})))
	for i, entry := range cp.Entries() {
		for _, omit := range [][]string{nil, {"hidden.json"}} {
			dest := filepath.Join(t.TempDir(), entry.Name)
			if err := entry.Stage(t.Context(), dest, omit...); err != nil {
				t.Fatal(err)
			}
			want, staged := contents(t, entry), open(t, dest).Entries()[0]
			for _, name := range omit {
				delete(want, name)
			}
			equal(t, contents(t, staged), want)
			equal(t, staged.IsDirectory(), slices.Contains([]int{1, 2}, i))
		}
	}
}

func TestFailedExtractLeavesNothing(t *testing.T) {
	escaping := jartest.Jar(t, "x.jar", files{"a.txt": "a", "z/../../out.txt": "x"})
	damaged := write(t, "x.jar", strings.Replace(jartest.Zip(files{"a.txt": "a", "z.jar": "stored"}), "stored", "broken", 1))
	for path, file := range map[string]string{escaping: "z/../../out.txt", damaged: "z.jar"} {
		dir := t.TempDir()
		wantFault(t, open(t, path).Entries()[0].Extract(t.Context(), filepath.Join(dir, "x")), "damaged-jar", "x.jar!/"+file)
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestChangedBytesNeverGiveWrongContent(t *testing.T) {
	const text = "the only content that any file in this jar has"
	content := jartest.Zip(files{"a.txt": text, "b.jar": text})
	random, path := rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "x.jar")
	for range 1000 {
		changed := []byte(content)
		changed[random.IntN(len(changed))] = byte(random.Uint32())
		readAll(t, path, changed, func(got []byte) { equal(t, string(got), text) })
	}
}

func FuzzOpen(f *testing.F) {
	f.Add([]byte(jartest.Zip(jartest.Boot("Main", files{"a.txt": "a"}.WithPom("g:a:1"), jartest.Library{Name: "x.jar"}))))
	f.Add([]byte(jartest.Zip(files{manifest: "Multi-Release: true\n", "META-INF/versions/9/A.class": "a"})))
	path := filepath.Join(f.TempDir(), "x.jar")
	f.Fuzz(func(t *testing.T, content []byte) { readAll(t, path, content, func([]byte) {}) })
}

// readAll passes check each file that can be read. Every failure must name the jar.
func readAll(t *testing.T, path string, content []byte, check func([]byte)) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
	cp, err := classpath.Open(t.Context(), []classpath.Source{{Path: path, IgnoreManifestClassPath: true}})
	faults := diag.List(err)
	if err == nil {
		for _, entry := range cp.Entries() {
			for name := range entry.Files("") {
				got, err := entry.Read(name)
				if faults = append(faults, diag.List(err)...); err == nil {
					check(got)
				}
			}
		}
	}
	for _, fault := range faults {
		if !strings.HasPrefix(fault.Position.Source, path) {
			t.Errorf("the jar is not named in %v", fault)
		}
	}
}
