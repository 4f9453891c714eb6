package check_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

func jarWith(args string) []files {
	return []files{files{properties: "# Options\nArgs = " + args}.With(class{Name: "lib.Util"}).WithPom("org.lib:lib:1.0")}
}

func TestOptionsInAJar(t *testing.T) {
	for _, c := range []struct{ args, subject, on21, on25 string }{
		{"-H:+ReportExceptionStackTrace", "-H:ReportExceptionStackTrace", "nearest is -H:ReportExceptionStackTraces", "nearest is -H:ReportExceptionStackTraces"},
		{"-R:NoSuchThing=1", "-H:NoSuchThing", "no option of GraalVM 21", "no option of GraalVM 25"},
		{"-H:+ExhaustiveHeapScan", "-H:ExhaustiveHeapScan", "", "no option of GraalVM 25, only of 21"},
		{"--static-nolibc", "--static-nolibc", "no option of GraalVM 21, only of 25", ""},
		{"-H:ReportExceptionStackTraces=true", "-H:ReportExceptionStackTraces", "has a form", "has a form"},
		{"-H:+IncludeResources", "-H:IncludeResources", "has a form", "has a form"},
		{"--no-fallback=true", "--no-fallback", "has a form", "has a form"},
		{"--features", "--features", "has a form", "has a form"},
		{"--no-fallbak", "--no-fallbak", "nearest is --no-fallback", "nearest is --no-fallback"},
		{"--verbose", "--verbose", "only on the command line", "only on the command line"},
		{"--exclude-config a b", "--exclude-config", "only on the command line", "only on the command line"},
		{"@options", "@options", "argument file", "argument file"},
		{"-H:-UnlockExperimentalVMOptions", "-H:UnlockExperimentalVMOptions", "follows no", "follows no"},
		{"--enable-sbom", "--enable-sbom", "needs Oracle GraalVM", "needs Oracle GraalVM"},
		{"--gc=zgc", "--gc", "no garbage collector", "no garbage collector"},
		{"--initialize-at-build-time", "--initialize-at-build-time", "every class", "every class"},
		{"--link-at-build-time", "--link-at-build-time", "needs a list", "needs a list"},
		{"--link-at-build-time=lib,other", "--link-at-build-time", "names other", "names other"},
		{"--exact-reachability-metadata", "--exact-reachability-metadata", "only of 25", "needs a list"},
		{"-H:Preserve=all", "-H:Preserve", "only of 25", "only on the command line"},
		{"-H:ReflectionConfigurationFiles=${.}/a.json", "-H:ReflectionConfigurationFiles", "cannot reach", "cannot reach"},
		{"--features=lib.Utl", "lib.Utl", "nearest is lib.Util", "nearest is lib.Util"},
		{"-H:Features=lib.Util", "lib.Util", "does not implement", "does not implement"},
		{args: "--add-opens java.base/java.lang=ALL-UNNAMED --add-modules=java.sql -o name -Dkey=a:b -J-Xss2m -EHOME -O2 -ea:lib... -da --gc=serial"},
		{args: "-H:+UnlockExperimentalVMOptions -H:+AddAllCharsets -R:MaxHeapSize=1g -H:-UnlockExperimentalVMOptions"},
		{args: "--link-at-build-time=lib,lib.Util,@list --initialize-at-build-time=lib, --features=com.oracle.svm.thirdparty.gson.GsonFeature"},
		{args: "--initialize-at-build-time -H:+AllowDeprecatedInitializeAllClassesAtBuildTime"},
		{args: "--language:js -H:+OptionOfThatLanguage"},
		{args: "-H:Colour=red\nProvidedHostedOptions = Colour="},
	} {
		for graalVM, says := range map[string]string{"21.0.2": c.on21, "25.0.2": c.on25} {
			s := scenario{libraries: jarWith(c.args), graalVM: graalVM, distribution: "community"}
			if says != "" {
				s.want = list("error rejected-option " + c.subject)
				s.says = list(says, "lib0.jar!/"+properties+":2:", `exclude_metadata = ["org.lib:lib!native-image.properties"]`)
			}
			t.Run(graalVM+" "+c.args, s.verify)
		}
	}
}

func TestOptionsElsewhere(t *testing.T) {
	feature := class{Name: "app.Setup", Interfaces: list("org.graalvm.nativeimage.hosted.Feature"), Methods: []member{method("<init>", "()V")}}
	verifyAll(t, map[string]scenario{
		"the user's own jar": {
			app: files{properties: "Args=--no-fallbak"}, want: list("error rejected-option --no-fallbak"), says: list("fix: write --no-fallback"),
		},
		"a hint file is a command line": {hints: files{"native-image.properties": "Args=--verbose --link-at-build-time"}},
		"extra arguments": {
			arguments: list("--verbose", "--exclude-config", "a", "b", "-H:$(NAME)=1", "--features=$(FEATURE)", "@more", "-H:+AddAllCharset"),
			want:      list("error rejected-option -H:AddAllCharset"), says: list("write -H:+AddAllCharsets or -H:-AddAllCharsets"),
		},
		"Oracle's options":                   {arguments: list("--pgo-instrument", "--gc=G1", "-H:+MLProfileInference"), distribution: "oracle"},
		"Oracle's, the distribution unknown": {arguments: list("--pgo-instrument", "--gc=G1")},
		"a typo on Oracle":                   {arguments: list("--no-fallbak"), distribution: "oracle", want: list("warning rejected-option --no-fallbak")},
		"a release without a table":          {libraries: jarWith("-H:+Unheard --verbose"), graalVM: "23.0.1", want: list("error rejected-option --verbose")},
		"a feature":                          {app: classes(feature), declaration: `"features":["app.Setup"]`},
		"a feature that cannot be created": {
			app: classes(class{Name: "app.Setup", Interfaces: feature.Interfaces}), declaration: `"features":["app.Setup"]`,
			want: list("error rejected-option app.Setup"), says: list("//:hints", "no constructor"),
		},
	})
}

