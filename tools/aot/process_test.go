//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

// A script in place of java shows what the JVM is given. pkg/framework tests the real one.
func TestProcessFlagsReachTheJVM(t *testing.T) {
	const spring = "org.springframework.boot.SpringApplication"
	home := jartest.Dir(t, jartest.Files{"bin/java": `#!/bin/sh
case $(/bin/cat "${1#@}") in *Javac.java*) exit ;; esac
/bin/cat "${1#@}"
exec /bin/sleep 60
`})
	if err := os.Chmod(filepath.Join(home, "bin/java"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GRAALVM_HOME", home)
	app := jartest.Jar(t, "app.jar", jartest.Classes(
		jartest.Class{Name: "a.Main", Calls: []jartest.MethodRef{{Class: spring, Name: "run"}}},
		jartest.Class{Name: spring}, jartest.Class{Name: spring + "AotProcessor"}))
	const ofFix = `"-Ddubbo.json-framework.prefer=fastjson2"`
	for flags, test := range map[string]struct{ want, unwanted string }{
		"--verbose --profile b --profile a":            {want: `"-Dspring.profiles.active=b,a"`},
		"--verbose --property k=a=b":                   {want: `"-Dk=a=b"`},
		"--verbose":                                    {want: ofFix},
		"--verbose --disable-fix dubbo-json-providers": {want: `"a.Main"`, unwanted: ofFix},
		"--verbose --graalvm 21.0.2":                   {want: `"a.Main"`, unwanted: ofFix},
		"":                                             {want: "did not end within 500ms", unwanted: `"a.Main"`},
		"--java-home nowhere":                          {want: `"nowhere" has no bin/java`},
	} {
		var output strings.Builder
		code := run(t.Context(), append([]string{
			"process", "--framework", "spring", "--classpath", app, "--coordinates", app + "=org.apache.dubbo:dubbo:3.3.6",
			"--main-class", "a.Main", "--timeout", "500ms", "--out", filepath.Join(t.TempDir(), "out.jar"),
		}, strings.Fields(flags)...), &output, &output)
		got := output.String()
		if code != exitFailure || !strings.Contains(got, test.want) || test.unwanted != "" && strings.Contains(got, test.unwanted) {
			t.Errorf("%q: exit %d, want %+v in:\n%s", flags, code, test, got)
		}
	}
}
