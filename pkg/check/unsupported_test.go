package check_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/framework"
)

func springOutput(frozenBeans string) files {
	return files{framework.RunFile: `{"framework": "spring", "frozenBeans": [` + frozenBeans + `]}`}
}

func TestUnsupportedFeatures(t *testing.T) {
	const (
		refresh = "org.springframework.cloud.context.config.annotation.RefreshScope"
		mockito = "org.mockito.Mockito"
		log4j   = "org.apache.logging.log4j.core.LoggerContext"
	)
	annotated := func(name string) []jartest.Annotation { return []jartest.Annotation{{Type: name}} }
	refreshed := classes(class{Name: "a.Config", Methods: []member{{Name: "rates", Descriptor: "()V", Annotations: annotated(refresh)}}})
	mocks := []jartest.MethodRef{{Class: mockito, Name: "mock"}}
	agent := func(name string) files { return files{"META-INF/MANIFEST.MF": "Premain-Class: " + name + "\n"} }
	logger := func(version string) files {
		return classes(class{Name: log4j}).WithPom("org.apache.logging.log4j:log4j-core:" + version)
	}
	signed := files{"META-INF/SIGNER.SF": ""}.With(class{Name: "lib.Auto"})
	verifyAll(t, map[string]scenario{
		"refresh scope": {
			app: refreshed, libraries: []files{classes(class{Name: refresh})},
			want: list("error spring-refresh-scope a.Config"), says: list("remove @RefreshScope"),
		},
		"refresh scope on a bean that is left out": {
			app: refreshed, libraries: []files{classes(class{Name: refresh}), springOutput(`{"className": "a.Config", "method": "rates", "profiles": "jvm"}`)},
			want: list("warning spring-profile jvm"),
		},
		"mocks": {
			app: classes(
				class{Name: "a.Mocks", Calls: mocks},
				class{Name: "a.Skipped", Calls: mocks, Annotations: annotated("org.junit.jupiter.api.condition.DisabledInNativeImage")},
				class{Name: "a.Verifies", Calls: []jartest.MethodRef{{Class: mockito, Name: "times"}}}),
			libraries: []files{classes(class{Name: mockito}, class{Name: "lib.Mocks", Calls: mocks})},
			want:      list("warning unsupported-feature a.Mocks"), says: list("calls Mockito.mock"),
		},
		"agents": {
			libraries: []files{agent("apm.Agent"), agent("org.aspectj.weaver.loadtime.Agent")},
			want:      list("warning java-agent apm.Agent"),
		},
		"old Log4j with Spring":    {libraries: []files{springOutput(""), logger("2.24.3")}, want: list("warning unsupported-feature " + log4j)},
		"new Log4j with Spring":    {libraries: []files{springOutput(""), logger("2.25.1")}},
		"old Log4j without Spring": {libraries: []files{logger("2.24.3")}},
		"generated class in a signed package": {
			libraries: []files{springOutput("").With(class{Name: "lib.Auto__BeanDefinitions"}), signed},
			want:      list("error signed-jar lib"),
		},
		"generated class elsewhere": {libraries: []files{springOutput("").With(class{Name: "lib.sub.X__BeanDefinitions"}), signed}},
	})
}
