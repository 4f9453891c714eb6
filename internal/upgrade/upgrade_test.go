package upgrade

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestMatch(t *testing.T) {
	before := []Jar{
		{"core-1.jar", "a:core:1"}, {"core-2.jar", "b:core:2"},
		{"io-1.jar", "n:io:1"}, {"io-1-linux.jar", "n:io:1:linux"},
		{"json-2.9.jar", "old:json:2.9"}, {"log4j-1.2.jar", ""}, {"classes", ""}, {"gone-1.jar", "g:gone:1"},
	}
	after := []Jar{
		{"core-2.jar", "a:core:2"}, {"core-3.jar", "b:core:3"},
		{"io-2-linux.jar", "n:io:2:linux"}, {"io-2.jar", "n:io:2"},
		{"json-3.0-RC1.jar", "new:json:3.0-RC1"}, {"log4j-1.3.jar", ""}, {"classes", ""}, {"new-1.jar", "g:new:1"},
	}
	got := map[string]string{}
	for name, jar := range Match(before, after) {
		got[name] = jar.Name
	}
	want := map[string]string{
		"core-1.jar": "core-2.jar", "core-2.jar": "core-3.jar", "io-1.jar": "io-2.jar", "io-1-linux.jar": "io-2-linux.jar",
		"json-2.9.jar": "json-3.0-RC1.jar", "log4j-1.2.jar": "log4j-1.3.jar", "classes": "classes",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
