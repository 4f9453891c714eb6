package classfile_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

var raw = jartest.Raw

func withCode(code ...jartest.Instruction) []byte {
	return jartest.Class{Name: "A", Methods: []jartest.Member{{Name: "run", Descriptor: "()V", Code: code}}}.Bytes()
}

func decode(t *testing.T, code ...jartest.Instruction) (*classfile.Code, error) {
	t.Helper()
	class, err := classfile.Parse(withCode(code...))
	if err != nil {
		t.Fatal(err)
	}
	return class.Decode(class.Methods[0])
}

var everyForm = []jartest.Instruction{
	raw(2), raw(16, 0xFE), raw(17, 1, 0), // iconst_m1, bipush, sipush
	raw(33), raw(196, 25, 1, 0), raw(78), raw(196, 132, 0, 9, 0, 1), // lload_3, wide aload, astore_3, wide iinc
	// A tableswitch at offset 18 for 1 and 2, and a lookupswitch at 40, each with its padding.
	raw(170, 0, 0, 0, 0, 22, 0, 0, 0, 1, 0, 0, 0, 2, 0xFF, 0xFF, 0xFF, 0xEE, 0, 0, 0, 0),
	raw(171, 0, 0, 0, 0, 0, 0, 20, 0, 0, 0, 1, 0, 0, 0, 7, 0, 0, 0, 0),
	jartest.Text("text"), jartest.Literal("[[La.B;"), jartest.CallVirtual("a.B", "add", "(J[JLa/L;)D"),
	raw(200, 0xFF, 0xFF, 0xFF, 0xF7), // goto_w
}

func TestDecode(t *testing.T) {
	code, err := decode(t, everyForm...)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for i, in := range code.Instructions {
		constant := in.Constant
		if ref, ok := constant.(*classfile.Ref); ok {
			constant = ref.Class + "." + ref.Name
		}
		got = append(got, fmt.Sprintf("%d -%d +%d %d %v %v", in.Op, in.Pops, in.Pushes, in.Number, in.Targets, constant))
		if in.Line != i+1 {
			t.Errorf("instruction %d is on line %d", i, in.Line)
		}
	}
	want := []string{
		"17 -0 +1 -1 [] <nil>", "17 -0 +1 -2 [] <nil>", "17 -0 +1 256 [] <nil>",
		"22 -0 +2 3 [] <nil>", "25 -0 +1 256 [] <nil>", "58 -1 +0 3 [] <nil>", "132 -0 +0 9 [] <nil>",
		"170 -1 +0 0 [8 0 7] <nil>", "171 -1 +0 0 [9 8] <nil>",
		"18 -0 +1 0 [] text", "18 -0 +1 0 [] a.B[][]", "182 -5 +2 0 [] a.B.add", "167 -0 +0 0 [9] <nil>",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBadCode(t *testing.T) {
	for want, code := range map[string][]jartest.Instruction{
		"the opcode 202 at offset 0":        {raw(202)},
		"the opcode 177 at offset 0":        {raw(196, 177)},
		"no instruction starts at offset 1": {raw(167, 0, 1)},
		"no instruction starts at offset 3": {raw(167, 0, 3)},
		"runs past its end":                 {jartest.Null},
		"no local variable 299":             {raw(196, 22, 1, 43), jartest.Return},
		"constant 999 is missing":           {raw(184, 3, 231), jartest.Return},
		"ends too early":                    {raw(170, 0, 0, 0, 0, 0, 0, 0, 0x80, 0, 0, 0, 0x7F, 0xFF, 0xFF, 0xFF)},
		"must have 1 to 65535":              {raw(make([]byte, classfile.MaxCodeSize)...), jartest.Return},
	} {
		if _, err := decode(t, code...); !errors.Is(err, classfile.ErrMalformed) || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "run") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(withCode(everyForm...))
	f.Fuzz(func(t *testing.T, content []byte) {
		class, err := classfile.Parse(content)
		if err != nil {
			return
		}
		for _, method := range class.Methods {
			code, err := class.Decode(method)
			if err != nil && !errors.Is(err, classfile.ErrMalformed) {
				t.Fatal(err)
			}
			if code == nil {
				continue
			}
			outside := func(index int) bool { return index < 0 || index >= len(code.Instructions) }
			if slices.ContainsFunc(code.Instructions, func(in classfile.Instruction) bool { return slices.ContainsFunc(in.Targets, outside) }) ||
				slices.ContainsFunc(code.Handlers, func(h classfile.Handler) bool { return outside(h.Target) }) {
				t.Fatalf("a jump leaves the code: %+v", code)
			}
		}
	})
}

func TestAPoolThatIsNearlyFull(t *testing.T) {
	large := jartest.Class{Name: "A", Methods: []jartest.Member{{Name: "run", Descriptor: "()V", Code: []jartest.Instruction{jartest.CallVirtual("a.B", "add", "()V"), raw(177)}}}}
	for i := range 65_500 {
		large.Fields = append(large.Fields, jartest.Member{Name: fmt.Sprint("f", i), Descriptor: "I"})
	}
	class, err := classfile.Parse(large.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	for i, field := range class.Fields {
		if field.Name != large.Fields[i].Name {
			t.Fatalf("field %d is %s", i, field.Name)
		}
	}
	run := class.Methods[0]
	code, err := class.Decode(run)
	if err != nil {
		t.Fatal(err)
	}
	if ref := code.Instructions[0].Constant.(*classfile.Ref); ref.Class != "a.B" || ref.Name != "add" {
		t.Errorf("the call is of %+v", ref)
	}
	class.DropCode()
	if _, err := class.Decode(run); !errors.Is(err, classfile.ErrMalformed) {
		t.Errorf("without the pool: %v", err)
	}
}
