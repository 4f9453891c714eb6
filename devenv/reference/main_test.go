package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// Run this with -count=1: Go's test cache does not watch files outside the module.
func TestReferenceIsCurrent(t *testing.T) {
	want, err := render("../..")
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join("../..", pageFile))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Errorf("%s is stale; run make generate (-want +got):\n%s", pageFile, diff)
	}
}

func TestComputedAttributesAreListedAndMustHaveADoc(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"rules/defs.bzl": {Data: []byte(`load("//rules/private:a.bzl", _a = "a")` + "\na = _a\n")},
		"rules/private/a.bzl": {Data: []byte(`
load("@other//:info.bzl", "Info")
a = rule(doc = "A.", provides = [Info], attrs = {
    kind + "_mode": attr.string(doc = "x|y for %s." % kind, values = ["", "x", "y"], default = "x")
    for kind in ["jni"]
} | {"bare": attr.label_list(mandatory = True), "_tool": attr.label()})
`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	page, err := render(root)
	if err == nil || err.Error() != "bare of a has no doc" {
		t.Errorf("got the error %v", err)
	}
	want := "| `bare` | labels; required |  |\n| `jni_mode` | one of `x`, `y`; default `\"x\"` | x\\|y for jni. |\n"
	if !strings.HasSuffix(page, want) {
		t.Errorf("got:\n%swant it to end in:\n%s", page, want)
	}
}
