package dubbo

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// versionFiles are where Dubbo reads its artifacts, and the release that it announces to its peers.
const versionFiles = "META-INF/dubbo-versions/*"

// settingsHints keeps Dubbo from silently ignoring settings. It merges configuration classes field by
// field, and finds groups such as dubbo.protocol.triple by the @Nested on a field.
func (s *scanner) settingsHints() []*aotv1.Hint {
	var queue []string
	for _, entry := range s.path.Entries() {
		for _, class := range entry.Classes(group + ".config.") {
			if (strings.HasSuffix(class, "Config") || strings.HasSuffix(class, "Bean")) && slices.Contains(s.supertypes(class), group+".config.AbstractConfig") {
				queue = append(queue, class)
			}
		}
	}
	hints := []*aotv1.Hint{resources(versionFiles)}
	// It is no AbstractConfig, but is filled from @Argument in the same way.
	if argument := group + ".config.ArgumentConfig"; s.path.HasClass(argument) {
		hints = append(hints, reflection(argument, &aotv1.TypeAccess{AllPublicMethods: new(true), AllDeclaredFields: new(true)}))
	}
	for i := 0; i < len(queue); i++ {
		hints = append(hints, reflection(queue[i], &aotv1.TypeAccess{AllDeclaredFields: new(true)}))
		for _, nested := range nestedGroups(s.class(queue[i])) {
			if s.path.HasClass(nested) && !slices.Contains(queue, nested) {
				queue, hints = append(queue, nested), append(hints, extensionHint(nested))
			}
		}
	}
	return hints
}

func nestedGroups(class *classfile.Class) []string {
	if class == nil {
		return nil
	}
	var groups []string
	for _, field := range class.Fields {
		if _, nested := field.Annotations.Find(group + ".config.support.Nested"); nested {
			if declared, err := field.Type(); err == nil {
				groups = append(groups, declared.Name)
			}
		}
	}
	return groups
}
