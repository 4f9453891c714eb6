//go:build linux

package main

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

// The driver's image is a program with its arguments and metadata appended. The real builder is tested in e2e.
const driver = `#!/bin/sh
name=$(sed -n 's|^"\.aot/out/\(.*\)"$|\1|p' .aot/native-image.args)
cat /bin/true .aot/native-image.args .aot/metadata/* >.aot/out/$name
[ $name != huge ] || truncate -s 151MB .aot/out/huge
echo '{}' >.aot/out/build-artifacts.json
`

func TestReleaseAll(t *testing.T) {
	method := jartest.Member{Name: "main", Descriptor: "([Ljava/lang/String;)V", Flags: jartest.Public | jartest.Static}
	jar := jartest.Zip(jartest.Files{"META-INF/MANIFEST.MF": "Main-Class: a.Main\n"}.With(jartest.Class{Name: "a.Main", Methods: []jartest.Member{method}}))
	dir := jartest.Dir(t, jartest.Files{
		"jdk/release": `JAVA_VERSION="25"`, "jdk/bin/native-image": driver, "bin/cc": "#!/bin/sh\necho '#define __GLIBC__ 2'",
		"orders.jar": jar, "huge.jar": jar,
	})
	t.Chdir(dir)
	if err := errors.Join(os.Chmod("jdk/bin/native-image", 0o755), os.Chmod("bin/cc", 0o755)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GRAALVM_HOME", "jdk")
	t.Setenv("PATH", dir+"/bin")
	t.Setenv("AOT_CACHE_DIR", t.TempDir())

	var output strings.Builder
	const noDownload = ""
	if releaseAll(t.Context(), []string{"absent.jar", "huge.jar", "orders.jar"}, noDownload, &output) || !releaseAll(t.Context(), []string{"orders.jar"}, noDownload, &output) {
		t.Errorf("want a failure and then a success:\n%s", &output)
	}
	image, _ := os.ReadFile("orders")
	bill, _ := os.ReadFile("orders.cdx.json")
	for text, parts := range map[string][]string{
		output.String(): {"[missing-file]", "ask the platform team", "orders.jar: compile done\norders.jar: compile cached\n"},
		string(image):   {`"-O2"`, "java.util.UUID"},
		string(bill):    {"CycloneDX", `"orders"`},
	} {
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("missing %q in %.500q", part, text)
			}
		}
	}
}
