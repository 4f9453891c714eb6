package manifest_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/fixes"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/repository"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// library is g:lib:1.0 under the name that rules_jvm_external gives it.
func library(t *testing.T, content files) string {
	t.Helper()
	return jartest.Jar(t, "processed_lib-1.0.jar", content.WithPom("g:lib:1.0"))
}

func TestOverrideHidesWhatTheJarShips(t *testing.T) {
	repo, err := repository.Open(jartest.Dir(t, files{
		"g/lib/index.json":                     `[{"latest":true,"override":true,"metadata-version":"1.0","tested-versions":["1.0"]}]`,
		"g/lib/1.0/reachability-metadata.json": `{"reflection":[{"type":"Right"}]}`,
	}), "")
	if err != nil {
		t.Fatal(err)
	}
	jar := library(t, files{root + "reflect-config.json": `not even JSON`, root + "native-image.properties": "Args=-x"})
	m := merge(t, manifest.Request{ClassPath: open(t, jar), Repository: repo}).Manifest

	equal(t, []string{"Right <- repository g/lib/1.0"}, listing(m, ""))
	equal(t, nil, m.GetPropertiesFiles())
	equal(t, []manifest.Hidden{
		{Source: "lib-1.0.jar", Entry: root + "native-image.properties", Reason: "override", Detail: "g/lib/1.0"},
		{Source: "lib-1.0.jar", Entry: root + "reflect-config.json", Reason: "override", Detail: "g/lib/1.0"},
	}, manifest.Explain(m, "Right").Hidden)
}

func TestExclusions(t *testing.T) {
	path := open(t, library(t, files{
		root + "a/reflect-config.json": `[{"name":"A"}]`,
		root + "b/reflect-config.json": `[{"name":"B"}]`,
		root + "a/jni-config.json":     `[{"name":"J"}]`,
	}), jartest.Jar(t, "plain.jar", files{root + "jni-config.json": `[{"name":"P"}]`}), jartest.Jar(t, "bare.jar", files{"a": ""}))

	for exclusion, want := range map[string]string{
		"g:lib":                     "P",
		"g:lib?!jni-config.json":    "PAB",
		"g:absent?":                 "JPAB",
		"plain.jar":                 "JAB",
		"g:lib!reflect-config.json": "JP",
		"g:lib!" + root + "a/reflect-config.json": "JPB",
	} {
		got := ""
		for _, hint := range manifest.Explain(merge(t, manifest.Request{ClassPath: path, Exclusions: []string{exclusion}}).Manifest, "").Hints {
			got += hint.Subject
		}
		equal(t, want, got)
	}
	for exclusion, want := range map[string]string{
		"g:li":              "no class path entry has",
		"g:lib?!typo.json":  "it ships only",
		"bare.jar":          "it ships no metadata",
		"g:lib!config.json": "it ships only",
		"g:lib!":            "it ships only",
	} {
		mergeFails(t, manifest.Request{ClassPath: path, Exclusions: []string{exclusion}}, want, "[unmatched-exclusion]")
	}
}

func TestBrokenLibraryPassesOnceExcluded(t *testing.T) {
	for _, content := range []string{`{"name":"A"}`, "\uFEFF[]", "// c\n[]", ""} {
		request := manifest.Request{ClassPath: open(t, library(t, files{root + "g/reflect-config.json": content}))}
		mergeFails(t, request, "processed_lib-1.0.jar!/"+root+"g/reflect-config.json:1:1: ", "--exclude-metadata 'g:lib!reflect-config.json'")
		request.Exclusions = []string{"g:lib!reflect-config.json"}
		equal(t, 1, len(merge(t, request).Manifest.GetClassPath()[0].GetHiddenFiles()))
	}
}

