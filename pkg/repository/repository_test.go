package repository_test

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/repository"
)

type files = jartest.Files

var current = files{
	"net/common/index.json": `[
		{"latest": true, "metadata-version": "5.0.0.Alpha2", "tested-versions": ["5.0.0.Alpha2"], "default-for": "4\\.9.*"},
		{"metadata-version": "4.3.0.RC1", "tested-versions": ["4.3.0.RC1"]},
		{"metadata-version": "4.1.115.Final", "tested-versions": ["4.1.115.Final", "4.2.0.Final"], "override": true},
		{"metadata-version": "4.1.80.Final", "tested-versions": ["4.1.80.Final"], "override": true,
		 "default-for": "4\\.1\\.(0|[1-9][0-9]?|1[01][0-4])\\.Final", "allowed-packages": ["io.net"]}]`,
	"net/common/5.0.0.Alpha2/reachability-metadata.json":  "{}",
	"net/common/4.1.115.Final/reachability-metadata.json": "{}",
	"net/common/4.1.80.Final/reachability-metadata.json":  "{}",
	"net/buffer/index.json":                               `[{"metadata-version": "4.1", "tested-versions": ["4.1"], "override": true}]`,
	"net/starter/index.json":                              `[{"not-for-native-image": true, "reason": "It has no classes."}]`,
	"line/console/index.json":                             `[{"metadata-version": "3.1", "tested-versions": ["3.1"], "requires": ["line:all"]}]`,
	"line/all/index.json":                                 `[{"metadata-version": "3.0", "tested-versions": ["3.1"], "override": true, "requires": ["line:console"]}]`,
	"line/all/3.0/reachability-metadata.json":             "{}",
}

// choose returns a line for each selection for jars with the given coordinates.
func choose(t *testing.T, location string, options repository.Options, coordinates ...string) ([]string, error) {
	t.Helper()
	var jars []string
	for _, c := range coordinates {
		jars = append(jars, jartest.Jar(t, "processed_x-1.jar", files{}.WithPom(c)))
	}
	return chooseFor(t, location, options, jars...)
}

func chooseFor(t *testing.T, location string, options repository.Options, jars ...string) ([]string, error) {
	t.Helper()
	cp, err := classpath.Open(t.Context(), classpath.Sources(jars...))
	if err != nil {
		t.Fatal(err)
	}
	repo, err := repository.Open(location, "")
	if err != nil {
		t.Fatal(err)
	}
	selections, err := repo.Select(t.Context(), cp, options)
	var lines []string
	for _, s := range selections {
		words := []string{string(s.Match), s.Directory}
		for _, file := range s.Files {
			if _, err := repo.Contents().Read(file); err != nil {
				t.Error(err)
			}
			words = append(words, filepath.Base(file))
		}
		if s.Override {
			words = append(words, "override")
		}
		if s.Reason == "" {
			t.Errorf("%s has no reason", s.Coordinates)
		}
		lines = append(lines, strings.Join(strings.Fields(strings.Join(append(words, s.RequiredBy.String()), " ")), " "))
	}
	return lines, err
}

