package junit

import (
	"fmt"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// internals are the classes that JUnit reflects on although no annotation names them.
var internals = []string{
	"org.junit.jupiter.engine.extension.TimeoutExtension$ExecutorResource",
	"org.junit.jupiter.engine.extension.TimeoutInvocationFactory$SingleThreadExecutorResource",
	serializedForm,
}

// serializedForm is what JUnit describes for serialization as soon as it meets a test.
const serializedForm = "org.junit.platform.launcher.TestIdentifier$SerializedForm"

// deriveHints turns the rows of Members.java into hints, and adds those for JUnit itself.
func deriveHints(rows string, path *classpath.Path) ([]*aotv1.Hint, error) {
	serialization := &aotv1.Serialization{Type: &aotv1.Type{Name: serializedForm}}
	hints := []*aotv1.Hint{{Dialect: aotv1.Dialect_DIALECT_LEGACY, Kind: &aotv1.Hint_Serialization{Serialization: serialization}}}
	for _, resource := range []string{testList, "junit-platform.properties"} {
		hints = append(hints, &aotv1.Hint{Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: resource}}})
	}
	for _, class := range internals {
		if _, present := path.FindClass(class); present {
			rows += "all\t" + class + "\n"
		}
	}
	for row := range strings.Lines(rows) {
		access := parseRow(strings.Split(strings.TrimSuffix(row, "\n"), "\t"))
		if access == nil {
			return nil, fmt.Errorf("junit: the list of members has the malformed line %q", row)
		}
		hints = append(hints, &aotv1.Hint{Kind: &aotv1.Hint_Reflection{Reflection: access}})
	}
	return hints, nil
}

func parseRow(fields []string) *aotv1.TypeAccess {
	if len(fields) < 2 {
		return nil
	}
	access := &aotv1.TypeAccess{Type: &aotv1.Type{Name: fields[1]}}
	switch kind, member := fields[0], fields[2:]; {
	case kind == "type":
	case kind == "all":
		access.AllDeclaredConstructors, access.AllDeclaredMethods, access.AllDeclaredFields = new(true), new(true), new(true)
	case kind == "constructors":
		access.AllDeclaredConstructors = new(true)
	case kind == "field" && len(member) == 1:
		access.Fields = []*aotv1.Field{{Name: member[0]}}
	case kind == "method" && len(member) > 0:
		access.Methods = []*aotv1.Method{{Name: member[0], ParameterTypes: &aotv1.TypeList{Names: member[1:]}}}
	default:
		return nil
	}
	return access
}
