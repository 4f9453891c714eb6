//go:build e2e

package e2e

import (
	"strings"
	"testing"
)

// copyOfExample is an example in a new directory, whose files a test may change.
func copyOfExample(t *testing.T, name string) *workspace {
	w := example(t, copyCheckout(t), name)
	t.Cleanup(func() { w.run("clean", "--expunge") })
	return w
}

// TestFaultsOfSpringLibraries turns known fixes off, and sees that the examples' verify tests find each fault.
func TestFaultsOfSpringLibraries(t *testing.T) {
	type trial struct {
		disabled string
		want     []string
	}
	for name, trials := range map[string][]trial{
		"spring-jpa": {{
			`"hibernate-lazy-proxies", "hibernate-loggers", "spring-binding-errors", "thymeleaf-expression-objects"`,
			[]string{"defines the class example.Author$HibernateProxy", "DeprecationLogger_$logger", "FieldError.getField()", "Lists.isEmpty(java.util.List)"},
		}},
		"spring-mybatis": {
			{`"mybatis-mapper-beans"`, []string{"ConflictingBeanDefinitionException"}},
			{`"mybatis-reflection", "mybatis-spring-reflection"`, []string{"Slf4jImpl(java.lang.String)", "sql-error-codes.xml", "SqlSessionFactoryBean()"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := copyOfExample(t, name)
			build := w.read("BUILD.bazel")
			for _, trial := range trials {
				w.write("BUILD.bazel", strings.Replace(build, "\nnative_image(\n", "\nnative_image(\n    disabled_fixes = ["+trial.disabled+"],\n", 1))
				output, messages, err := w.bazel(append([]string{"test", "--test_output=errors", "//:workload_verify_test"}, w.serverFlags()...)...)
				if err == nil {
					t.Errorf("the test passes without %s", trial.disabled)
				}
				wantContains(t, output+messages, trial.want...)
			}
		})
	}
}

// TestReproducibleSpringOutput runs each example's AOT step in two directories, without a cache.
func TestReproducibleSpringOutput(t *testing.T) {
	for _, name := range []string{"spring-jpa", "spring-mybatis", "spring-webflux"} {
		t.Run(name, func(t *testing.T) {
			var jars []string
			for range 2 {
				w := copyOfExample(t, name)
				w.run("build", "//:server", "--output_groups=framework_jars", "--modify_execution_info=NativeImage.*=+no-cache,Javac=+no-cache")
				jars = append(jars, w.read("bazel-bin/server.aot/spring-aot.jar"))
				w.run("shutdown")
			}
			wantContains(t, jars[0], "__ApplicationContextInitializer.class")
			if jars[0] != jars[1] {
				t.Error("two clean builds gave different jars")
			}
		})
	}
}
