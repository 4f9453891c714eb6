package classpath_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

func TestUnder(t *testing.T) {
	cp := open(t,
		jartest.Jar(t, "deep.jar", files{"a/b/c/X.class": "", "a/b/d/X.class": ""}),
		jartest.Jar(t, "flat.jar", files{"a/bc.txt": "", "top": ""}),
		jartest.Jar(t, "versioned.jar", files{manifest: "Multi-Release: true\n", "META-INF/versions/11/a/b/Y.class": ""}),
		jartest.Jar(t, "plain.jar", files{"META-INF/versions/11/a/b/Y.class": ""}))
	for prefix, want := range map[string]string{
		"":       "deep.jar flat.jar versioned.jar plain.jar",
		"a/":     "deep.jar flat.jar versioned.jar",
		"a/b":    "deep.jar flat.jar versioned.jar",
		"a/b/":   "deep.jar versioned.jar",
		"a/b/Y":  "versioned.jar",
		"a/bc":   "flat.jar",
		"to":     "flat.jar",
		"a/b/e/": "",
	} {
		var got []string
		for _, entry := range cp.Under(prefix) {
			got = append(got, entry.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %v, want %s", prefix, got, want)
		}
	}
}

func TestReadEachEndsAtTheFirstError(t *testing.T) {
	all := files{"a": "1", "b": "2", "c": "3"}
	for _, entry := range open(t, jartest.Jar(t, "a.jar", all), jartest.Dir(t, all)).Entries() {
		var got string
		err := entry.ReadEach(slices.Values([]string{"b", "a", "absent", "c"}), func(name string, content []byte) error {
			got += name + string(content)
			return nil
		})
		if got != "b2a1" || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: read %q, and then %v", entry.Name, got, err)
		}
	}
}
