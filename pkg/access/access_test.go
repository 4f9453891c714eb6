package access_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

type members = []jartest.Member

func classPath(t *testing.T) *classpath.Path {
	t.Helper()
	constructor := jartest.Member{Name: "<init>", Descriptor: "()V"}
	own := jartest.Classes(
		jartest.Class{Name: "a.Base", Methods: members{{Name: "inherited", Descriptor: "()V"}, {Name: "replaced", Descriptor: "()V"}}},
		jartest.Class{
			Name: "a.Bean", Super: "a.Base",
			Fields: members{{Name: "items", Descriptor: "Ljava/util/List;", Signature: "Ljava/util/List<La/Item;>;", Flags: jartest.Private}},
			Methods: members{
				constructor, {Name: "replaced", Descriptor: "()V"},
				{Name: "run", Descriptor: "(I)V"}, {Name: "run", Descriptor: "([La/Named;)V", Flags: jartest.Private},
			},
		},
		jartest.Class{Name: "a.Bean$Nested"}, jartest.Class{Name: "a.Item"}, jartest.Class{Name: "a.Named"}, jartest.Class{Name: "a.Dead"},
		jartest.Class{Name: "a.Point", Components: members{{Name: "x", Descriptor: "I"}}, Methods: members{{Name: "x", Descriptor: "()I"}}},
		jartest.Class{Name: "a.Mark", Flags: jartest.AnnotationType, Methods: members{{Name: "value", Descriptor: "()I"}}},
		jartest.Class{Name: "a.Provider", Methods: members{constructor}},
	)
	library := jartest.Files{"META-INF/services/java.lang.Runnable": "a.Provider # the one\r\n", "l/x.txt": "", "l/m.properties": "", "l/m_de.properties": ""}
	path, err := classpath.Open(t.Context(), []classpath.Source{{Path: jartest.Dir(t, own), Own: true}, {Path: jartest.Dir(t, library)}})
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func class(name string) access.Access { return access.Access{Kind: access.Class, Class: name} }

func method(class, name string, parameters ...string) access.Access {
	return access.Access{Kind: access.Method, Class: class, Name: name, Parameters: parameters}
}

func of(kind access.Kind, class string) access.Access { return access.Access{Kind: kind, Class: class} }

func use(a access.Access) access.Access {
	a.Use = true
	return a
}

var (
	items  = access.Access{Kind: access.Field, Class: "a.Bean", Name: "items"}
	text   = access.Access{Kind: access.Resource, Name: "l/x.txt"}
	bundle = access.Access{Kind: access.Bundle, Name: "l.m"}
	german = access.Access{Kind: access.Bundle, Name: "l.m", Locale: "de"}
	proxy  = access.Access{Kind: access.Proxy, Interfaces: []string{"a.A", "a.B"}}
)

type accesses = []access.Access

func TestAllows(t *testing.T) {
	path := classPath(t)
	for _, c := range []struct {
		kind             metadata.Kind
		json, graalVM    string
		allowed, refused accesses
	}{{
		kind: metadata.Reflect, json: `[]`,
		allowed: accesses{
			class("a.Absent"), method("a.Bean", "absent"), {Kind: access.Resource, Name: "absent.txt"}, of(access.Fields, "a.Item"),
			class("a.Base"), class("a.Provider"), use(of(access.Constructor, "a.Provider")), use(method("a.Mark", "value")),
			{Kind: access.Proxy, Interfaces: []string{"a.Mark"}}, {Kind: access.Resource, Name: "META-INF/services/java.lang.Runnable"},
			of(access.Array, "a.Named[]"), of(access.Binding, "a.Item"),
		},
		refused: accesses{
			class("a.Bean"), class("a.Item"), items, of(access.Methods, "a.Bean"), of(access.NestedClasses, "a.Bean"), text, bundle, proxy,
			of(access.RecordComponents, "a.Point"), of(access.Allocation, "a.Bean"), of(access.Array, "a.Item[]"), of(access.Binding, "a.Bean"),
			of(access.Serialization, "a.Bean"), of(access.Definition, "a.New"), {Kind: access.Resource, Name: "l/"},
		},
	}, {
		kind: metadata.Reflect, json: `[{"name": "a.Bean"}]`,
		allowed: accesses{class("a.Bean")},
		refused: accesses{of(access.Constructor, "a.Bean"), of(access.Constructors, "a.Bean"), class("a.Bean[]"), class("a.Bean$Nested")},
	}, {
		kind: metadata.Reflect, json: `[{"name": "a.Bean", "queryAllDeclaredMethods": true, "methods": [{"name": "run", "parameterTypes": ["int"]}]}]`,
		allowed: accesses{use(method("a.Bean", "run", "int")), method("a.Bean", "run", "a.Named[]"), of(access.Methods, "a.Bean"), class("a.Named[]")},
		refused: accesses{use(method("a.Bean", "run", "a.Named[]")), method("a.Bean", "inherited"), {Kind: access.Methods, Class: "a.Bean", Public: true}},
	}, {
		kind: metadata.Reflect, json: `[{"name": "a.Bean", "allPublicMethods": true}]`,
		allowed: accesses{use(method("a.Base", "inherited")), use(method("a.Bean", "replaced")), use(method("java.lang.Object", "toString"))},
		refused: accesses{method("a.Base", "replaced"), method("a.Bean", "run", "a.Named[]")},
	}, {
		kind: metadata.Reflect, json: `[{"name": "a.Bean", "allDeclaredFields": true, "unsafeAllocated": true}, {"name": "a.Point", "methods": [{"name": "x"}]}]`,
		allowed: accesses{use(items), class("a.Item"), of(access.Allocation, "a.Bean"), of(access.Binding, "a.Bean"), of(access.RecordComponents, "a.Point")},
	}, {
		kind: metadata.Unified, json: `{"reflection": [{"type": "a.Bean"}]}`,
		allowed: accesses{items, method("a.Bean", "inherited"), of(access.Fields, "a.Bean"), of(access.NestedClasses, "a.Bean"), class("a.Bean$Nested")},
		refused: accesses{use(items), use(of(access.Constructor, "a.Bean")), of(access.Binding, "a.Bean")},
	}, {
		kind: metadata.Unified, json: `{"reflection": [{"type": "a.Bean"}]}`, graalVM: "21",
		allowed: accesses{of(access.Methods, "a.Bean")},
		refused: accesses{items, of(access.Fields, "a.Bean")},
	}, {
		kind: metadata.Reflect,
		json: `[{"name": "a.Bean", "condition": {"typeReachable": "a.Named"}}, {"name": "a.Point", "condition": {"typeReachable": "a.Dead"}},
			{"name": "a.Item", "condition": {"typeReachable": "a.Absent"}}]`,
		allowed: accesses{class("a.Bean")},
		refused: accesses{class("a.Point"), class("a.Item")},
	}, {
		kind: metadata.Serialization, json: `[{"name": "a.Bean"}]`,
		allowed: accesses{of(access.Serialization, "a.Bean"), class("a.Bean"), use(items)},
		refused: accesses{of(access.Serialization, "a.Base"), of(access.LambdaSerialization, "a.Bean")},
	}, {
		kind: metadata.Proxy, json: `[["a.A", "a.B"]]`,
		allowed: accesses{proxy},
		refused: accesses{{Kind: access.Proxy, Interfaces: []string{"a.B", "a.A"}}},
	}, {
		kind: metadata.Resource, json: `{"resources": {"includes": [{"pattern": "l/.*"}], "excludes": [{"pattern": ".*txt"}]}}`,
		allowed: accesses{bundle, german, {Kind: access.Resource, Name: "l/"}},
		refused: accesses{text},
	}, {
		kind: metadata.Resource, json: `{"bundles": [{"name": "l.m"}], "globs": [{"glob": "**", "module": "java.base"}]}`,
		allowed: accesses{bundle, {Kind: access.Resource, Name: "l/m.properties"}},
		refused: accesses{german, text},
	}, {
		kind: metadata.Resource, json: `{"bundles": [{"name": "l.m", "locales": ["de-CH"]}]}`,
		allowed: accesses{bundle, german},
	}} {
		registry := newRegistry(t, path, c.kind, c.json, c.graalVM)
		for want, list := range map[bool]accesses{true: c.allowed, false: c.refused} {
			for _, a := range list {
				if registry.Allows(a) != want {
					t.Errorf("with %s on GraalVM %q, allowed is not %v for code that %s", c.json, c.graalVM, want, a)
				}
			}
		}
	}
}

func newRegistry(t *testing.T, path *classpath.Path, kind metadata.Kind, json, graalVM string) *access.Registry {
	t.Helper()
	hints, err := metadata.Parse(kind, []byte(json), diag.Position{})
	if err != nil {
		t.Fatal(err)
	}
	return access.New(&aotv1.Manifest{Hints: hints, GraalvmVersion: graalVM}, path)
}

func TestTypeReachedWaitsForTheClassButNotWithQueries(t *testing.T) {
	const json = `{"reflection": [{"type": "a.Bean", "condition": {"typeReached": "a.Named"}, "allDeclaredFields": true}]}`
	before := access.Situation{Initialized: func(string) bool { return false }}
	after := access.Situation{Initialized: func(class string) bool { return class == "a.Named" }}
	allowed, waiting := access.Verdict{Allowed: true}, access.Verdict{Unmet: "a.Named"}
	for _, c := range []struct {
		graalVM   string
		access    access.Access
		situation access.Situation
		want      access.Verdict
	}{
		{"25", use(items), before, waiting}, {"25", class("a.Bean"), before, waiting}, {"25", items, before, allowed},
		{"25", use(items), after, allowed}, {"21", use(items), before, allowed}, {"25", text, before, access.Verdict{}},
	} {
		if got := newRegistry(t, classPath(t), metadata.Unified, json, c.graalVM).Judge(c.access, c.situation); got != c.want {
			t.Errorf("on GraalVM %s code that %s gets %+v", c.graalVM, c.access, got)
		}
	}
}

func TestTheHintOfAnAccessAllowsIt(t *testing.T) {
	path := classPath(t)
	for _, a := range (accesses{
		class("a.Bean"), items, use(items), use(of(access.Constructor, "a.Bean")), use(method("a.Bean", "run", "a.Named[]")), text, bundle, german, proxy,
		of(access.Fields, "a.Bean"), of(access.Methods, "a.Bean"), of(access.RecordComponents, "a.Point"), of(access.Allocation, "a.Bean"),
		of(access.Array, "a.Item[]"), of(access.Serialization, "a.Bean"), of(access.Binding, "a.Bean"), {Kind: access.Resource, Name: "l/"},
		{Kind: access.LambdaSerialization, Class: "a.Bean", Interfaces: []string{"a.A"}},
	}) {
		for _, graalVM := range []string{"21", "25"} {
			m := &aotv1.Manifest{Hints: []*aotv1.Hint{a.Hint()}, GraalvmVersion: graalVM}
			if err := metadata.Validate(m.GetHints(), diag.Position{}); err != nil || !access.New(m, path).Allows(a) {
				t.Errorf("on GraalVM %s, %v does not serve code that %s: %v", graalVM, a.Hint(), a, err)
			}
		}
	}
}

func TestASubstitutedMethodDoesNotRun(t *testing.T) {
	const annotate = "com.oracle.svm.core.annotate."
	path, err := classpath.Open(t.Context(), classpath.Sources(jartest.Dir(t, jartest.Classes(jartest.Class{
		Name:        "l.Target_Engine",
		Annotations: []jartest.Annotation{{Type: annotate + "TargetClass", Values: map[string]any{"className": "l.Engine"}}},
		Methods: members{
			{Name: "start", Descriptor: "()V", Annotations: []jartest.Annotation{{Type: annotate + "Substitute"}}},
			{Name: "stop", Descriptor: "()V", Annotations: []jartest.Annotation{{Type: annotate + "Alias"}}},
		},
	}))))
	if err != nil {
		t.Fatal(err)
	}
	if registry := access.New(&aotv1.Manifest{}, path); registry.Runs("l.Engine", "start") || !registry.Runs("l.Engine", "stop") {
		t.Error("want only start to be replaced")
	}
}

func TestTheNearestInitializationOptionHolds(t *testing.T) {
	registry := access.New(&aotv1.Manifest{PropertiesFiles: []*aotv1.PropertiesFile{
		{Args: []string{"--initialize-at-build-time=a", "--initialize-at-run-time=a.b.Late"}},
	}}, classPath(t))
	for class, want := range map[string]bool{"a.b.Early": true, "a.b.Late": false, "ab.Other": false} {
		if registry.InitializedAtBuildTime(class) != want {
			t.Errorf("%s: want %v", class, want)
		}
	}
}

func TestOptionsIncludeResourcesAsHintsDo(t *testing.T) {
	path := classPath(t)
	for option, wanted := range map[string]access.Access{`-H:IncludeResources=l/.*\.txt`: text, "-H:IncludeResourceBundles=other,l.m": bundle} {
		inJar := &aotv1.Manifest{PropertiesFiles: []*aotv1.PropertiesFile{{Args: []string{option}}}}
		if access.New(nil, path).Allows(wanted) || !access.New(nil, path, option).Allows(wanted) || !access.New(inJar, path).Allows(wanted) {
			t.Errorf("%s does not decide whether the program %s", option, wanted)
		}
	}
}
