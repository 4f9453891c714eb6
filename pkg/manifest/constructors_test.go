package manifest_test

import (
	"fmt"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func TestDubbosJDKCompilerIsNotCreated(t *testing.T) {
	const (
		compiler = "org.apache.dubbo.common.compiler.support.JdkCompiler"
		members  = `"allPublicConstructors":true,"methods":[{"name":"<init>","parameterTypes":[]},{"name":"compile","parameterTypes":[]}]`
		legacy   = `[{"name":"` + compiler + `",` + members + `},{"name":"Other",` + members + `}]`
	)
	step := jartest.Jar(t, "dubbo-aot.jar", files{
		"META-INF/aot/process.json":         `{"framework":"dubbo"}`,
		root + "reflect-config.json":        legacy,
		root + "reachability-metadata.json": `{"reflection":[{"type":"` + compiler + `",` + members + `}]}`,
	})
	base := manifest.Request{ClassPath: open(t, step, jartest.Jar(t, "dubbo-3.3.6.jar", files{"a.txt": ""})), FrameworkJars: []string{step}}
	disabled, wished := base, base
	disabled.DisabledFixes = []string{"dubbo-jdk-compiler"}
	wished.HintFiles = hintDirs(t, files{"reflect-config.json": legacy})

	// Each hint is its methods, whether all constructors may be called, and whether they may be listed.
	const whole = "[<init> compile] true false"
	for name, test := range map[string]struct {
		request manifest.Request
		want    []string
	}{
		"in force": {base, []string{whole, "[compile] false true", "[compile] false false"}},
		"disabled": {disabled, []string{whole, whole, whole}},
		"own hint": {wished, []string{whole, "[<init> compile] true true", "[compile] false false"}},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, hint := range merge(t, test.request).Manifest.GetHints() {
				access := hint.GetReflection()
				var methods []string
				for _, method := range access.GetMethods() {
					methods = append(methods, method.GetName())
				}
				got = append(got, fmt.Sprint(methods, access.GetAllPublicConstructors(), access.GetQueryAllPublicConstructors()))
			}
			equal(t, test.want, got)
		})
	}
}
