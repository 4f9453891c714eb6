//go:build jvm && linux

package framework_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/pkg/framework/dubbo"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

// The runs share one port, so they follow each other.
func TestDubboCallsWork(t *testing.T) {
	t.Parallel()
	a := newApp(t, "dubbo", "shop.App")
	springJar, dubboJar := a.process(t, spring.Boot{}), a.process(t, dubbo.RPC{})
	assertContains(t, a.run(t, springJar, dubboJar),
		"pinged pong", "placed OPEN 1.50 gift", "paid Receipt[id=7]", "tax 19",
		"caught java.lang.IllegalArgumentException: no items", "caught shop.Orders$OutOfStock: 2 left of rare")

	files := readJar(t, dubboJar)
	const hints = "META-INF/native-image/dubbo/"
	for _, class := range []string{"org/apache/dubbo/rpc/Protocol$Adaptive.class", "shop/Tax$Adaptive.class"} {
		if files[class] == "" {
			t.Error("the jar lacks", class)
		}
	}
	assertContains(t, files[hints+"adaptive/reflect-config.json"], `"org.apache.dubbo.rpc.Protocol$Adaptive"`, `"shop.Tax$Adaptive"`)
	assertContains(t, files[hints+"lookups/reflect-config.json"], `"com.alibaba.fastjson2.JSON"`, `"com.alibaba.fastjson2.JSONB"`)
	assertContains(t, files[hints+"settings/reflect-config.json"], `"org.apache.dubbo.config.nested.TripleConfig"`)
	assertContains(t, files[hints+"payloads/reflect-config.json"], `"shop.Orders$Receipt"`, `"shop.Orders$Gift"`, `"java.lang.IllegalArgumentException"`)
	for range *runs - 1 {
		assertSameBytes(t, dubboJar, a.rehearse(t, dubbo.RPC{}).process(t, dubbo.RPC{}))
	}

	a.DisabledFixes = []string{"fastjson2-records", "dubbo-bean-references"}
	t.Run("without fastjson2-records", func(t *testing.T) {
		assertContains(t, a.run(t, springJar, a.process(t, dubbo.RPC{})), "can't get field offset on a record class")
	})
	t.Run("without dubbo-bean-references", func(t *testing.T) {
		assertContains(t, a.run(t, a.process(t, spring.Boot{}), dubboJar), "The interface class of ReferenceBean is not initialized")
	})
}

func TestSpringStepFailsWithoutDubboJSONFix(t *testing.T) {
	t.Parallel()
	a := newApp(t, "dubbo", "shop.App")
	a.DisabledFixes = []string{"dubbo-json-providers", "dubbo-bean-references"}
	_, err := a.tryProcess(t, spring.Boot{})
	assertFails(t, err, "[process-failed]", "NoClassDefFoundError: com/alibaba/fastjson/JSONException")
}

func TestDubboWithoutItsProcessorFailsEarly(t *testing.T) {
	a := newApp(t, "dubbo", "shop.App", "dubbo-native")
	a.JavaHome = ""
	_, err := a.tryProcess(t, dubbo.RPC{})
	assertFails(t, err, "[dubbo-missing-artifact]", "org.apache.dubbo:dubbo-native:3.3.6")
}
