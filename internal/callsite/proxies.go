package callsite

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

func (a *analysis) newProxy(c call, t trail) {
	for _, array := range a.argument(c, c.find("java.lang.Class[]"), t, nil) {
		if array.Op != classfile.ANewArray {
			continue
		}
		// The builder reads an array in a field only if it has run the initializer on its JVM.
		if array.method.Name == initializer && array.method != c.method && !a.registry.InitializedAtBuildTime(array.method.class.Name) {
			array.folding = notFolded
		}
		for _, proxy := range a.interfaceLists(array) {
			t, atRunTime := unlessFolded(proxy.trail)
			if wanted := (access.Access{Kind: access.Proxy, Interfaces: proxy.names}); atRunTime {
				a.need(t, wanted)
			} else {
				a.grant(wanted)
			}
		}
	}
}

type interfaceList struct {
	trail
	names []string
}

// interfaceLists returns what an array may hold, if no more than one of its elements varies.
func (a *analysis) interfaceLists(array origin) []interfaceList {
	elements, known := array.method.flow.Elements(array.index)
	if !known || len(elements) == 0 {
		return nil
	}
	names, varying, choices := make([]string, len(elements)), 0, []typed(nil)
	for i, element := range elements {
		classes := a.literals(a.operandOf(array, element, nil))
		classes = slices.DeleteFunc(classes, func(c typed) bool { return !a.path.HasClass(c.Name) && !strings.HasPrefix(c.Name, "java.") })
		if len(classes) == 0 || len(classes) > 1 && len(choices) > 1 {
			return nil
		}
		if names[i] = classes[0].Name; i == 0 || len(classes) > 1 || len(choices) == 1 && classes[0].folding > choices[0].folding {
			varying, choices = i, classes
		}
	}
	var lists []interfaceList
	for _, choice := range choices {
		names[varying] = choice.Name
		lists = append(lists, interfaceList{choice.trail, slices.Clone(names)})
	}
	return lists
}
