package gazelle

import (
	"context"
	"flag"
	"log"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bazel-contrib/bazel-gazelle/v2/cmd/gazelle/update"
	"github.com/bazel-contrib/bazel-gazelle/v2/compat"
	languagev2 "github.com/bazel-contrib/bazel-gazelle/v2/language"
	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/language"
	"github.com/bazelbuild/bazel-gazelle/rule"
	"github.com/rogpeppe/go-internal/testscript"
)

var updateGolden = flag.Bool("update", false, "rewrite the expected files in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"gazelle":            func() { runGazelle(NewLanguage()) },
		"gazelle-after-java": func() { runGazelle(&javaStandIn{}, NewLanguage()) },
		"gazelle-java-last":  func() { runGazelle(NewLanguage(), &javaStandIn{}) },
	})
}

func runGazelle(extensions ...language.Language) {
	log.SetFlags(0)
	var languages []languagev2.Language
	for _, extension := range extensions {
		languages = append(languages, compat.LanguageV2(extension))
	}
	dir, err := os.Getwd()
	if err == nil {
		err = update.Run(context.Background(), languages, dir, append([]string{"-repo_root=" + dir}, os.Args[1:]...))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "testdata",
		UpdateScripts: *updateGolden,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// settle COMMAND... runs Gazelle, and sees that a second run would change nothing.
			"settle": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(ts.Exec(args[0], args[1:]...))
				ts.Check(ts.Exec(args[0], append([]string{"-mode=diff"}, args[1:]...)...))
			},
		},
	})
}

// javaStandIn generates rules of the kinds, names and attributes that rules_jvm's extension does,
// which needs a JVM to run. It takes each App.java for a main class.
type javaStandIn struct{ language.BaseLang }

func (*javaStandIn) Name() string { return javaLanguage }

func (*javaStandIn) CheckFlags(_ *flag.FlagSet, c *config.Config) error {
	c.Exts[javaLanguage] = true
	return nil
}

func (*javaStandIn) Kinds() map[string]rule.KindInfo {
	return map[string]rule.KindInfo{"java_library": {MergeableAttrs: map[string]bool{"srcs": true}}, "java_binary": {}, "pkg_files": {}}
}

func (*javaStandIn) GenerateRules(args language.GenerateArgs) (result language.GenerateResult) {
	add := func(kind, name, attribute string, value any) *rule.Rule {
		r := rule.NewRule(kind, name)
		r.SetAttr(attribute, value)
		result.Gen, result.Imports = append(result.Gen, r), append(result.Imports, nil)
		return r
	}
	sources := slices.DeleteFunc(slices.Clone(args.RegularFiles), func(file string) bool { return path.Ext(file) != ".java" })
	if len(sources) > 0 {
		add("java_library", path.Base(args.Rel), "srcs", sources)
	}
	if _, javaPackage, _ := strings.Cut(args.Rel, "/java/"); slices.Contains(sources, "App.java") {
		binary := add("java_binary", "App", "main_class", strings.ReplaceAll(javaPackage, "/", ".")+".App")
		binary.SetAttr("runtime_deps", []string{":" + path.Base(args.Rel)})
	}
	if path.Base(args.Rel) == "resources" {
		add("pkg_files", "resources", "srcs", rule.GlobValue{Patterns: []string{"META-INF/**"}})
		add("java_library", "resources_lib", "resources", []string{":resources"})
	}
	return result
}
