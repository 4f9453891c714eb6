package classpath_test

import (
	"archive/zip"
	"errors"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/maven"
)

// zipAt stores names and contents, which alternate, in order and with the given year.
func zipAt(year int, namesAndContents ...string) string {
	var content strings.Builder
	jar := zip.NewWriter(&content)
	for i := 0; i < len(namesAndContents); i += 2 {
		w, _ := jar.CreateHeader(&zip.FileHeader{Name: namesAndContents[i], Modified: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)})
		_, _ = w.Write([]byte(namesAndContents[i+1]))
	}
	_ = jar.Close()
	return content.String()
}

func digest(t *testing.T, sources ...classpath.Source) string {
	t.Helper()
	cp, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	sum, err := cp.Digest(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return string(sum)
}

func onDisk(t *testing.T, name, content string) classpath.Source {
	return classpath.Source{Path: filepath.Join(jartest.Dir(t, files{name: content}), strings.Split(name, "/")[0])}
}

func TestDigestIgnoresTimesAndPlaces(t *testing.T) {
	boot := func(year int) classpath.Source {
		return onDisk(t, "app.jar", zipAt(year, "BOOT-INF/classes/a", "1", "BOOT-INF/lib/lib.jar", zipAt(year, "b", "2")))
	}
	if digest(t, boot(2020), onDisk(t, "dir/c", "3")) != digest(t, boot(2021), onDisk(t, "dir/c", "3")) {
		t.Error("the digests differ")
	}
}

func TestDigestSeesEveryChange(t *testing.T) {
	jar := func(namesAndContents ...string) classpath.Source {
		return onDisk(t, "a.jar", zipAt(2020, namesAndContents...))
	}
	plain, dir := jar("d/a", "1", "d/b", "2"), onDisk(t, "dir/a", "1")
	large := make([]byte, 300<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(large)
	seen := map[string]string{}
	for name, sources := range map[string][]classpath.Source{
		"plain":             {plain},
		"content":           {jar("d/a", "1", "d/b", "3")},
		"file name":         {jar("d/a", "1", "d/c", "2")},
		"order of files":    {jar("d/b", "2", "d/a", "1")},
		"listed directory":  {jar("d/", "", "d/a", "1", "d/b", "2")},
		"jar name":          {onDisk(t, "b.jar", zipAt(2020, "d/a", "1", "d/b", "2"))},
		"own":               {{Path: plain.Path, Own: true}},
		"coordinates":       {{Path: plain.Path, Coordinates: maven.Coordinates{Group: "g", Artifact: "a", Version: "1"}}},
		"with a directory":  {plain, dir},
		"order of entries":  {dir, plain},
		"directory content": {plain, onDisk(t, "dir/a", "2")},
		"directory file":    {plain, onDisk(t, "dir/b", "1")},
		// These two have one length and one CRC-32.
		"checksum twin":       {jar("a", "\x00\x00\x00\x00\x00")},
		"other checksum twin": {jar("a", "\x41\x06\x71\xdb\x01")},
		"large":               {jar("a", string(large))},
		"large twin":          {jar("a", string(large[:len(large)-5])+xor(large[len(large)-5:], "\x41\x06\x71\xdb\x01"))},
		"boot":                {jar("BOOT-INF/classes/a", "1", "BOOT-INF/lib/l.jar", zipAt(2020, "b", "2"))},
		"boot class":          {jar("BOOT-INF/classes/a", "2", "BOOT-INF/lib/l.jar", zipAt(2020, "b", "2"))},
		"boot library":        {jar("BOOT-INF/classes/a", "1", "BOOT-INF/lib/l.jar", zipAt(2020, "b", "3"))},
	} {
		sum := digest(t, sources...)
		if other, taken := seen[sum]; taken {
			t.Errorf("%q and %q have one digest", name, other)
		}
		seen[sum] = name
	}
}

func xor(a []byte, b string) string {
	mixed := []byte(b)
	for i := range mixed {
		mixed[i] ^= a[i]
	}
	return string(mixed)
}

func TestFileSystemsReadAsTheDiskDoes(t *testing.T) {
	all := files{
		"app.jar":      jartest.Zip(jartest.Boot("a.Main", files{"own.txt": "1"}, jartest.Library{Name: "lib-1.jar", Files: files{"x": "2"}.WithPom("g:lib:1")})),
		"classes/a/b":  "3",
		"classes/a.md": "4",
	}
	fsys := fstest.MapFS{"classes/link": {Mode: fs.ModeSymlink, Data: []byte("a.md")}}
	for name, content := range all {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	all["classes/link"] = "4"
	dir := jartest.Dir(t, all)
	disk := open(t, filepath.Join(dir, "app.jar"), filepath.Join(dir, "classes"))
	sources := []classpath.Source{{FS: fsys, Path: "app.jar"}, {FS: fsys, Path: "classes"}}
	cp, err := classpath.Open(t.Context(), sources)
	if err != nil || names(cp) != names(disk) {
		t.Fatal(cp, err)
	}
	for i, entry := range cp.Entries() {
		if diff := cmp.Diff(contents(t, disk.Entries()[i]), contents(t, entry)); diff != "" || entry.Coordinates != disk.Entries()[i].Coordinates {
			t.Error(entry.Coordinates, diff)
		}
	}
	if digest(t, sources...) != digest(t, classpath.Sources(filepath.Join(dir, "app.jar"), filepath.Join(dir, "classes"))...) {
		t.Error("the digests differ")
	}

	two, err := classpath.Open(t.Context(), []classpath.Source{{FS: fstest.MapFS{"a": {}}, Path: "."}, {FS: fstest.MapFS{"b": {}}, Path: "."}})
	if err != nil || len(two.Entries()) != 2 {
		t.Errorf("two file systems with one path: %v, %v", two, err)
	}
	if _, err := classpath.Open(t.Context(), []classpath.Source{{FS: fsys, Path: "none.jar"}}); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
}
