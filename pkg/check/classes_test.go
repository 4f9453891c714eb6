package check_test

import (
	"fmt"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

const publicStatic = jartest.Public | jartest.Static

func TestMainClass(t *testing.T) {
	const missing, unusable = "error main-method-missing app.Main", "error main-class-unusable app.Main"
	plain, instance := method("<init>", "()V"), method("main", "()V")
	main := func(methods ...member) files { return classes(class{Name: "app.Main", Methods: methods}) }
	heir := class{Name: "app.Main", Super: "app.Base"}
	implementer := class{Name: "app.Main", Interfaces: list("app.Face"), Methods: []member{plain}}
	for name, c := range map[string]struct {
		app        files
		on21, on25 string
	}{
		"classic":                 {app: main(mainMethod(publicStatic))},
		"the C entry point":       {app: main(member{Name: "main", Descriptor: "(ILorg/graalvm/nativeimage/c/type/CCharPointerPointer;)I", Flags: jartest.Static})},
		"none":                    {main(plain), missing, missing},
		"instance":                {main(plain, instance), unusable, ""},
		"not public":              {main(mainMethod(jartest.Static)), unusable, ""},
		"inherited":               {classes(heir, class{Name: "app.Base", Methods: []member{mainMethod(publicStatic)}}), unusable, ""},
		"private":                 {main(mainMethod(jartest.Private | jartest.Static)), unusable, unusable},
		"with a result":           {main(member{Name: "main", Descriptor: "([Ljava/lang/String;)I", Flags: publicStatic}), unusable, unusable},
		"no plain constructor":    {main(method("<init>", "(I)V"), instance), unusable, unusable},
		"a default method":        {classes(implementer, class{Name: "app.Face", Flags: jartest.Interface, Methods: []member{instance}}), unusable, unusable},
		"an interface's static":   {classes(implementer, class{Name: "app.Face", Flags: jartest.Interface, Methods: []member{mainMethod(publicStatic)}}), unusable, unusable},
		"an absent superclass":    {classes(heir), unusable, unusable},
		"another class in a file": {files{"app/Main.class": string(class{Name: "com.app.Main"}.Bytes())}, unusable, unusable},
		"a circle":                {classes(heir, class{Name: "app.Base", Super: "app.Main"}), missing, missing},
	} {
		for graalVM, want := range map[string]string{"21": c.on21, "25": c.on25} {
			s := scenario{app: c.app, mainClass: "app.Main", graalVM: graalVM}
			if want != "" {
				s.want = list(want)
			}
			t.Run(name+" on "+graalVM, s.verify)
		}
	}
	verifyAll(t, map[string]scenario{
		"misspelt":           {app: main(mainMethod(publicStatic)), mainClass: "app.Mian", want: list("error main-class-missing app.Mian"), says: list(`set main_class = "app.Main"`)},
		"the JDK's":          {mainClass: "sun.tools.jar.Main"},
		"a preview on 21":    {app: main(plain, instance), mainClass: "app.Main", graalVM: "21", arguments: list("--enable-preview")},
		"another entry name": {app: main(plain), mainClass: "app.Main", arguments: list("-H:Method=start")},
		"damaged":            {app: files{"app/Main.class": "text"}, mainClass: "app.Main", want: list("error damaged-class")},
	})
}

func TestClassVersions(t *testing.T) {
	const java21, java25, preview = 65, 69, 0xFFFF
	library := classes(class{Name: "lib.New", Major: java25}).WithPom("org.lib:lib:1.0")
	multiRelease := files{"META-INF/MANIFEST.MF": "Multi-Release: true\n", "META-INF/versions/25/lib/Old.class": string(class{Name: "lib.Old", Major: java25}.Bytes())}
	wrongRelease := files{"META-INF/MANIFEST.MF": "Multi-Release: true\n", "META-INF/versions/21/lib/Old.class": string(class{Name: "lib.Old", Major: java25}.Bytes())}
	mostlyOld := classes(class{Name: "app.Main", Major: java25, Methods: []member{mainMethod(publicStatic)}})
	for i := range 500 {
		mostlyOld = mostlyOld.With(class{Name: fmt.Sprint("app.Old", i)})
	}
	verifyAll(t, map[string]scenario{
		"own code": {
			app: classes(class{Name: "app.A", Major: java25}), graalVM: "21", want: list("error class-too-new app.jar"),
			says: list("compiled for Java 25, which GraalVM 21 cannot load", "--java_language_version=21"),
		},
		"the same release":          {app: classes(class{Name: "app.A", Major: java25})},
		"the main class among many": {app: mostlyOld, mainClass: "app.Main", graalVM: "21", want: list("error class-too-new app.jar")},
		"a library in use":          {app: classes(class{Name: "app.A", Super: "lib.New"}), libraries: []files{library}, graalVM: "21", want: list("error class-too-new org.lib:lib")},
		"a library that may not be": {libraries: []files{library}, graalVM: "21", want: list("warning class-too-new org.lib:lib")},
		"a shadowed class":          {app: classes(class{Name: "lib.New"}), libraries: []files{library}, graalVM: "21", want: list("warning duplicate-class lib.New")},
		"a later release's class":   {libraries: []files{multiRelease.With(class{Name: "lib.Old"}, class{Name: "module-info", Major: java25})}, graalVM: "21"},
		"this release's class":      {libraries: []files{wrongRelease.With(class{Name: "lib.Old"})}, graalVM: "21", want: list("warning class-too-new lib0.jar")},
		"a preview":                 {app: classes(class{Name: "app.A", Major: java25, Minor: preview}), want: list("error class-too-new app.jar"), says: list(`add "--enable-preview" to extra_args`)},
		"a preview that is enabled": {app: classes(class{Name: "app.A", Major: java25, Minor: preview}), arguments: list("--enable-preview")},
		"enabled by a jar":          {app: files{properties: "JavaArgs=--enable-preview"}.With(class{Name: "app.A", Major: java25, Minor: preview})},
		"an older release's preview": {
			app: classes(class{Name: "app.A", Major: java21, Minor: preview}), arguments: list("--enable-preview"),
			want: list("error class-too-new app.jar"), says: list("preview features of Java 21"),
		},
	})
}

func TestDuplicateClasses(t *testing.T) {
	copies := func(text string) files {
		return classes(class{Name: "org.log.A", Strings: list(text)}, class{Name: "org.log.impl.B", Strings: list(text)})
	}
	verifyAll(t, map[string]scenario{
		"different": {libraries: []files{copies("a"), copies("b")}, want: list("warning duplicate-class org.log.*"), says: list("lib0.jar: its copy of org.log.A, org.log.impl.B", "lib1.jar is not")},
		"equal":     {libraries: []files{copies("a"), copies("a")}},
	})
}

func TestFrameworkVersions(t *testing.T) {
	for _, c := range []struct{ module, version, unfitFor string }{
		{"org.springframework.boot:spring-boot", "4.0.0-M1", "21"},
		{"org.springframework.boot:spring-boot", "3.5.16", ""},
		{"org.springframework.boot:spring-boot", "2.7.18", "any"},
		{"org.springframework:spring-core", "7.0.1", "21"},
		{"org.springframework.experimental:spring-native", "0.12.1", "any"},
		{"org.graalvm.truffle:truffle-api", "23.1.2", "25"},
		{"org.graalvm.truffle:truffle-api", "25.0.2", "21"},
	} {
		for _, graalVM := range list("21", "25") {
			s := scenario{libraries: []files{files{}.WithPom(c.module + ":" + c.version)}, graalVM: graalVM}
			if c.unfitFor == graalVM || c.unfitFor == "any" {
				s.want = list("warning framework-version " + c.module)
			}
			t.Run(c.module+":"+c.version+" on "+graalVM, s.verify)
		}
	}
}
