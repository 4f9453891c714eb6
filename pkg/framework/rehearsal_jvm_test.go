//go:build jvm && linux

package framework_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/dubbo"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
)

type rehearsed struct{ outside }

func (r rehearsed) Rehearsal() framework.Framework { return r }

// withoutJava is a home that passes for the JDK, so a step that succeeds with it has started no JVM.
func withoutJava(t *testing.T) string {
	t.Helper()
	release, err := os.ReadFile(filepath.Join(os.Getenv("GRAALVM_HOME"), "release"))
	if err != nil {
		t.Fatal(err)
	}
	return jartest.Dir(t, jartest.Files{"release": string(release)})
}

func openPath(t *testing.T, paths ...string) *classpath.Path {
	t.Helper()
	path, err := classpath.Open(t.Context(), classpath.Sources(paths...))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// rehearse returns the application with a rehearsal on all but its first entry.
func (a app) rehearse(t *testing.T, step framework.Framework) app {
	t.Helper()
	libraries := a.Request
	libraries.ClassPath, libraries.MainClass = openPath(t, a.paths[1:]...), ""
	a.Rehearsal = filepath.Join(t.TempDir(), "rehearsal")
	if err := framework.Rehearse(t.Context(), step, libraries, a.Rehearsal); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestRehearsalHoldsUntilAnEntryCouldChangeTheResult(t *testing.T) {
	t.Parallel()
	const seeker = `public class Seeker { public static void main(String[] args) throws Exception {
		try { Class.forName("optional.Extra"); } catch (ClassNotFoundException absent) {}
		ClassLoader.getSystemResources("scanned/dir");
		String text = Seeker.class.getResource("/settings.txt") + " " + Class.forName("lib.Used").getName();
		java.nio.file.Files.writeString(java.nio.file.Path.of(args[0], "Made.java"), "class Made { String text = \"" + text + "\"; }");
	}}`
	step := rehearsed{func(w *framework.Workspace) error {
		return w.Run(t.Context(), framework.Program{Main: "Seeker", Files: map[string]string{"Seeker.java": seeker}, Args: []string{w.Sources}, Rehearsable: true})
	}}
	used, mine := jartest.Class{Name: "lib.Used", Super: "java.lang.Object"}, jartest.Classes(jartest.Class{Name: "a.Main"})
	own := func(files jartest.Files) string { return jartest.Jar(t, "own.jar", files) }
	lib, other := jartest.Jar(t, "lib.jar", jartest.Classes(used)), jartest.Jar(t, "other.jar", jartest.Files{"other": "1"})
	a := app{paths: []string{own(mine), lib, other}}
	a.Request = framework.Request{ClassPath: openPath(t, a.paths...), JavaHome: os.Getenv("GRAALVM_HOME"), GraalVM: "25"}
	want := a.process(t, step)
	assertContains(t, readJar(t, want)["Made.class"], "null lib.Used")
	a = a.rehearse(t, step)
	a.JavaHome = withoutJava(t)

	patched := jartest.Classes(jartest.Class{Name: used.Name, Strings: []string{"patched"}})
	entries := func(paths ...string) func(*app) { return func(a *app) { a.ClassPath = openPath(t, paths...) } }
	for name, change := range map[string]func(*app){
		"nothing":                    func(*app) {},
		"an edit":                    entries(own(jartest.Files{"settings": "", "lib/notes.txt": ""}.With(jartest.Class{Name: "a.Edited"})), lib, other),
		"an entry between libraries": entries(lib, own(mine), other),
		"a class that is hidden":     entries(lib, other, own(patched)),
	} {
		t.Run("holds after "+name, func(t *testing.T) {
			changed := a
			change(&changed)
			assertSameBytes(t, want, changed.process(t, step))
		})
	}
	for name, change := range map[string]func(*app){
		"a class that was absent":    entries(own(jartest.Classes(jartest.Class{Name: "optional.Extra"})), lib, other),
		"a resource that was sought": entries(lib, other, own(jartest.Files{"settings.txt": ""})),
		"a file in a sought folder":  entries(own(jartest.Files{"scanned/dir/deep/file": ""}), lib, other),
		"a class that hides another": entries(own(patched), lib, other),
		"another version of a jar":   entries(lib, jartest.Jar(t, "other.jar", jartest.Files{"other": "2"})),
		"a library less":             entries(own(mine), lib),
		"libraries in another order": entries(other, lib),
		"a property":                 func(a *app) { a.Properties = map[string]string{"k": "v"} },
		"another JDK":                func(a *app) { a.JavaHome = jartest.Dir(t, jartest.Files{"release": "JAVA_VERSION=21"}) },
		"another GraalVM":            func(a *app) { a.GraalVM = "21" },
	} {
		t.Run("ends with "+name, func(t *testing.T) {
			changed := a
			change(&changed)
			_, err := changed.tryProcess(t, step)
			assertFails(t, err, "[no-jdk]")
		})
	}
}

func TestFailedRehearsalLeavesTheFaultToTheStep(t *testing.T) {
	t.Parallel()
	step := rehearsed{func(w *framework.Workspace) error {
		return w.AddFiles(map[string]string{"A.java": "class A extends Absent {}"})
	}}
	a := app{Request: emptyRequest(t), paths: []string{"", jartest.Jar(t, "a.jar", jartest.Files{"a": ""})}}
	a.JavaHome = os.Getenv("GRAALVM_HOME")
	_, err := a.rehearse(t, step).tryProcess(t, step)
	assertFails(t, err, "[generated-code]", "class Absent")
}

func TestRehearsedDubboStepNeedsNoJVM(t *testing.T) {
	t.Parallel()
	a := newApp(t, "dubbo", "shop.App")
	a.paths[0] = jartest.Dir(t, jartest.Classes(jartest.Class{Name: "shop.App"}))
	a.ClassPath = openPath(t, a.paths...)
	want := a.process(t, dubbo.RPC{})
	a = a.rehearse(t, dubbo.RPC{})
	a.JavaHome = withoutJava(t)
	assertSameBytes(t, want, a.process(t, dubbo.RPC{}))

	registrar := jartest.Jar(t, "registrar.jar", jartest.Files{"META-INF/dubbo/org.apache.dubbo.aot.api.ProxyDescriberRegistrar": ""})
	a.paths, a.JavaHome = append(slices.Clone(a.paths), registrar), os.Getenv("GRAALVM_HOME")
	a = a.rehearse(t, dubbo.RPC{})
	a.ClassPath, a.JavaHome = openPath(t, a.paths...), withoutJava(t)
	_, err := a.tryProcess(t, dubbo.RPC{})
	assertFails(t, err, "[no-jdk]")
}

func TestSpringRehearsalHoldsItsHelpers(t *testing.T) {
	t.Parallel()
	a := newApp(t, "dubbo", "shop.App").rehearse(t, spring.Boot{})
	notes, err := os.ReadFile(a.Rehearsal)
	if err != nil {
		t.Fatal(err)
	}
	// The step fails for lack of the class only if it takes its helpers from the rehearsal.
	const helper = "rulesaot/spring/FrozenBeans.class"
	a.Rehearsal = filepath.Join(jartest.Dir(t, jartest.Files{"notes": strings.Replace(string(notes), helper, "renamed", 1)}), "notes")
	_, err = a.tryProcess(t, spring.Boot{})
	assertFails(t, err, "[process-failed]", "rulesaot.spring.FrozenBeans")
}