func TestFilesThatArgsName(t *testing.T) {
	const args = "Args=-H:ReflectionConfigurationResources=${.}/x.json,conf/y.json"
	first := jartest.Jar(t, "first.jar", files{root + "p/native-image.properties": args, root + "p/x.json": `[{"name":"A"}]`, "conf/y.json": `[{"name":"Y"}]`})
	second := jartest.Jar(t, "second.jar", files{root + "p/x.json": `[{"name":"B"}]`})
	path := open(t, first, second)

	m := merge(t, manifest.Request{ClassPath: path}).Manifest
	equal(t, []string{"A <- class-path first.jar", "B <- class-path second.jar", "Y <- class-path first.jar"}, listing(m, ""))
	equal(t, []string{root + "p/x.json", "conf/y.json"}, m.GetClassPath()[0].GetMergedFiles())
	equal(t, nil, manifest.DriverArguments(m))

	mergeFails(t, manifest.Request{ClassPath: path, Exclusions: []string{"second.jar!x.json"}}, "[excluded-but-named]", "'first.jar!native-image.properties'")
	equal(t, nil, listing(merge(t, manifest.Request{ClassPath: path, Exclusions: []string{"first.jar"}}).Manifest, ""))
	mergeFails(t, manifest.Request{ClassPath: open(t, jartest.Jar(t, "a.jar", files{root + "native-image.properties": args}))}, "Args names conf/y.json")
}

func TestFixes(t *testing.T) {
	request := manifest.Request{
		ClassPath: open(t, library(t, files{root + "reflect-config.json": `[{"name":"Shipped"}]`})),
		Fixes: fixes.Catalog{{
			ID: "mend", Artifacts: []string{"g:lib"}, GraalVM: "[25,)",
			Hides:          []string{root + "reflect-config.json"},
			Hints:          map[string]json.RawMessage{"jni-config.json": []byte(`[{"name":"Added"}]`)},
			BuilderOptions: []string{"--enable-https"},
		}},
	}
	m := merge(t, request).Manifest
	equal(t, []string{"Added <- fix mend"}, listing(m, ""))
	equal(t, []string{"--enable-https"}, manifest.DriverArguments(m))

	request.DisabledFixes = []string{"mend"}
	m = merge(t, request).Manifest
	equal(t, []string{"Shipped <- class-path lib-1.0.jar"}, listing(m, ""))
	equal(t, []*aotv1.AppliedFix{{Id: "mend", Artifact: "g:lib:1.0", Disabled: true}}, m.GetFixes())

	request.DisabledFixes, request.GraalVM = nil, "21"
	equal(t, nil, merge(t, request).Manifest.GetFixes())
	request.DisabledFixes = []string{"typo"}
	mergeFails(t, request, "[unknown-fix]")
}

func TestAFileThatArgsNameIsMergedThoughAFixHidesIt(t *testing.T) {
	m := merge(t, manifest.Request{
		ClassPath: open(t, library(t, files{
			root + "reflect-config.json":     `[{"name":"A"}]`,
			root + "native-image.properties": "Args=-H:ReflectionConfigurationResources=${.}/reflect-config.json",
		})),
		Fixes: fixes.Catalog{{ID: "mend", Artifacts: []string{"g:lib"}, Hides: []string{root + "reflect-config.json"}}},
	}).Manifest
	equal(t, []string{"A <- class-path lib-1.0.jar"}, listing(m, ""))
	equal(t, nil, m.GetClassPath()[0].GetHiddenFiles())
}

func TestClassInitialization(t *testing.T) {
	jar := func(args string) *classpath.Path {
		return open(t, library(t, files{root + "native-image.properties": "Args=" + args}.With(jartest.Class{Name: "p.C"})))
	}
	atRunTime := declaration(t, `{"label":"//:app","initialize_at_run_time":["p.C"]}`)
	for _, args := range []string{"--initialize-at-build-time=q,p.C", "-H:ClassInitialization=p.C:build_time"} {
		mergeFails(t, manifest.Request{ClassPath: jar(args), Declarations: atRunTime},
			"p.C is initialized at build time by ", "lib-1.0.jar!/"+root+"native-image.properties:1:", " and at run time by //:app", "'g:lib!native-image.properties'")
	}
	m := merge(t, manifest.Request{ClassPath: jar("--initialize-at-build-time=p"), Declarations: atRunTime}).Manifest
	equal(t, []string{"--initialize-at-run-time=p.C"}, manifest.DriverArguments(m))
	equal(t, 2, len(manifest.Explain(m, "p.C").Options))
}

