package dubbo

import (
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

func interfaces(names ...string) jartest.Files {
	files := jartest.Files{}
	for _, name := range names {
		files = files.With(class{Name: name, Flags: jartest.Interface})
	}
	return files
}

// bothSides returns the subjects of the hints for services that may be exported or called.
func bothSides(apis ...string) []string {
	var subjects []string
	for _, api := range apis {
		subjects = append(subjects, api, api+" +", api+" ~.rpc.service.GenericService +")
	}
	return subjects
}

func TestServicesSetUpInCode(t *testing.T) {
	const takesClass = "(Ljava/lang/Class;)V"
	method := func(name, descriptor string, code ...jartest.Instruction) members {
		return members{{Name: name, Descriptor: descriptor, Code: append(code, jartest.Return)}}
	}
	setInterface := jartest.CallVirtual(configPackage+"ServiceConfig", "setInterface", takesClass)
	own := interfaces("a.Literal", "a.Named", "a.Passed", "a.Unused", "a.NotPassed").With(
		class{Name: "a.Impl", Interfaces: []string{"a.Literal"}},
		class{Name: "a.DubboLiteralTriple"},
		class{Name: "a.Server", Methods: method("start", "()V", jartest.Literal("a.Literal"), jartest.Literal("a.Impl"), setInterface)},
		class{Name: "a.Client", Methods: method("start", "()V",
			jartest.Text("a.Named"), jartest.CallVirtual(configPackage+"bootstrap.builders.ReferenceBuilder", "interfaceName", "(Ljava/lang/String;)V"))},
		class{Name: "a.Facade", Methods: method("refer", takesClass, jartest.CallStatic("lib.Helper", "refer", takesClass))},
		class{Name: "a.User", Methods: method("start", "()V", jartest.Literal("a.Passed"), jartest.CallStatic("a.Facade", "refer", takesClass))},
		class{Name: "a.Starter", Methods: method("run", "()V", jartest.Literal("a.NotPassed"), jartest.CallStatic("a.Server", "start", "()V"))},
		class{Name: "a.Other", Methods: method("start", "()V", jartest.Literal("a.Unused"), jartest.CallVirtual(configPackage+"ServiceConfig", "export", "()V"))})
	library := jartest.Classes(class{Name: "lib.Helper", Methods: method("refer", takesClass, setInterface)})
	assertHints(t, mustDerive(t, own, library), "services", "",
		append(bothSides("a.Literal", "a.Named", "a.Passed"), "a.Impl", "a.DubboLiteralTriple")...)
}

func TestGenericProxiesWithTheFormerInterface(t *testing.T) {
	own := interfaces("a.Sold", formerGenericService)
	own["dubbo.xml"] = beanFile("UTF-8", `<d:reference interface="a.Sold" generic="true"/>`)
	assertHints(t, mustDerive(t, own), "services", "",
		append(bothSides("a.Sold"), "a.Sold "+formerGenericService+" +", "a.Sold "+formerGenericService+" ~.rpc.service.GenericService +")...)
}

func beanFile(encoding, elements string) string {
	return `<?xml version="1.0" encoding="` + encoding + `"?>
<beans xmlns="http://www.springframework.org/schema/beans" xmlns:d="http://dubbo.apache.org/schema/dubbo"
  xmlns:old="http://code.alibabatech.com/schema/dubbo" xmlns:c="http://www.springframework.org/schema/context">
` + elements + "\n</beans>\n"
}

func TestServicesSetUpInXML(t *testing.T) {
	const elements = `<d:service interface="a.Sold" ref="x"/><old:reference interface=" a.Bought "/><d:reference interface="a.Absent"/>
<!-- <d:service interface="a.Unused"/> --><bean interface="a.Unused" class="a.Bean"/>`
	plain := beanFile("UTF-8", elements)
	spring := classes(xmlReader, springCustomizer, "s.Handler", "s.OtherHandler").WithPom("org.springframework:spring-x:1")
	spring["META-INF/spring.handlers"] = "http\\://dubbo.apache.org/schema/dubbo=s.Handler\nhttp\\://other=s.OtherHandler"
	spring["META-INF/spring.schemas"] = "http\\://dubbo.apache.org/schema/dubbo/dubbo.xsd=META-INF/dubbo.xsd"
	for name, content := range map[string]string{
		"plain":        plain,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"GBK":          beanFile("GBK", "<description>\xb7\xfe\xce\xf1</description>"+elements),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(beanFile("UTF-16", elements), ""), "\x00") + "\x00",
	} {
		t.Run(name, func(t *testing.T) {
			own := interfaces("a.Sold", "a.Bought", "a.Unused").With(class{Name: "a.Bean", Super: "a.Base"}, class{Name: "a.Base"})
			own["spring/Dubbo.XML"], own["logback.xml"] = content, "<configuration"
			result := mustDerive(t, own, spring)
			assertHints(t, result, "services", "", bothSides("a.Sold", "a.Bought")...)
			var want []string
			for subject := range strings.FieldsSeq("spring/Dubbo.XML a.Bean a.Base a/Bean.class a/Base.class s.Handler META-INF/spring.handlers META-INF/spring.schemas META-INF/dubbo.xsd") {
				want = append(want, subject+" if "+xmlReader)
			}
			assertHints(t, result, "xml", "", want...)
			if !result.usesXML {
				t.Error("the extension for XML is not asked for")
			}
		})
	}

	result := mustDerive(t, jartest.Files{"beans.xml": beanFile("UTF-8", `<c:component-scan/><bean class="java.util.Date"/>`)}, spring)
	if assertHints(t, result, "xml", ""); result.usesXML {
		t.Error("a file without Dubbo's elements counts")
	}
}

func TestFaultsInXML(t *testing.T) {
	for elements, id := range map[string]string{
		`<d:application/><c:component-scan base-package="a"/>`: "dubbo-xml-scan",
		`<d:annotation package="a"/>`:                          "dubbo-xml-scan",
		`<d:service interface="a.B" <`:                         "dubbo-bad-xml",
	} {
		files := jartest.Files{"dubbo.xml": beanFile("UTF-8", elements)}
		_, err := derive(t.Context(), open(t, files))
		if faults := diag.List(err); len(faults) != 1 || faults[0].ID != id || !strings.Contains(err.Error(), "app.jar!/dubbo.xml:4") {
			t.Errorf("%s: got %v, want %s", elements, err, id)
		}
		mustDerive(t, classes("a.Main"), files) // A library's file may never be read.
		if id == "dubbo-xml-scan" {
			mustDerive(t, files, classes(bootClass))
		}
	}
}
