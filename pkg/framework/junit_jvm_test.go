//go:build jvm && linux

package framework_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/framework/junit"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

func testApp(t *testing.T, name string, without ...string) app {
	a := newApp(t, name, junit.MainClass, slices.Concat(notSpring, without)...)
	a.Tests = []string{name}
	return a
}

type testRun struct {
	output string
	// cases holds "CLASS#NAME OUTCOME" from the XML report.
	cases []string
	// dir holds the files of Bazel's protocol.
	dir string
}

func (a app) runTests(t *testing.T, jar, filter string, env ...string) testRun {
	t.Helper()
	run := testRun{dir: t.TempDir()}
	a.env = append(env, "TESTBRIDGE_TEST_ONLY="+filter, "XML_OUTPUT_FILE="+filepath.Join(run.dir, "xml"),
		"TEST_PREMATURE_EXIT_FILE="+filepath.Join(run.dir, "premature"), "TEST_SHARD_STATUS_FILE="+filepath.Join(run.dir, "sharded"))
	run.output = a.run(t, jar)
	content, err := os.ReadFile(filepath.Join(run.dir, "xml"))
	if errors.Is(err, os.ErrNotExist) {
		return run
	}
	var report struct {
		Cases []struct {
			Class   string                     `xml:"classname,attr"`
			Name    string                     `xml:"name,attr"`
			Outcome struct{ XMLName xml.Name } `xml:",any"`
		} `xml:"testsuite>testcase"`
	}
	if err := errors.Join(err, xml.Unmarshal(content, &report)); err != nil {
		t.Fatalf("%v\n%s", err, content)
	}
	for _, c := range report.Cases {
		run.cases = append(run.cases, strings.TrimSpace(c.Class+"#"+c.Name+" "+c.Outcome.XMLName.Local))
	}
	return run
}

func (r testRun) left(file string) bool {
	_, err := os.Stat(filepath.Join(r.dir, file))
	return err == nil
}

func TestLauncherSpeaksBazelsProtocol(t *testing.T) {
	t.Parallel()
	a := testApp(t, "junit", "spring", "log")
	jar := a.process(t, junit.Platform{})

	all := a.runTests(t, jar, "Kinds")
	assertContains(t, all.output, "17 passed, 0 failed, 2 skipped", "exit: <nil>")
	assertContains(t, strings.Join(all.cases, "\n"), "cases.Kinds#inherited()\n", "cases.Kinds$Inner#nested()",
		"cases.Kinds#factory()[1] <a>", "cases.Kinds#disabled() skipped", "cases.Kinds#assumed() skipped", "cases.Kinds#sourced(int)[4]")
	if all.left("premature") || !all.left("sharded") {
		t.Error("wrong files for a finished run")
	}

	var sharded []string
	for index := range 2 {
		run := a.runTests(t, jar, "Kinds", "TEST_TOTAL_SHARDS=2", fmt.Sprint("TEST_SHARD_INDEX=", index))
		if sharded = append(sharded, run.cases...); len(run.cases) == 0 {
			t.Error("no test in shard", index)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(all.cases)), slices.Sorted(slices.Values(sharded))); diff != "" {
		t.Error("the shards together differ from the whole:", diff)
	}
	assertContains(t, a.runTests(t, jar, "#plain$", "TEST_TOTAL_SHARDS=2", "TEST_SHARD_INDEX=1").output, "0 passed, 0 failed", "exit: <nil>")

	for filter, want := range map[string][]string{
		"Broken#fails$": {"cases.Broken#fails() failure", "thé"},
		"Setup":         {"cases.Broken$Setup#cases.Broken$Setup error", "no database"},
		"#quits":        {"#run error", "ended before its tests did"},
		"absent":        {"#run error", "No test matches the filter absent"},
		"#empty":        {"#run error", "No test ran"},
		"(":             {"#run error", "no regular expression"},
	} {
		run := a.runTests(t, jar, filter)
		assertContains(t, strings.Join(run.cases, "\n"), want[0])
		assertContains(t, run.output, want[1], "exit status 1")
	}

	hints := readJar(t, jar)["META-INF/native-image/junit/tests/reachability-metadata.json"]
	assertContains(t, hints, `"cases.Base"`, `"cases.Kinds$Answers"`, `"cases.Kinds$Lengths"`, `"cases.Kinds$Word"`, `"evens"`, `"never"`, "CsvArgumentsProvider")
	if strings.Contains(hints, "Unregistered") {
		t.Error("the hints cover a class that JUnit does not reflect on")
	}
	assertSameBytes(t, jar, a.process(t, junit.Platform{}))
}

func TestJarWithoutTestsFailsTheStep(t *testing.T) {
	t.Parallel()
	_, err := testApp(t, "profiles").tryProcess(t, junit.Platform{})
	assertFails(t, err, "[no-tests]", "profiles")
}

func TestSpringTestsUseGeneratedContexts(t *testing.T) {
	t.Parallel()
	a := testApp(t, "springtest")
	a.Profiles = []string{"prod"}
	jar := a.process(t, spring.Boot{})
	assertContains(t, a.run(t, a.process(t, junit.Platform{}), jar), "1 passed, 0 failed")
	assertSameBytes(t, jar, a.process(t, spring.Boot{}))
}
