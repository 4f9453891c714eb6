package dubbo

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
)

func classes(names ...string) jartest.Files {
	files := jartest.Files{}
	for _, name := range names {
		files = files.With(jartest.Class{Name: name})
	}
	return files
}

func dubboJar(version string) jartest.Files {
	return classes(runtimeClass, coreClass).WithPom("org.apache.dubbo:dubbo:" + version)
}

func open(t *testing.T, own jartest.Files, libraries ...jartest.Files) *classpath.Path {
	t.Helper()
	sources := []classpath.Source{{Path: jartest.Jar(t, "app.jar", own), Own: true}}
	for _, library := range libraries {
		sources = append(sources, classpath.Source{Path: jartest.Jar(t, "library.jar", library)})
	}
	path, err := classpath.Open(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDetect(t *testing.T) {
	boot := classes("org.springframework.boot.SpringApplication")
	writer := jartest.Classes(jartest.Class{Name: group + ".aot.generate.NativeClassSourceWriter", Strings: []string{"org/apache/commons/io/FileUtils"}})
	native := writer.With(jartest.Class{Name: processorClass})
	commonsIO := classes("org.apache.commons.io.FileUtils")
	for name, test := range map[string]struct {
		libraries []jartest.Files
		want      string
	}{
		"only the extension API": {[]jartest.Files{classes(coreClass)}, ""},
		"without Spring":         {[]jartest.Files{dubboJar("3.3.6"), native, commonsIO}, "step for 3.3.6"},
		"too old":                {[]jartest.Files{dubboJar("3.2.16"), native, commonsIO}, "use Dubbo 3.3.0 or later"},
		"no commons-io":          {[]jartest.Files{dubboJar("3.3.6"), native}, "needs commons-io:commons-io ["},
		"Boot and nothing else": {[]jartest.Files{dubboJar("3.3.6"), boot, commonsIO}, `fix: add to MODULE.bazel:
         maven.artifact(group = "org.apache.dubbo", artifact = "dubbo-native", version = "3.3.6", exclusions = ["*:*"])
         maven.artifact(group = "org.apache.dubbo", artifact = "dubbo-config-spring6", version = "3.3.6", exclusions = ["*:*"])
       and to deps:
         "@maven//:org_apache_dubbo_dubbo_native",
         "@maven//:org_apache_dubbo_dubbo_config_spring6",`},
	} {
		run, err := RPC{}.Detect(t.Context(), framework.Request{ClassPath: open(t, classes("a.Main"), test.libraries...), MainClass: "a.Main"})
		got := ""
		if err != nil {
			got = diag.List(err)[0].Text(diag.Bazel)
		} else if run != nil {
			got = "step for " + run.GetVersion()
		}
		if !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOutputWithoutProtocolAdaptiveIsRefused(t *testing.T) {
	_, err := adaptiveHints(fstest.MapFS{"a/Other$Adaptive.java": {}})
	if err == nil || !strings.Contains(err.Error(), "[dubbo-no-adaptive]") {
		t.Errorf("got %v", err)
	}
}