func expect(t *testing.T, want ...string) func([]string, error) {
	return func(got []string, err error) {
		t.Helper()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func wantFault(t *testing.T, err error, id string, texts ...string) {
	t.Helper()
	faults := diag.List(err)
	if len(faults) != 1 || faults[0].ID != id {
		t.Fatalf("got %v, want %s", err, id)
	}
	for _, text := range texts {
		if !strings.Contains(faults[0].Text(diag.Command)+faults[0].Text(diag.Bazel), text) {
			t.Errorf("%q is not in %v", text, err)
		}
	}
}

func TestSelect(t *testing.T) {
	checkout := files{"tests/src/index.json": "{}"}
	for name, content := range current {
		checkout["metadata/"+name] = content
	}
	for _, location := range []string{jartest.Jar(t, "repository.zip", current), jartest.Dir(t, current), jartest.Dir(t, checkout)} {
		for coordinates, want := range map[string]string{
			"net:common:4.2.0.Final":   "tested net/common/4.1.115.Final reachability-metadata.json override",
			"net:common:5.0.0.Alpha2":  "tested net/common/5.0.0.Alpha2 reachability-metadata.json",
			"net:common:4.1.100.Final": "default-for net/common/4.1.80.Final reachability-metadata.json override",
			"net:common:4.1.105.Final": "nearest-older net/common/4.1.80.Final reachability-metadata.json override",
			"net:common:4.1.132.Final": "nearest-older net/common/4.1.115.Final reachability-metadata.json override",
			"net:common:4.9.0":         "nearest-older net/common/4.1.115.Final reachability-metadata.json override",
			"net:common:4.0.56.Final":  "nearest-newer net/common/4.1.80.Final reachability-metadata.json",
			"net:common:3.10.6.Final":  "no-suitable-version",
			"net:common:5.0.0.Final":   "no-suitable-version",
			"net:buffer:4.2":           "nearest-older net/buffer/4.1 override",
			"net:starter:1":            "not-needed",
			"net:other:1":              "not-listed",
		} {
			expect(t, want)(choose(t, location, repository.Options{}, coordinates))
		}
	}
}

func TestRequires(t *testing.T) {
	location := jartest.Dir(t, current)
	const console = "tested line/console/3.1"
	expect(t, console, "tested line/all/3.0 reachability-metadata.json line:console:3.1")(
		choose(t, location, repository.Options{}, "line:console:3.1"))
	expect(t, console, "no-suitable-version")(choose(t, location, repository.Options{}, "line:console:3.1", "line:all:2.0"))
	expect(t, console, "excluded line:console:3.1")(choose(t, location, repository.Options{Excludes: []string{"line:all"}}, "line:console:3.1"))
	expect(t, "excluded")(choose(t, location, repository.Options{Excludes: []string{"line:console"}}, "line:console:3.1"))
}

func TestLayoutWithRootIndex(t *testing.T) {
	location := jartest.Jar(t, "repository.zip", files{
		"index.json": `[{"module": "line:console", "requires": ["line:all"]}, {"module": "line:all", "directory": "else/where"}]`,
		"else/where/index.json": `[{"module": "line:other", "metadata-version": "0", "tested-versions": ["3.1"]},
			{"module": "line:all", "metadata-version": "3.0", "tested-versions": ["3.1"]}]`,
		"else/where/3.0/index.json":          `["reflect-config.json"]`,
		"else/where/3.0/reflect-config.json": "[]",
		"else/where/3.0/jni-config.json":     "[]",
	})
	expect(t, "not-needed", "tested else/where/3.0 jni-config.json reflect-config.json line:console:3.1")(
		choose(t, location, repository.Options{}, "line:console:3.1"))
}

func TestJarWithoutCoordinates(t *testing.T) {
	expect(t, "nearest-older net/common/4.1.115.Final reachability-metadata.json override", "unidentified", "unidentified")(
		chooseFor(t, jartest.Dir(t, current), repository.Options{},
			jartest.Jar(t, "common-4.1.132.Final.jar", files{"io/net/A.class": ""}),
			jartest.Jar(t, "common-4.2.0.Final.jar", files{"com/acme/A.class": ""}),
			jartest.Jar(t, "common.jar", files{"io/net/A.class": ""}),
			jartest.Dir(t, files{"io/net/A.class": ""})))
}

func TestStrictMode(t *testing.T) {
	location, strict := jartest.Dir(t, current), repository.Options{Strict: true}
	for version, advice := range map[string]string{"4.1.132.Final": "4.1.115.Final", "4.1.100.Final": "4.1.80.Final", "4.0": "4.1.80.Final", "6": "VERSION"} {
		_, err := choose(t, location, strict, "net:common:"+version)
		wantFault(t, err, "untested-metadata", "processed_x-1.jar", "--repository-pin net:common="+advice, "strict_metadata")
	}
	expect(t, "tested net/buffer/4.1 override", "not-needed", "not-listed")(choose(t, location, strict, "net:buffer:4.1", "net:starter:1", "g:a:1"))

	strict.Pins, strict.Excludes = map[string]string{"net:common": "5.0.0.Alpha2"}, []string{"net:buffer"}
	expect(t, "pinned net/common/5.0.0.Alpha2 reachability-metadata.json", "excluded")(
		choose(t, location, strict, "net:common:4.1.132.Final", "net:buffer:4.2"))
}

func TestOptionsThatMatchNothing(t *testing.T) {
	location := jartest.Dir(t, current)
	fail := func(options repository.Options) error {
		_, err := choose(t, location, options, "net:common:4.2.0.Final", "g:a:1")
		return err
	}
	for id, cause := range map[string]string{"net:buffer": "not on the class path", "g:a": "does not list", "net:common:4": "GROUP:ARTIFACT"} {
		wantFault(t, fail(repository.Options{Pins: map[string]string{id: "4.1"}}), "bad-repository-pin", cause, "metadata_pins")
		wantFault(t, fail(repository.Options{Excludes: []string{id}}), "bad-repository-exclude", cause, "metadata_excludes")
	}
	pins := map[string]string{"net:common": "4.2.0.Final"}
	wantFault(t, fail(repository.Options{Pins: pins}), "bad-repository-pin", "4.1.80.Final, 4.1.115.Final, 4.3.0.RC1")
	wantFault(t, fail(repository.Options{Pins: pins, Excludes: []string{"net:common"}}), "bad-repository-pin", "also excluded")
}

func TestUnusableRepository(t *testing.T) {
	whole := jartest.Zip(current)
	sum := fmt.Sprintf("%X", sha256.Sum256([]byte(whole)))
	dir := jartest.Dir(t, files{"whole.zip": whole, "cut.zip": whole[:len(whole)/2], "other.zip": jartest.Zip(files{"a.txt": ""})})
	if _, err := repository.Open(filepath.Join(dir, "whole.zip"), sum); err != nil {
		t.Error(err)
	}
	for _, c := range []struct{ name, sum, id string }{
		{"absent.zip", "", "missing-file"},
		{"cut.zip", "", "damaged-jar"},
		{"other.zip", "", "not-a-repository"},
		{"other.zip", sum, "repository-checksum"},
		{"", sum, "repository-checksum"},
	} {
		_, err := repository.Open(filepath.Join(dir, c.name), c.sum)
		wantFault(t, err, c.id, filepath.Join(dir, c.name))
	}
	_, err := choose(t, jartest.Jar(t, "r.zip", files{"g/a/index.json": "[\n  {\"é\": 1,}\n]"}), repository.Options{}, "g:a:1")
	wantFault(t, err, "bad-repository-index", "r.zip!/g/a/index.json:2:11")
}