func TestDuplicateClassesKeepTheirOrder(t *testing.T) {
	a := jartest.Jar(t, "a.jar", jartest.Classes(jartest.Class{Name: "p.C"}))
	b := jartest.Jar(t, "b.jar", jartest.Classes(jartest.Class{Name: "p.C", Strings: []string{"other"}}))
	forward, backward := merge(t, manifest.Request{ClassPath: open(t, a, b)}), merge(t, manifest.Request{ClassPath: open(t, b, a)})

	if bytes.Equal(saved(t, forward.Manifest), saved(t, backward.Manifest)) {
		t.Error("swapping the jars left the manifest as it was")
	}
	equal(t, []manifest.Duplicates{{Classes: []string{"p.C"}, Used: "b.jar", Shadowed: []string{"a.jar"}}}, manifest.Explain(backward.Manifest, "p.C").Duplicates)
	wantError(t, forward.Warnings[0], "a.jar: its copy of p.C is used, and the different one in b.jar is not")
}

func TestFrameworkRun(t *testing.T) {
	jar := jartest.Jar(t, "spring.jar", files{
		"META-INF/aot/process.json":  `{"framework":"spring","mainClass":"p.App","profiles":["prod"]}`,
		root + "reflect-config.json": `[{"name":"Bean"}]`,
	})
	request := manifest.Request{ClassPath: open(t, jar), FrameworkJars: []string{jar}}
	m := merge(t, request).Manifest
	equal(t, "p.App", m.GetMainClass())
	equal(t, []*aotv1.FrameworkRun{{Framework: "spring", MainClass: "p.App", Profiles: []string{"prod"}}}, m.GetFrameworkRuns())
	equal(t, []string{"Bean <- framework spring.jar"}, listing(m, ""))

	request.MainClass = "p.Other"
	mergeFails(t, request, "was run for p.App, but the main class is p.Other")
}

func TestSpringBootJar(t *testing.T) {
	jar := jartest.Jar(t, "app.jar", jartest.Boot("p.App", files{root + "jni-config.json": "\uFEFF" + `[{"name":"Own"}]`},
		jartest.Library{Name: "lib.jar", Files: files{root + "reflect-config.json": `[{"name":"Nested"}]`}}))
	m := merge(t, manifest.Request{ClassPath: open(t, jar)}).Manifest
	equal(t, "p.App", m.GetMainClass())
	equal(t, []string{"Nested <- class-path lib.jar"}, listing(m, "Nested"))
	equal(t, 1, len(listing(m, "Own")))
}

func TestUserProperties(t *testing.T) {
	m := merge(t, manifest.Request{
		ClassPath: open(t, jartest.Jar(t, "a.jar", files{"in.json": `[{"name":"InJar"}]`})),
		HintFiles: hintDirs(t, files{
			"p/native-image.properties": "Args = --add-opens m/p=ALL-UNNAMED -H:JNIConfigurationResources=${.}/x.json,in.json\nJavaArgs = -Xss2m",
			"p/x.json":                  `[{"name":"Beside"}]`,
		}),
	}).Manifest
	equal(t, []string{"--add-opens", "m/p=ALL-UNNAMED", "-J-Xss2m"}, manifest.DriverArguments(m))
	equal(t, 2, len(m.GetHints()))

	mergeFails(t, manifest.Request{HintFiles: hintDirs(t, files{"native-image.properties": "Args=-H:CLibraryPath=${.}/lib"})}, "[unresolved-argument]")
}

