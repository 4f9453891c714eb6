package dubbo

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

type (
	class   = jartest.Class
	members = []jartest.Member
	values  = map[string]any
)

func annotated(name string, elements values) []jartest.Annotation {
	return []jartest.Annotation{{Type: name, Values: elements}}
}

func mustDerive(t *testing.T, own jartest.Files, libraries ...jartest.Files) derived {
	t.Helper()
	result, err := derive(t.Context(), open(t, own, libraries...))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// assertHints compares the subjects of a topic's hints, leaving out those that start with ignored.
func assertHints(t *testing.T, result derived, topic, ignored string, want ...string) {
	t.Helper()
	var got []string
	for _, hint := range result.hints[topic] {
		subject := hint.GetReflection().GetType().GetName() + hint.GetGlob().GetGlob() + strings.Join(hint.GetProxy().GetNames(), " ")
		if hint.GetCondition() != "" {
			subject += " if " + hint.GetCondition()
		}
		if ignored == "" || !strings.HasPrefix(subject, ignored) {
			got = append(got, strings.NewReplacer(echoService+" "+destroyable, "+", group, "~").Replace(subject))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", topic, diff)
	}
}

func TestLookups(t *testing.T) {
	const activate = group + ".common.extension.Activate"
	result := mustDerive(t,
		jartest.Classes(class{Name: "a.Filter", Annotations: annotated(activate, values{"onClass": []any{"lib.Mine"}}), Strings: []string{"lib.Unused"}}),
		dubboJar("3.3.6").With(
			class{Name: group + ".Json", Annotations: annotated(activate, values{"onClass": []any{"lib.JSON", ""}})},
			class{Name: group + ".Probe", Strings: []string{"lib.JSONB", "lib.Absent", "lib/JSON", "Word", group + ".Probe"}},
			class{Name: group + ".Rest", Flags: jartest.Enum, Strings: []string{"lib."}, Fields: members{{Name: "Param", Descriptor: "I"}, {Name: "Absent", Descriptor: "I"}}}),
		classes("lib.Param", "lib.JSON", "lib.JSONB", "lib.Mine", "lib.Unused", "Word"))
	assertHints(t, result, "lookups", "", "lib.JSON if ~.Json", "lib.JSONB if ~.Probe", "lib.Mine if a.Filter", "lib.Param if ~.Rest")
}

func TestExtensions(t *testing.T) {
	point := func(name string, supers ...string) class {
		return class{Name: name, Flags: jartest.Interface, Interfaces: supers, Annotations: annotated(spiAnnotation, nil)}
	}
	adaptive := point("a.Tax")
	adaptive.Methods = members{{Name: "rate", Descriptor: "()I", Annotations: annotated(adaptiveAnnotation, nil)}}
	utf16 := "\xff\xfe" + strings.Join(strings.Split("a.Flat\r\nb=a.Steep\r\n", ""), "\x00") + "\x00"
	for _, list := range []string{"a.Flat\nb=a.Steep", "\ufeffa.Flat # first\r\n\r\n# x=a.Plain\r\n b,c = a.Steep \r\ngone=a.Absent", utf16} {
		own := classes("a.Flat", "a.Steep", "a.Plain", "a.Listed").With(adaptive, point("a.Inherits", "a.Tax"), point("a.Simple"))
		own["META-INF/dubbo/a.Tax"], own["META-INF/services/a.Simple"], own["META-INF/services/java.sql.Driver"] = list, "a.Listed", "a.Plain"
		library, dubbo := classes("lib.Filter"), dubboJar("3.3.6")
		library["META-INF/dubbo/internal/x.Filter"], dubbo["META-INF/dubbo/internal/x.Own"] = "f=lib.Filter", "a.Plain"

		result := mustDerive(t, own, library, dubbo)
		assertHints(t, result, "extensions", "",
			"META-INF/dubbo/a.Tax", "a.Tax", "a.Flat", "a.Steep",
			"META-INF/services/a.Simple", "a.Simple", "a.Listed",
			"META-INF/dubbo/internal/x.Filter", "lib.Filter")
		if want := []string{"a.Inherits", "a.Tax"}; !slices.Equal(result.extensionPoints, want) {
			t.Errorf("extension points: got %q, want %q", result.extensionPoints, want)
		}
	}
}

func TestServices(t *testing.T) {
	const generic = group + ".rpc.service.GenericService"
	reference, export := annotated(referenceAnnotations[0], nil), annotated(serviceAnnotations[0], nil)
	apis := jartest.Classes(class{Name: "a.Exporter", Interfaces: []string{"a.Exported"}}, class{Name: "a.Fake", Interfaces: []string{"a.Field"}})
	for name := range strings.FieldsSeq("a.Field a.Setter a.Bean a.Named a.Inherited a.Exported a.Composed a.Unused " + generic) {
		apis = apis.With(class{Name: name, Flags: jartest.Interface})
	}
	library := jartest.Classes(
		class{
			Name: "a.Client",
			Fields: members{
				{Name: "f", Descriptor: "La/Field;", Annotations: reference},
				{Name: "u", Descriptor: "La/Unused;"},
				{Name: "g", Descriptor: "L" + strings.ReplaceAll(generic, ".", "/") + ";", Annotations: annotated(referenceAnnotations[0], values{"interfaceName": "a.Named"})},
			},
			Methods: members{
				{Name: "set", Descriptor: "(La/Setter;)V", Annotations: reference},
				{Name: "bean", Descriptor: "()Lorg/apache/dubbo/config/spring/ReferenceBean;", Signature: "()Lorg/apache/dubbo/config/spring/ReferenceBean<La/Bean;>;", Annotations: reference},
				{Name: "export", Descriptor: "()La/Exported;", Annotations: export},
			},
		},
		class{Name: "a.Base", Interfaces: []string{"a.Inherited", "a.Unused"}},
		class{Name: "a.Server", Super: "a.Base", Annotations: export},
		class{Name: "a.Rpc", Flags: jartest.Interface | 0x2000, Annotations: export},
		class{Name: "a.Short", Interfaces: []string{"a.Composed"}, Annotations: annotated("a.Rpc", nil)})
	spring := jartest.Classes(class{Name: "s.Own", Interfaces: []string{"a.Unused"}, Annotations: export}).WithPom("org.springframework:spring-x:1")
	assertHints(t, mustDerive(t, apis, library, spring), "services", "",
		"a.Field", "a.Field +", "a.Setter", "a.Setter +", "a.Bean", "a.Bean +",
		"a.Named", "a.Named +", "~.rpc.service.GenericService", "~.rpc.service.GenericService +",
		"~.rpc.service.GenericService + a.Named", "a.Named ~.rpc.service.GenericService +",
		"a.Exported", "a.Exporter", "a.Server", "a.Inherited", "a.Short", "a.Composed")
}

func TestPayloads(t *testing.T) {
	api := classes("api.Item", "api.Unused", "api.User", "api.Part").With(
		class{Name: "api.Store", Flags: jartest.Interface, Signature: "<T:Ljava/lang/Object;>Ljava/lang/Object;", Methods: members{{
			Name: "find", Descriptor: "(Ljava/util/Map;)Ljava/lang/Object;", Signature: "(Ljava/util/Map<Ljava/lang/String;Ljava/util/List<Lapi/Item;>;>;)TT;",
			Exceptions: []string{"lib.Declared", "java.io.IOException"},
		}}},
		class{Name: "api.Undeclared", Super: "java.lang.RuntimeException"})
	own := jartest.Classes(
		class{Name: "a.Users", Interfaces: []string{"api.Store"}, Signature: "Ljava/lang/Object;Lapi/Store<Lapi/User;>;", Annotations: annotated(serviceAnnotations[0], nil)},
		class{Name: "a.Gift", Super: "api.Item", Fields: members{{Name: "part", Descriptor: "Lapi/Part;"}}},
		class{Name: "a.Bow", Super: "api.Part"})
	own[allowList] = "lib.dto.\n"
	library := classes("lib.dto.NotSerializable").With(
		class{Name: "lib.Declared", Super: "java.sql.SQLException", Methods: members{{Name: "<init>", Descriptor: "(I)V"}}},
		class{Name: "lib.Unrelated", Super: "java.lang.Exception"},
		class{Name: "lib.dto.Allowed", Interfaces: []string{"java.io.Serializable"}})
	dubbo := dubboJar("3.3.6").With(class{Name: group + ".URL"}, class{Name: group + ".RpcException", Super: "java.lang.RuntimeException"})
	dubbo[allowList] = "int\njava.lang.IllegalArgumentException\njava.util.BitSet\n" + group + ".URL\n" + group + ".RpcException\n"

	result := mustDerive(t, own, api, library, dubbo)
	assertHints(t, result, "payloads", "java.",
		"api.Item", "api.User", "a.Gift", "api.Part", "a.Bow", "api.Undeclared", "lib.Declared", "lib/Declared.class", "lib.dto.Allowed", "~.RpcException")
	flags := map[string][]string{}
	for _, hint := range metadata.Union(result.hints["payloads"]...) {
		flags[hint.GetReflection().GetType().GetName()] = metadata.Flags(hint.GetReflection())
	}
	for name := range strings.FieldsSeq("lang.Throwable lang.StackTraceElement lang.IllegalArgumentException io.IOException sql.SQLException") {
		if got := flags["java."+name]; !slices.Contains(got, "allDeclaredFields") || !slices.Contains(got, "allDeclaredConstructors") {
			t.Errorf("java.%s has %q", name, got)
		}
	}
	if got := flags["java.util.BitSet"]; !slices.Contains(got, "allDeclaredConstructors") {
		t.Errorf("java.util.BitSet, of the allow list, has %q", got)
	}
}

func TestSettings(t *testing.T) {
	nested := func(descriptor string) members {
		return members{{Name: "f", Descriptor: descriptor, Annotations: annotated(group+".config.support.Nested", nil)}}
	}
	result := mustDerive(t, classes("a.Main"), classes(group+".config.AbstractConfig", group+".config.OtherConfig", group+".config.ArgumentConfig").With(
		class{Name: group + ".config.ProtocolConfig", Super: group + ".config.AbstractConfig", Fields: nested("Ln/Triple;")},
		class{Name: "n.Triple", Fields: nested("Ln/Rest;")}, class{Name: "n.Rest", Fields: nested("Ln/Triple;")}))
	assertHints(t, result, "settings", "", versionFiles, "~.config.ArgumentConfig", "~.config.AbstractConfig", "~.config.ProtocolConfig", "n.Triple", "n.Rest")
}

func TestDamagedClassIsNamed(t *testing.T) {
	_, err := derive(t.Context(), open(t, jartest.Files{"a/Bad.class": "org/apache/dubbo/config/annotation/"}))
	if err == nil || !strings.Contains(err.Error(), "app.jar!/a/Bad.class") {
		t.Errorf("got %v", err)
	}
}

func TestHessian(t *testing.T) {
	hessian := classes(hessianPackage + "DateSerializer").With(class{Name: hessianPackage + "DateHandle", Interfaces: []string{hessianPackage + "HessianHandle"}})
	hessian["META-INF/dubbo/hessian/serializers"] = "java.time.LocalDate=" + hessianPackage + "DateSerializer"
	var want []string
	for _, subject := range []string{
		"META-INF/dubbo/hessian/serializers", "java.time.LocalDate", hessianPackage + "DateSerializer", hessianPackage + "DateHandle",
		"java.lang.Class", "java.lang.reflect.RecordComponent",
	} {
		want = append(want, subject+" if "+hessianPackage+"SerializerFactory")
	}
	assertHints(t, mustDerive(t, classes("a.Main"), hessian), "hessian", "", want...)
	assertHints(t, mustDerive(t, classes("a.Main")), "hessian", "")
}

func TestInternals(t *testing.T) {
	const metadata = group + ".metadata."
	dubbo := classes(metadata+"MetadataInfo$ServiceInfo", metadata+"definition.model.TypeDefinition", metadata+"Other", metadata+"DubboMetadataServiceV2Triple").With(
		class{Name: metadata + "MetadataInfoV2", Super: "com.google.protobuf.GeneratedMessageV3"},
		class{Name: metadataServiceV2, Flags: jartest.Interface, Methods: members{{Name: "get", Descriptor: "()Lorg/apache/dubbo/metadata/MetadataInfoV2;"}}})
	want := []string{"~.metadata.MetadataInfo$ServiceInfo", "~.metadata.definition.model.TypeDefinition",
		classFile(metadata + "MetadataInfo$ServiceInfo"), classFile(metadata + "definition.model.TypeDefinition")}
	assertHints(t, mustDerive(t, classes("a.Main"), dubbo), "internals", "", want...)

	const condition = " if ~.metadata.MetadataServiceV2"
	want = append(want, "~.metadata.MetadataInfoV2", "~.metadata.MetadataServiceV2"+condition, "~.metadata.DubboMetadataServiceV2Triple"+condition)
	assertHints(t, mustDerive(t, classes("a.Main"), dubbo, classes("com.google.protobuf.Message")), "internals", "", want...)
}

func TestCompanions(t *testing.T) {
	const slot, current, former = "com.alibaba.csp.sentinel.Slot", "org.apache.seata.Manager", "io.seata.Manager"
	own := classes("a.Slot", "a.Manager", "a.Driver")
	own["META-INF/services/"+slot], own["META-INF/seata/"+former], own["META-INF/services/a.Driver"] = "a.Slot # mine\na.Absent", "a.Manager", "a.Driver"
	assertHints(t, mustDerive(t, own, classes(slot, current, former, seataSettings+"Transport")), "companions", "",
		"META-INF/services/"+slot+" if "+slot, slot+" if "+slot, "a.Slot if "+slot,
		"META-INF/seata/"+former+" if "+current, former+" if "+current, "a.Manager if "+current,
		seataSettings+"Transport")

	nacos := classes("n.Instance").With(class{Name: "n.Request", Fields: members{{Name: "instance", Descriptor: "Ln/Instance;"}}})
	nacos[nacosMessages] = "n.Request"
	assertHints(t, mustDerive(t, classes("a.Main"), nacos), "companions", "", "n.Request", "n.Instance")
}
