package jvm_test

import (
	"fmt"

	"github.com/rules-aot/rules_aot/pkg/jvm"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func ExampleOptions() {
	m := &aotv1.Manifest{
		FrameworkRuns: []*aotv1.FrameworkRun{{Framework: "spring", JvmProperties: []string{"spring.aot.enabled=true"}}},
		Fixes:         []*aotv1.AppliedFix{{Id: "dubbo-json-providers"}},
	}
	fmt.Println(jvm.Options(m))
	m.Fixes[0].Disabled = true
	fmt.Println(jvm.Options(m))
	// Output:
	// [-Dorg.graalvm.nativeimage.imagecode=agent -Dspring.aot.enabled=true -Ddubbo.json-framework.prefer=fastjson2]
	// [-Dorg.graalvm.nativeimage.imagecode=agent -Dspring.aot.enabled=true]
}
