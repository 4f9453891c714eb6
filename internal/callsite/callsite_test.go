package callsite_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/callsite"
	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
)

func merge(t testing.TB, sources []classpath.Source, request manifest.Request) callsite.Request {
	t.Helper()
	var err error
	if request.ClassPath, err = classpath.Open(t.Context(), sources); err != nil {
		t.Fatal(err)
	}
	merged, err := manifest.Merge(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return callsite.Request{Manifest: merged.Manifest, ClassPath: request.ClassPath}
}

func check(t testing.TB, sources []classpath.Source, request manifest.Request, arguments ...string) []*diag.Error {
	t.Helper()
	program := merge(t, sources, request)
	program.Arguments = arguments
	findings, err := callsite.Check(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

type (
	class  = jartest.Class
	member = jartest.Member
	code   = []jartest.Instruction
)

const mapper = "com.fasterxml.jackson.databind.ObjectMapper"

var order = class{Name: "shop.Order", Fields: []member{{Name: "id", Descriptor: "I"}}, Methods: []member{{Name: "<init>", Descriptor: "()V"}}}

func mainClass(body ...jartest.Instruction) class {
	return class{Name: "shop.App", SourceFile: "App.java", Methods: []member{jartest.Main(body...)}}
}

func readValue(target string) code {
	return code{
		jartest.Null, jartest.Null, jartest.Literal(target),
		jartest.CallVirtual(mapper, "readValue", "(Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;"), jartest.Pop,
	}
}

func staticMethod(className string, body ...jartest.Instruction) class {
	return class{Name: className, Methods: []member{{Name: "run", Descriptor: "()V", Flags: jartest.Public | jartest.Static, Code: append(body, jartest.Return)}}}
}

func own(t testing.TB, files jartest.Files) classpath.Source {
	return classpath.Source{Path: jartest.Jar(t, "app.jar", files), Own: true}
}

func summary(findings []*diag.Error) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, fmt.Sprint(finding.Severity, " ", finding.Subject))
	}
	return strings.Join(lines, ", ")
}

