//go:build jvm && linux

package framework_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

func zoo(t *testing.T, profiles ...string) app {
	a := newApp(t, "profiles", "zoo.App", notSpring...)
	a.Profiles = profiles
	return a
}

// assertStarts runs the program with each command line, and wants the texts in what it prints.
func (a app) assertStarts(t *testing.T, jar string, cases map[string][]string) {
	for args, want := range cases {
		t.Run(args, func(t *testing.T) {
			a.args = strings.Fields(strings.Replace(args, "active=", "--spring.profiles.active=", 1))
			assertContains(t, a.run(t, jar), want...)
		})
	}
}

func TestProgramStopsWhenItsProfilesCallForOtherBeans(t *testing.T) {
	t.Parallel()
	const started, stopped = "with [audit, jobs, mailer]", "exit status 1"
	a := zoo(t, "prod")
	jar := a.process(t, spring.Boot{})
	a.assertStarts(t, jar, map[string][]string{
		"active=prod,eu,legacy,verbose": {started},
		"active=eu":                     {started, "[prod] of the build stay active beside [eu], and so do their beans: zoo.App#audit."},
		"active=local": {
			stopped, "cannot run with the profiles [prod, local, dev, verbose]",
			`Left out, but needed for the profile "dev": zoo.App$Dev, zoo.App$Dev#seeder`, `profiles = ["local", "dev", "verbose"]`,
		},
		"active=eu,cloud,offline": {
			stopped, `needed for the profile "(eu & cloud) | uk": zoo.App#consent`,
			`Built in, but only for the profile "!offline": zoo.App#mailer`,
		},
		"active=partner,quiet,ops": {
			stopped, `turned on for the profile "partner" by zoo.apiKey in application-partner.properties: zoo.App#client` + "\n",
			`turned off for the profile "quiet" by zoo.jobs in application.yaml: zoo.App#jobs`, "JmxAutoConfiguration",
		},
		"active=prod --spring.profiles.include=dev": {stopped, `profiles = ["dev", "prod"]`},
		"active=quiet --zoo.jobs=true":              {started},
		"active=dev --rulesaot.profile-check=warn":  {started, "WARN", "zoo.App$Dev"},
		"--rulesaot.profile-check=no":               {stopped, "must be fail or warn"},
	})

	m, path := a.merge(t, jar)
	findings, err := spring.CheckBeans(t.Context(), m, path)
	var got []string
	for _, finding := range findings {
		got = append(got, finding.ID+":"+finding.Subject)
	}
	want := []string{
		"spring-profile:ops", "spring-property:zoo.cache", "spring-profile:partner", "spring-profile:(eu & cloud) | uk",
		"spring-profile:default", "spring-profile:quiet", "spring-profile:partner & uk", "spring-profile:dev",
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err, findings)
	}
	for name, content := range readJar(t, jar) {
		if strings.Contains(content, canary) {
			t.Error("a property's value is in", name)
		}
	}
	for range *runs - 1 {
		assertSameBytes(t, jar, a.process(t, spring.Boot{}))
	}
}

func TestDefaultProfile(t *testing.T) {
	t.Parallel()
	a := zoo(t)
	a.assertStarts(t, a.process(t, spring.Boot{}), map[string][]string{
		"":                              {"started [] with [fallback, jobs, mailer]"},
		"active=eu":                     {"built, with no profile", `Built in, but only for the profile "default": zoo.App#fallback`},
		"--spring.profiles.default=dev": {`needed for the profile "dev"`, `profiles = ["dev"]`},
	})
}

func TestBuildProfilesReplaceThoseOfConfigurationFiles(t *testing.T) {
	t.Parallel()
	a, dir := zoo(t, "prod"), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "application.properties"), []byte("spring.profiles.active=dev"), 0o644); err != nil {
		t.Fatal(err)
	}
	a.paths = append(a.paths, dir)
	var err error
	if a.ClassPath, err = classpath.Open(t.Context(), classpath.Sources(a.paths...)); err != nil {
		t.Fatal(err)
	}
	a.assertStarts(t, a.process(t, spring.Boot{}), map[string][]string{
		"":           {"started [prod] with [audit, jobs, mailer]"},
		"active=dev": {`needed for the profile "dev"`},
	})
}
