package check_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
)

func TestBeanDeclaredAsASupertype(t *testing.T) {
	bean := func(name, result string, made ...string) member {
		method := member{Name: name, Descriptor: "()La/" + result + ";", Annotations: []jartest.Annotation{{Type: "org.springframework.context.annotation.Bean"}}}
		for _, class := range made {
			// The check reads only the constructor's name.
			method.Code = append(method.Code, jartest.New(class), jartest.Dup, jartest.CallVirtual(class, "<init>", "()V"))
		}
		method.Code = append(method.Code, jartest.Raw(176))
		return method
	}
	autowired := []jartest.Annotation{{Type: "org.springframework.beans.factory.annotation.Autowired"}}
	app := classes(
		class{Name: "a.Notifier", Flags: jartest.Interface},
		class{Name: "a.Mail", Interfaces: list("a.Notifier"), Fields: []member{{Name: "server", Descriptor: "I", Annotations: autowired}}},
		class{Name: "a.Urgent", Super: "a.Mail"},
		class{Name: "a.Retrying", Interfaces: list("a.Notifier")},
		class{Name: "a.Config", Methods: []member{
			bean("vague", "Notifier", "a.Urgent"), bean("exact", "Mail", "a.Mail"),
			bean("exactEnough", "Mail", "a.Urgent"), bean("wrapped", "Notifier", "a.Mail", "a.Retrying"),
		}})
	verifyAll(t, map[string]scenario{
		"with Spring's step": {
			app: app, libraries: []files{springOutput("")},
			want: list("warning spring-bean-type a.Config#vague"), says: list("the @Autowired on a.Mail#server", "return a.Urgent"),
		},
		"without it": {app: app},
	})
}

func TestGroupOfPropertiesWithoutHints(t *testing.T) {
	holder := func(name string, types map[string]string) class {
		holder := class{Name: name}
		for field, descriptor := range types {
			holder.Fields = append(holder.Fields, member{Name: field, Descriptor: descriptor})
			holder.Methods = append(holder.Methods, method("get"+field, "()"+descriptor))
		}
		return holder
	}
	root := holder("a.Database", map[string]string{"inner": "La/Inner;", "mode": "La/Mode;", "name": "Ljava/lang/String;"})
	root.Annotations = []jartest.Annotation{{Type: "org.springframework.boot.context.properties.ConfigurationProperties"}}
	mode := holder("a.Mode", map[string]string{"code": "I"})
	mode.Flags = jartest.Enum
	output := springOutput("")
	output["META-INF/native-image/reflect-config.json"] = `[{"name": "a.Database"}, {"name": "a.Inner"}]`
	scenario{
		app:       classes(root, mode, holder("a.Inner", map[string]string{"pool": "La/Pool;"}), holder("a.Pool", map[string]string{"size": "I"})),
		libraries: []files{output},
		want:      list("warning spring-nested-properties a.Inner#pool"), says: list("@NestedConfigurationProperty"),
	}.verify(t)
}
