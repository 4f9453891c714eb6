package report_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/report"
)

func ExampleCompare() {
	withJar := func(name string, code report.Bytes) *report.Report {
		sizes := report.Sizes{Size: code, Code: code}
		return &report.Report{Name: "server", Sizes: sizes, Parts: []*report.Part{{Name: name, Sizes: sizes}}}
	}
	for _, jar := range report.Compare(withJar("json-2.1.jar", 900_000), withJar("json-3.0.jar", 2_400_000)).Jars {
		fmt.Println(jar.NameA, "to", jar.NameB, "adds", jar.Growth.Size)
	}
	// Output: json-2.1.jar to json-3.0.jar adds 1.50 MB
}

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]report.Bytes{
		"4096": 4096, "90MB": 90e6, "90 mb": 90e6, "1.5GiB": 3 << 29, "90m": 90 << 20, "8.2MB": 8_200_000, "1kB": 1000,
		"": 0, "0": 0, "-1MB": 0, "MB": 0, "1,5MB": 0, "1e3": 0, "9TB": 0, "1001GB": 0, "90Mbit": 0,
	} {
		if got, err := report.ParseBytes(text); got != want || (err == nil) != (want != 0) {
			t.Errorf("%q: got %d, %v; want %d", text, got, err, want)
		}
	}
}

var badReports = map[string]string{
	`{"reportFormat":1,"size":`:                                 "1:25: not a report",
	`{"resource_usage":{}}`:                                     "it has no reportFormat",
	`{"reportFormat":2,"size":"a"}`:                             "not a report",
	`{"reportFormat":2}`:                                        "from a later release",
	`{"reportFormat":1,"name":"a","size":2,"code":1}`:           "sizes of \"a\" do not add up",
	`{"reportFormat":1,"name":"a","size":0,"code":1,"heap":-1}`: "do not add up",
	`{"reportFormat":1,"name":"a","size":1,"code":1,"parts":[{"size":1,"heap":1}]}`:  "parts of \"a\" do not add up",
	`{"reportFormat":1,"parts":[null]}`:                                              "a part is null",
	`{"reportFormat":1,"parts":[{"parts":[{"parts":[{"name":"C","parts":[{}]}]}]}]}`: "the class \"C\" has parts",
}

func TestBadReportsAreRefused(t *testing.T) {
	for content, want := range badReports {
		if _, err := report.Load(write(t, content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", content, err, want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"reportFormat":1,"size":2,"code":2,"parts":[{"name":"a-1.jar","size":2,"code":2,"parts":[{"name":"p","size":2,"code":2}]}]}`)
	for content := range badReports {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		r, err := report.Load(write(t, content))
		if err != nil {
			return
		}
		if (r.CheckSize(1) != nil) != (r.Size > 1) || r.WriteHTML(io.Discard) != nil || report.Compare(r, r).Growth.Size != 0 {
			t.Errorf("%+v", r)
		}
	})
}

// What the page does in a browser is tested in e2e.
func TestNamesStayInsideTheirElement(t *testing.T) {
	var page strings.Builder
	r := report.Report{Name: "</script><!--{{script}}"}
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); strings.Count(text, "</script>") != 2 || strings.Contains(text, "<!--") || strings.Count(text, "use strict") != 1 {
		t.Error(text)
	}
}