func TestWhoseCodeCounts(t *testing.T) {
	reader := staticMethod("shop.Reader", readValue(order.Name)...)
	call := jartest.CallStatic(reader.Name, "run", "()V")
	for name, c := range map[string]struct {
		own, library, generated []class
		mainClass, want         string
	}{
		"called":               {own: []class{mainClass(call), reader}, mainClass: "shop.App", want: "error shop.Order"},
		"never called":         {own: []class{mainClass(), reader}, mainClass: "shop.App"},
		"no main class":        {own: []class{reader}, want: "warning shop.Order"},
		"in a library":         {own: []class{mainClass(call)}, library: []class{reader}, mainClass: "shop.App"},
		"in generated code":    {own: []class{mainClass(call)}, generated: []class{reader}, mainClass: "shop.App"},
		"from generated code":  {own: []class{mainClass(), reader}, generated: []class{staticMethod("shop.Beans", call)}, mainClass: "shop.App", want: "error shop.Order"},
		"from an unused proxy": {own: []class{mainClass(), reader}, generated: []class{staticMethod("shop.Bean$$CGLIB", call)}, mainClass: "shop.App"},
	} {
		generated := jartest.Jar(t, "aot.jar", jartest.Classes(c.generated...))
		sources := []classpath.Source{
			{Path: generated}, own(t, jartest.Classes(c.own...).With(order)), {Path: jartest.Jar(t, "lib.jar", jartest.Classes(c.library...))},
		}
		if got := summary(check(t, sources, manifest.Request{MainClass: c.mainClass, FrameworkJars: []string{generated}})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatElseRegisters(t *testing.T) {
	body := append(readValue(order.Name), jartest.Text("data.txt"),
		jartest.CallStatic("java.lang.ClassLoader", "getSystemResource", "(Ljava/lang/String;)Ljava/net/URL;"), jartest.Pop,
		jartest.Text("texts"), jartest.CallStatic("java.util.ResourceBundle", "getBundle", "(Ljava/lang/String;)Ljava/util/ResourceBundle;"), jartest.Pop)
	sources := []classpath.Source{
		own(t, jartest.Classes(order, mainClass(body...))),
		{Path: jartest.Jar(t, "lib.jar", jartest.Files{"data.txt": "", "texts.properties": ""})},
	}
	for argument, want := range map[string]string{
		"-O2":                               "error shop.Order, error data.txt, error texts",
		"--features=shop.Registrar":         "warning shop.Order, warning data.txt, warning texts",
		"-H:Preserve=package=shop":          "warning shop.Order, warning data.txt, warning texts",
		`-H:IncludeResources=.*\.txt`:       "error shop.Order, error texts",
		"-H:IncludeResourceBundles=a,texts": "error shop.Order, error data.txt",
	} {
		if got := summary(check(t, sources, manifest.Request{MainClass: "shop.App"}, argument)); got != want {
			t.Errorf("%s: got %q, want %q", argument, got, want)
		}
	}
}

func TestInitializerAtBuildTime(t *testing.T) {
	app := mainClass()
	app.Methods = append(app.Methods, member{Name: "<clinit>", Descriptor: "()V", Flags: jartest.Static, Code: append(readValue(order.Name), jartest.Return)})
	sources := []classpath.Source{own(t, jartest.Classes(order, app))}
	for argument, want := range map[string]string{"--initialize-at-build-time=shop": "", "--initialize-at-build-time=other": "error shop.Order"} {
		if got := summary(check(t, sources, manifest.Request{MainClass: app.Name}, argument)); got != want {
			t.Errorf("%s: got %q, want %q", argument, got, want)
		}
	}
}

func TestWhatChangesTheBinding(t *testing.T) {
	const databind = "com.fasterxml.jackson.databind."
	mixIn := class{Name: "shop.MixIn", Annotations: []jartest.Annotation{{
		Type: "org.springframework.boot.jackson.JsonMixin", Values: map[string]any{"value": []any{jartest.ClassValue(order.Name)}},
	}}}
	adapter := func(kind string) class {
		return class{Name: "shop.Adapter", Super: databind + kind, Signature: "L" + strings.ReplaceAll(databind, ".", "/") + kind + "<Lshop/Order;>;"}
	}
	instantiate := code{jartest.New("shop.Adapter"), jartest.Pop}
	for name, c := range map[string]struct {
		body  code
		class class
		want  string
	}{
		"a deserializer":         {instantiate, adapter("JsonDeserializer"), ""},
		"an unused deserializer": {nil, adapter("JsonDeserializer"), "error shop.Order"},
		"a serializer":           {instantiate, adapter("JsonSerializer"), "error shop.Order"},
		"a mix-in of Spring's":   {nil, mixIn, "warning shop.Order"},
		"a modifier": {
			code{jartest.Null, jartest.Null, jartest.CallVirtual(databind+"module.SimpleModule", "setDeserializerModifier", "(Ljava/lang/Object;)V")},
			class{Name: "shop.Other"}, "warning shop.Order",
		},
	} {
		files := jartest.Files{"META-INF/native-image/reflect-config.json": `[{"name": "shop.MixIn"}]`}.
			With(order, c.class, mainClass(slices.Concat(c.body, readValue(order.Name))...))
		if got := summary(check(t, []classpath.Source{own(t, files)}, manifest.Request{MainClass: "shop.App"})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestDamagedCode(t *testing.T) {
	program := merge(t, []classpath.Source{own(t, jartest.Classes(mainClass(jartest.Raw(255))))}, manifest.Request{MainClass: "shop.App"})
	if _, err := callsite.Check(t.Context(), program); err == nil || !strings.Contains(err.Error(), "app.jar!/shop/App.class: in the method main") {
		t.Errorf("got %v", err)
	}
}

func TestCancellation(t *testing.T) {
	program := merge(t, []classpath.Source{own(t, jartest.Classes(mainClass()))}, manifest.Request{MainClass: "shop.App"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := callsite.Check(ctx, program); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
