//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// TestFaultsOfDubboLibraries turns a known fix off, and sees that the example's verify test finds the fault.
func TestFaultsOfDubboLibraries(t *testing.T) {
	verifyTests := map[string]string{"dubbo": "//:provider_verify_test", "dubbo-nacos": "//:rpc_verify_test", "dubbo-zookeeper": "//:rpc_verify_test"}
	for fix, trial := range map[string]struct{ example, want string }{
		"dubbo-hidden-services":  {"dubbo-zookeeper", "IllegalAccessException"},
		"dubbo-metadata-v2":      {"dubbo-zookeeper", "Invoker for gRPC not found"},
		"fastjson2-accessors":    {"dubbo", "PropertyAccessorFactoryLambda.getObject defines the class of a lambda"},
		"nacos-client-resources": {"dubbo-nacos", "opens the resource nacos-logback14.xml"},
		"seata-proxied-beans":    {"dubbo-nacos", "Error creating bean with name 'globalTransactionScanner'"},
		"seata-spring-settings":  {"dubbo-nacos", "SpringBootConfigurationProvider"},
	} {
		t.Run(fix, func(t *testing.T) {
			w := copyOfExample(t, trial.example)
			w.write("BUILD.bazel", strings.Replace(w.read("BUILD.bazel"), "\nnative_image(\n", "\nnative_image(\n    disabled_fixes = [\""+fix+"\"],\n", 1))
			output, messages, err := w.bazel("test", "--test_output=errors", "--experimental_ui_max_stdouterr_bytes=-1", verifyTests[trial.example])
			if err == nil {
				t.Error("the test passes without the fix")
			}
			wantContains(t, output+messages, trial.want)
		})
	}
}

func TestReproducibleDubboOutput(t *testing.T) {
	for _, name := range []string{"dubbo-zookeeper", "dubbo-styles", "dubbo-nacos"} {
		t.Run(name, func(t *testing.T) {
			w := example(t, checkout(t), name)
			t.Cleanup(func() { w.run("shutdown") })
			w.wantSameBytes("server", "dubbo-aot.jar")
			w.repeatStep("server", "dubbo", withoutRehearsal)
		})
	}
}