func TestHintDirectories(t *testing.T) {
	mergeFails(t, manifest.Request{HintFiles: hintDirs(t, files{"reflect-confg.json": "[]"})}, "reflect-confg.json: ", "[unknown-hint-file]")
	mergeFails(t, manifest.Request{HintFiles: hintDirs(t, files{"README": ""})}, "[no-hints]")
	m := merge(t, manifest.Request{HintFiles: hintDirs(t, files{"._reflect-config.json": "\x00", "README": "", "a/My-Reflect-Config.JSON": `[{"name":"A"}]`})}).Manifest
	equal(t, "a/My-Reflect-Config.JSON", m.GetOrigins()[0].GetEntry())
}

func TestOriginsHoldNoPlace(t *testing.T) {
	const hint = `[{"name":"A"}]`
	paths := []string{"one/jni-config.json", "two/jni-config.json", "one/reflect-config.json", "bazel-out/k8-opt/bin/pkg/jni-config.json"}
	dir := jartest.Dir(t, files{paths[0]: hint, paths[1]: hint, paths[2]: hint, paths[3]: hint})
	sources := func(base string) (names []string) {
		var request manifest.Request
		for _, path := range paths {
			request.HintFiles = append(request.HintFiles, manifest.HintFile{Path: filepath.Join(base, path)})
		}
		for _, origin := range merge(t, request).Manifest.GetOrigins() {
			names = append(names, origin.GetSource())
		}
		return names
	}
	equal(t, []string{"one/jni-config.json", "pkg/jni-config.json", "reflect-config.json", "two/jni-config.json"}, sources(dir))
	t.Chdir(dir)
	equal(t, []string{"one/jni-config.json", "one/reflect-config.json", "pkg/jni-config.json", "two/jni-config.json"}, sources("."))
}

func TestDoubtfulHintsAreReportedOnce(t *testing.T) {
	const typos = `[{"name":"A","allDeclaredMethod":true},{"name":"B","allDeclaredMethod":true}]`
	warnings := merge(t, manifest.Request{
		ClassPath: open(t, library(t, files{root + "reflect-config.json": typos, root + "resource-config.json": `{"resources":[{"pattern":"(?:a|b)"}]}`})),
		HintFiles: hintDirs(t, files{"jni-config.json": typos}),
	}).Warnings
	if len(warnings) != 2 {
		t.Fatal(warnings)
	}
	wantError(t, warnings[1], "GraalVM reads `(?` in the pattern `(?:a|b)` as a module")
	wantError(t, warnings[0], `jni-config.json: GraalVM ignores the key "allDeclaredMethod"`)
}

func TestMisspeltPropertyIsReported(t *testing.T) {
	warnings := merge(t, manifest.Request{HintFiles: hintDirs(t, files{"native-image.properties": "args = -x"})}).Warnings
	wantError(t, warnings[0], `the key "args" has no effect`)
}

func TestMergeStopsWhenCancelled(t *testing.T) {
	path := open(t, library(t, files{root + "jni-config.json": "[]"}))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := manifest.Merge(ctx, manifest.Request{ClassPath: path}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestSuppressedHintKeepsTheRestOfItsDeclaration(t *testing.T) {
	request := manifest.Request{Declarations: declaration(t, `{"label":"//:app","reflection":["a.Gone","java.util.Date"]}`)}
	mergeFails(t, request, "a.Gone")
	request.Suppressions = []string{"hint-matches-nothing:a.Gone"}
	equal(t, []string{"java.util.Date <- declaration //:app"}, listing(merge(t, request).Manifest, "java.util.Date"))
}

func TestLeavingOutRepositoryMetadataNamesOnlyGroupAndArtifact(t *testing.T) {
	for _, artifact := range []string{"g:a", "g:a:1", "g:a:1:linux-x86_64"} {
		m := &aotv1.Manifest{
			Origins:           []*aotv1.Origin{{Kind: aotv1.Origin_KIND_REPOSITORY, Source: "g/a/1"}},
			RepositoryMatches: []*aotv1.RepositoryMatch{{Artifact: artifact, Directory: "g/a/1"}},
		}
		fix, _ := manifest.NewProgram(m, open(t), nil, nil).Places[0].LeaveOut()
		equal(t, "do without it, with --repository-exclude g:a", fix)
	}
}
