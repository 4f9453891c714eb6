package spring

import (
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
)

// calling returns a class that calls methods, each given as "class#method".
func calling(name string, calls ...string) jartest.Class {
	class := jartest.Class{Name: name}
	for _, call := range calls {
		owner, method, _ := strings.Cut(call, "#")
		class.Calls = append(class.Calls, jartest.MethodRef{Class: owner, Name: method})
	}
	return class
}

func program(name string, calls ...string) jartest.Class {
	class := calling(name, calls...)
	class.Methods = []jartest.Member{{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: jartest.Public | jartest.Static}}
	return class
}

const run = applicationClass + "#run"

func bootJar(version string) jartest.Files {
	return jartest.Classes(calling(applicationClass), program(processorClass, run)).WithPom("org.springframework.boot:spring-boot:" + version)
}

func request(t *testing.T, own jartest.Files, libraries ...jartest.Files) framework.Request {
	t.Helper()
	sources := []classpath.Source{{Path: jartest.Jar(t, "app.jar", own), Own: true}}
	for _, library := range libraries {
		sources = append(sources, classpath.Source{Path: jartest.Jar(t, "library.jar", library)})
	}
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	return framework.Request{ClassPath: path, MainClass: "a.Main", GraalVM: "25"}
}

// outcome is "step", "no step", or the fault in Bazel's words.
func outcome(t *testing.T, request framework.Request) string {
	t.Helper()
	switch run, err := (Boot{}).Detect(t.Context(), request); {
	case err != nil:
		return diag.List(err)[0].Text(diag.Bazel)
	case run == nil:
		return "no step"
	default:
		return "step for Boot " + run.GetVersion()
	}
}

func TestMainClass(t *testing.T) {
	library := jartest.Classes(calling("lib.Starter", builderClass+"#run"), program("lib.App", run))
	for name, test := range map[string]struct {
		own  []jartest.Class
		want string
	}{
		"calls run":                    {[]jartest.Class{program("a.Main", run), program("a.Other", run)}, "step for Boot 3.5.16"},
		"calls run through a library":  {[]jartest.Class{program("a.Main", "a.Helper#go"), calling("a.Helper", "a.Main#x", "lib.Starter#start")}, "step for"},
		"extends SpringApplication":    {[]jartest.Class{program("a.Main", "a.Mine#run"), {Name: "a.Mine", Super: applicationClass}}, "step for"},
		"only uses Spring's libraries": {[]jartest.Class{program("a.Main", processorClass+"#x", applicationClass+"#exit")}, "no step"},
		"is beside the application":    {[]jartest.Class{program("a.Main"), program("a.App", run)}, "[spring-main-class]\n  fix: set main_class = \"a.App\""},
		"calls another main":           {[]jartest.Class{program("a.Main", "lib.App#main")}, "[spring-main-class]\n  fix: set main_class = \"lib.App\""},
		"is misspelt":                  {[]jartest.Class{program("a.Mian", run)}, "[main-class-missing]\n  fix: set main_class = \"a.Mian\""},
		"is missing":                   {[]jartest.Class{calling("a.B")}, "[main-class-missing]\n  fix: correct main_class"},
	} {
		if got := outcome(t, request(t, jartest.Classes(test.own...), bootJar("3.5.16"), library)); !strings.Contains(got, test.want) {
			t.Errorf("a main class that %s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestDetect(t *testing.T) {
	boot3 := []jartest.Files{bootJar("3.5.16")}
	devtools := jartest.Classes(calling("org.springframework.boot.devtools.restart.Restarter"))
	for name, test := range map[string]struct {
		libraries []jartest.Files
		change    func(*framework.Request)
		want      string
	}{
		"no Boot":           {nil, nil, "no step"},
		"a shared library":  {boot3, func(r *framework.Request) { r.MainClass = "" }, "no step"},
		"devtools":          {append(boot3, devtools), nil, "[spring-devtools]"},
		"Boot 2":            {[]jartest.Files{jartest.Classes(calling(applicationClass))}, nil, "use Spring Boot 3"},
		"Boot 3 on 21":      {boot3, func(r *framework.Request) { r.GraalVM = "21.0.2" }, "step for"},
		"Boot 4 on 25":      {[]jartest.Files{bootJar("4.0.1")}, nil, "step for Boot 4.0.1"},
		"Boot 4 on 21":      {[]jartest.Files{bootJar("4.0.1")}, func(r *framework.Request) { r.GraalVM = "21.0.2" }, "use GraalVM 25"},
		"joined profiles":   {boot3, func(r *framework.Request) { r.Profiles = []string{"a,b"} }, "[spring-settings]"},
		"AOT mode switched": {boot3, func(r *framework.Request) { r.Properties = map[string]string{"spring.aot.enabled": "true"} }, "[spring-settings]"},
		"profiles twice": {boot3, func(r *framework.Request) {
			r.Profiles, r.Properties = []string{"a"}, map[string]string{profilesKey: "b"}
		}, "[spring-settings]"},
	} {
		r := request(t, jartest.Classes(program("a.Main", run)), test.libraries...)
		if test.change != nil {
			test.change(&r)
		}
		if got := outcome(t, r); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestKeptOptions(t *testing.T) {
	const written = "Args = -H:Class=a.Main \\\n--report-unsupported-elements-at-runtime \\\n--no-fallback \\\n--install-exit-handlers \\\n--future"
	for graalVM, want := range map[string][]string{
		"21.0.2": {"--report-unsupported-elements-at-runtime", "--install-exit-handlers", "--future"},
		"25":     {"--future"},
	} {
		if got := keptOptions(written, isModern(graalVM)); !slices.Equal(got, want) {
			t.Errorf("GraalVM %s: got %q, want %q", graalVM, got, want)
		}
	}
}