func TestBuilderClasses(t *testing.T) {
	sdk := classes(class{Name: "org.graalvm.nativeimage.ImageInfo"})
	forced := files{properties: "ForceOnModulePath = org.graalvm.nativeimage"}.With(class{Name: "org.graalvm.nativeimage.ImageInfo"})
	verifyAll(t, map[string]scenario{
		"an old SDK": {libraries: []files{sdk.WithPom("org.graalvm.sdk:graal-sdk:22.3.3")}, want: list("error builder-class org.graalvm.sdk:graal-sdk"), says: list("neverlink")},
		"a module":   {libraries: []files{forced.With(class{Name: "module-info"})}},
		"a fat jar":  {app: forced, want: list("error builder-class app.jar")},
		"allowed":    {libraries: []files{sdk}, arguments: list("-H:+AllowDeprecatedBuilderClassesOnImageClasspath")},
	})
}

func TestInitialization(t *testing.T) {
	library := func(args string) []files {
		return []files{files{properties: "Args=" + args}.With(
			class{Name: "lib.Base"},
			class{Name: "lib.Sub", Super: "lib.Base", Interfaces: list("lib.Plain", "lib.Defaults")},
			class{Name: "lib.Broken", Super: "lib.Base", Interfaces: list("absent.Type")},
			class{Name: "lib.Plain", Flags: jartest.Interface, Methods: []member{{Name: "run", Descriptor: "()V", Flags: 0x401}}},
			class{Name: "lib.Defaults", Flags: jartest.Interface, Methods: []member{method("run", "()V")}})}
	}
	atRunTime := func(name string) string { return `"initialize_at_run_time":["` + name + `"]` }
	early := library("--initialize-at-build-time=lib.Sub")
	verifyAll(t, map[string]scenario{
		"one class": {
			libraries: early, declaration: atRunTime("lib.Sub"), want: list("error initialization-conflict lib.Sub"),
			says: list("at build time by ", "lib0.jar!/"+properties+":1:33 and at run time by //:hints", "exclude_metadata"),
		},
		"by an extra argument":         {libraries: early, arguments: list("--initialize-at-run-time=lib.Sub"), want: list("error initialization-conflict lib.Sub")},
		"within one declaration":       {libraries: library("-g"), declaration: atRunTime("lib.Sub") + `,"initialize_at_build_time":["lib.Sub"]`, want: list("error initialization-conflict lib.Sub")},
		"its superclass":               {libraries: early, declaration: atRunTime("lib.Base"), want: list("error initialization-conflict lib.Base"), says: list("its supertype lib.Base")},
		"an interface with a default":  {libraries: early, declaration: atRunTime("lib.Defaults"), want: list("error initialization-conflict lib.Defaults")},
		"a plain interface":            {libraries: early, declaration: atRunTime("lib.Plain")},
		"a class that does not load":   {libraries: library("--initialize-at-build-time=lib.Broken"), declaration: atRunTime("lib.Base")},
		"a class against its package":  {libraries: library("--initialize-at-build-time=lib"), declaration: atRunTime("lib.Sub")},
		"the user overrides a package": {libraries: library("--initialize-at-build-time=lib"), declaration: atRunTime("lib")},
		"the user's package is overridden": {
			libraries: library("--initialize-at-run-time=lib"), declaration: `"initialize_at_build_time":["lib"]`,
			want: list("warning initialization-conflict lib"), says: list("run time wins"),
		},
		"a misspelt class":  {libraries: early, declaration: atRunTime("lib.Dfaults"), want: list("warning hint-matches-nothing lib.Dfaults"), says: list("write lib.Defaults")},
		"an absent library": {libraries: early, declaration: atRunTime("io.netty")},
	})
}

// The development environment's GraalVM describes its own options.
func TestEveryOptionOfTheBuilderIsAccepted(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(os.Getenv("GRAALVM_HOME"), "lib", "svm", "builder.json"))
	if err != nil {
		t.Skip("needs the GraalVM of devenv/run")
	}
	var builder struct {
		Options    map[string]struct{ Boolean bool }
		APIOptions []struct {
			Names, Separators []string
			Bare, Translation string
		}
	}
	if err := json.Unmarshal(content, &builder); err != nil || len(builder.Options) == 0 {
		t.Fatal(len(builder.Options), err)
	}
	var words []string
	for name, option := range builder.Options {
		words = append(words, map[bool]string{true: "-H:+" + name, false: "-H:" + name + "="}[option.Boolean])
	}
	for _, option := range builder.APIOptions {
		for _, name := range option.Names {
			if option.Bare != "" {
				words = append(words, name)
			}
			for _, separator := range option.Separators {
				if option.Translation != "" && name != "--features" && name != "--initialize-at-build-time" {
					words = append(words, strings.Fields(name+separator+"serial")...)
				}
			}
		}
	}
	scenario{arguments: words, distribution: "community"}.verify(t)
}
