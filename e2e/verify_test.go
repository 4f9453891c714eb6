//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

const verifyModule = `
bazel_dep(name = "rules_java")
bazel_dep(name = "rules_jvm_external")

maven = use_extension("@rules_jvm_external//:extensions.bzl", "maven")
maven.install(
    artifacts = ["junit:junit", "org.junit.jupiter:junit-jupiter-engine", "org.junit.jupiter:junit-jupiter-api", "org.junit.platform:junit-platform-launcher"],
    boms = ["org.springframework.boot:spring-boot-dependencies:3.5.16"],
)
use_repo(maven, "maven")
`

func TestRulesVerify(t *testing.T) {
	w := imageWorkspace(t, "verify")
	w.writeModule(verifyModule)
	const canary = "canary-in-the"
	w.env = []string{"TOKEN=" + canary + "-environment"}

	w.run("run", "//:stored.update")
	stored := w.read("reachability-metadata.json")
	wantContains(t, stored, `"typeReached": "shop.Shop"`, `"type": "shop.Shop$Card"`, `"type": "shop.Shop$Cash"`)

	results, messages, _ := w.bazel("test", everyOutput, "--keep_going", "--build_tests_only", "--test_env=TOKEN", "//:all")
	for name, log := range map[string][]string{
		"by_environment": nil, "by_file": nil, "old_tests": nil, "stored_test": nil, "stored_tests": nil, "suppressed": nil,
		"all_tests": {"2 tests passed", "libapp.jar!/shop/Shop.java:19: shop.Shop.pay calls the constructor shop.Shop$Card()", `reflection = ["shop.Shop$Card"],`},
		"failing":   {"expected: <Cheque>", "[workload-failed]"},
		"no_tests":  {"[workload-empty]"},
	} {
		_, status, _ := strings.Cut(results, "//:"+name+" ")
		if status, _, _ = strings.Cut(status, "\n"); strings.Contains(status, "PASSED") != (log == nil) {
			t.Fatalf("%s: %q\n%s%s", name, status, results, messages)
		}
		output := w.read("bazel-testlogs/" + name + "/test.log")
		if wantContains(t, output, log...); strings.Contains(output, canary) {
			t.Errorf("the log of %s holds a secret:\n%s", name, output)
		}
	}
	cached := w.read("bazel-bin/cached.hints/reachability-metadata.json")
	if strings.Contains(cached+stored, canary) || strings.Contains(cached, "Cash") {
		t.Errorf("the hints hold too much:\n%s%s", cached, stored)
	}
	if compiled, _ := filepath.Glob(filepath.Join(w.dir, "bazel-bin", "*_image.log")); len(compiled) > 0 {
		t.Errorf("the builder ran: %v", compiled)
	}

	w.write("bad/BUILD.bazel", `load("@rules_aot//rules:defs.bzl", "native_verify_test")
native_verify_test(name = "idle", image = "//:cash_image", start_app = False)`)
	wantContains(t, w.fail("build", "//bad:idle"), "need a driver")

	w.write("reachability-metadata.json", strings.Replace(stored, "Shop$Card", "Shop", 1))
	log, _, _ := w.bazel("test", "--test_output=errors", "//:stored_test")
	wantContains(t, log, "+ reflection shop.Shop$Card", "- reflection shop.Shop", "fix: bazel run //:stored.update")
	if w.run("run", "//:stored.update"); w.read("reachability-metadata.json") != stored {
		t.Errorf("a second update wrote:\n%s", w.read("reachability-metadata.json"))
	}
}
