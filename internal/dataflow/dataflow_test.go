package dataflow_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rules-aot/rules_aot/internal/dataflow"
	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

type code = []jartest.Instruction

var (
	raw    = jartest.Raw
	a, b   = jartest.Text("a"), jartest.Text("b")
	use    = jartest.CallStatic("A", "use", "(Ljava/lang/Object;)V")
	useTwo = jartest.CallStatic("A", "use", "(Ljava/lang/Object;Ljava/lang/Object;)V")
)

// The method's parameters are in the local variables 0 and 1 (a long), and 2.
func classOf(body code) []byte {
	method := jartest.Member{Name: "run", Descriptor: "(JLjava/lang/String;)V", Flags: jartest.Static, Code: append(slices.Clone(body), jartest.Return)}
	return jartest.Class{Name: "A", Methods: []jartest.Member{method}}.Bytes()
}

// analyze returns the flow, and the index of the last instruction of body.
func analyze(t *testing.T, body code) (*dataflow.Flow, int) {
	t.Helper()
	class, err := classfile.Parse(classOf(body))
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := class.Decode(class.Methods[0])
	if err != nil {
		t.Fatal(err)
	}
	return dataflow.Analyze(class.Methods[0], decoded), len(body) - 1
}

func TestOperands(t *testing.T) {
	for name, c := range map[string]struct {
		body code
		want string
	}{
		"through a variable":     {code{a, raw(78), b, raw(45), useTwo}, "[[2] [0]]"},
		"parameters":             {code{raw(30), raw(44), jartest.CallStatic("A", "use", "(JLjava/lang/String;)V")}, "[[-1] [-2]]"},
		"swap":                   {code{a, b, raw(95), useTwo}, "[[1] [0]]"},
		"dup_x1":                 {code{a, b, raw(90), jartest.Pop, useTwo}, "[[1] [0]]"},
		"dup_x2 around a long":   {code{raw(30), a, raw(91), jartest.Pop, raw(88), use}, "[[1]]"},
		"two branches":           {code{raw(44), raw(198, 0, 9), a, raw(167, 0, 6), b, use}, "[[2 4]]"},
		"a loop":                 {code{a, raw(78), raw(45), raw(198, 0, 10), b, raw(78), raw(167, 0xFF, 0xF8), raw(45), use}, "[[0 4]]"},
		"a variable without one": {code{raw(45), use}, "[[]]"},
		"a subroutine":           {code{raw(168, 0, 3), a, use}, "[]"},
		"too little on a stack":  {code{a, use, use}, "[]"},
	} {
		flow, last := analyze(t, c.body)
		if got := fmt.Sprint(flow.Operands(last)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestFolds(t *testing.T) {
	forName := jartest.CallStatic("java.lang.Class", "forName", "(Ljava/lang/String;)Ljava/lang/Class;")
	trim := jartest.CallVirtual("java.lang.String", "trim", "()Ljava/lang/String;")
	for name, c := range map[string]struct {
		body   code
		beyond bool
		want   string
	}{
		"a folded call":           {code{a, forName, use}, false, "[] true"},
		"a parameter":             {code{raw(44), forName, use}, false, "[1] true"},
		"two branches":            {code{raw(44), raw(198, 0, 9), a, raw(167, 0, 6), b, use}, true, "[] false"},
		"another call":            {code{a, trim, use}, false, "[] false"},
		"another call that folds": {code{a, trim, use}, true, "[] true"},
		"a new object":            {code{jartest.New("B"), use}, true, "[] false"},
	} {
		flow, last := analyze(t, c.body)
		if got := fmt.Sprint(flow.Folds(func(int) bool { return c.beyond }, flow.Operands(last)...)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func FuzzAnalyze(f *testing.F) {
	f.Add(classOf(code{a, raw(78), raw(45), raw(198, 0, 10), b, raw(78), raw(167, 0xFF, 0xF8), raw(45), raw(30), raw(93), useTwo}))
	f.Fuzz(func(t *testing.T, content []byte) {
		class, err := classfile.Parse(content)
		if err != nil {
			return
		}
		for _, method := range class.Methods {
			decoded, _ := class.Decode(method)
			if decoded == nil {
				continue
			}
			flow := dataflow.Analyze(method, decoded)
			for i := range decoded.Instructions {
				flow.Folds(func(int) bool { return true }, flow.Operands(i)...)
				for _, source := range slices.Concat(flow.Operands(i)...) {
					if int(source) >= len(decoded.Instructions) || !slices.Contains(flow.Users(source), i) {
						t.Fatalf("instruction %d has the source %d", i, source)
					}
				}
			}
		}
	})
}
