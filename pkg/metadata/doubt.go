package metadata

import (
	"slices"
	"strings"

	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Doubt says why GraalVM would not read hint as its author meant it, or returns "".
func Doubt(hint *aotv1.Hint) string {
	if pattern := hint.GetPattern().GetRegex(); hasStrayColon(pattern) && !readAsGlob(pattern) {
		module, _, _ := strings.Cut(pattern, ":")
		return "GraalVM reads `" + module + "` in the pattern `" + pattern + "` as a module, so it is exported with " + classPathModule + ": in front"
	}
	extras := slices.Concat(hint.GetExtras(), hint.GetConditionExtras())
	for _, method := range Access(hint).GetMethods() {
		extras = append(extras, method.GetExtras()...)
	}
	for _, extra := range extras {
		if !isRemark([]string{extra.GetKey()}) {
			return `GraalVM ignores the key "` + extra.GetKey() + `" in this file`
		}
	}
	verbatim := hint.GetVerbatim()
	path := verbatim.GetPath()
	if len(path) != 1 || isRemark(path) || path[0] == "$schema" {
		return ""
	}
	if Kind(verbatim.GetFile()) == Unified {
		switch path[0] {
		case "resources":
			return `GraalVM skips an item of "resources" without "glob" or "bundle": ` + verbatim.GetJson()
		case "reflection", "jni", "serialization":
			return ""
		}
	}
	return `GraalVM ignores the key "` + path[0] + `" at the top of this file`
}
