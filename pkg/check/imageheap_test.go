package check_test

import (
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

func TestObjectsInTheImageHeap(t *testing.T) {
	creates := func(name, object string, then jartest.Instruction) class {
		code := []jartest.Instruction{jartest.New(object), jartest.Dup, jartest.CallVirtual(object, "<init>", "()V"), then, jartest.Return}
		return class{Name: name, Methods: []member{{Name: "<clinit>", Descriptor: "()V", Flags: jartest.Static, Code: code}}}
	}
	store := jartest.Raw(byte(classfile.AAStore))
	all := classes(
		creates("lib.Cache", "item.Item", store), creates("lib.Scratch", "item.Item", jartest.Pop),
		creates("lib.Plain", "java.util.HashMap", store), class{Name: "item.Item"})
	early := func(names string) []files {
		jar := all.With()
		jar[properties] = "Args=--initialize-at-build-time=" + names
		return []files{jar}
	}
	found := list("warning object-in-image-heap lib.Cache")
	verifyAll(t, map[string]scenario{
		"a library's class":    {libraries: early("lib.Cache,lib.Scratch,lib.Plain"), want: found, says: list("an object of item.Item", "exclude_metadata")},
		"the object's too":     {libraries: early("lib.Cache,item")},
		"by an extra argument": {libraries: early("lib.Cache"), arguments: list("--initialize-at-build-time=item.Item")},
		"GraalVM 21":           {libraries: early("lib.Cache"), graalVM: "21"},
		"a library's package":  {libraries: early("lib")},
		"the user's package":   {app: all, declaration: `"initialize_at_build_time":["lib"]`, want: found, says: list("initialize lib.Cache at run time")},
		"but not that class":   {app: all, declaration: `"initialize_at_build_time":["lib"],"initialize_at_run_time":["lib.Cache"]`},
	})
}
