package classfile_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

var sample = jartest.Class{
	Name:       "a.Outer$Box",
	Interfaces: []string{"java.lang.Comparable"},
	Signature:  "<T::Ljava/io/Serializable;>Ljava/lang/Record;Ljava/lang/Comparable<TT;>;",
	Fields:     []jartest.Member{{Name: "items", Descriptor: "Ljava/util/List;", Signature: "Ljava/util/List<La/Item;>;", Flags: jartest.Private}},
	Methods: []jartest.Member{{
		Name: "open", Descriptor: "(I)V", Exceptions: []string{"java.io.IOException"},
		Annotations: []jartest.Annotation{{Type: "java.lang.Deprecated"}},
	}},
	Components: []jartest.Member{{Name: "size", Descriptor: "I"}},
	Permitted:  []string{"a.Crate"},
	Annotations: []jartest.Annotation{{Type: "a.Activate", Values: map[string]any{
		"onClass": []any{"x.Y", "x.Z"}, "order": -3, "on": true, "off": false, "type": jartest.ClassValue("a.B$C"),
		"mode": jartest.EnumValue{Type: "a.Mode", Name: "FAST"}, "inner": jartest.Annotation{Type: "a.Inner"},
	}}},
	Strings: []string{"plain", "nul\x00 é 😀"},
	Calls:   []jartest.MethodRef{{Class: "a.Other", Name: "run"}},
}

func Example() {
	class, _ := classfile.Parse(sample.Bytes())
	activate, _ := class.Annotations.Find("a.Activate")
	items, _ := class.Fields[0].Type()
	fmt.Println(class.Name, classfile.Values[string](activate, "onClass"), items, items.Arguments)
	// Output: a.Outer$Box [x.Y x.Z] java.util.List [a.Item]
}

func TestParse(t *testing.T) {
	got, err := classfile.Parse(sample.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	want := &classfile.Class{
		Major: 61, Flags: classfile.Public, Name: "a.Outer$Box", Super: "java.lang.Record",
		Interfaces: sample.Interfaces, Signature: sample.Signature,
		Fields: []classfile.Member{{Flags: classfile.Private, Name: "items", Descriptor: "Ljava/util/List;", Signature: "Ljava/util/List<La/Item;>;"}},
		Methods: []classfile.Member{{
			Flags: classfile.Public, Name: "open", Descriptor: "(I)V", Exceptions: []string{"java.io.IOException"},
			Annotations: classfile.Annotations{{Type: "java.lang.Deprecated"}},
		}},
		Components:          []classfile.Member{{Name: "size", Descriptor: "I"}},
		PermittedSubclasses: []string{"a.Crate"},
		Annotations: classfile.Annotations{{Type: "a.Activate", Values: map[string]any{
			"onClass": []any{"x.Y", "x.Z"}, "order": int32(-3), "on": true, "off": false, "type": classfile.Type{Name: "a.B$C"},
			"mode": classfile.EnumValue{Type: "a.Mode", Name: "FAST"}, "inner": classfile.Annotation{Type: "a.Inner"},
		}}},
		Strings: sample.Strings,
		Calls:   []classfile.MethodRef{{Class: "a.Other", Name: "run"}},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(classfile.Class{})); diff != "" {
		t.Error(diff)
	}
}

func TestWideConstantsAndCode(t *testing.T) {
	text := func(s string) string { return "\x01\x00" + string(rune(len(s))) + s }
	content := "\xCA\xFE\xBA\xBE\x00\x00\x00\x34\x00\x08" +
		"\x05\x00\x00\x00\x01\x00\x00\x00\x02" + // Constants 1 and 2: a long.
		text("A") + "\x07\x00\x03" + text("J") + text("ConstantValue") + text("Code") +
		"\x00\x01\x00\x04\x00\x00\x00\x00" +
		"\x00\x01\x00\x18\x00\x03\x00\x05\x00\x01\x00\x06\x00\x00\x00\x02\x00\x01" +
		"\x00\x01\x00\x01\x00\x03\x00\x05\x00\x01\x00\x07\x00\x00\x00\x03xyz" +
		"\x00\x00"
	class, err := classfile.Parse([]byte(content))
	if err != nil {
		t.Fatal(err)
	}
	if class.Name != "A" || class.Super != "" || class.Fields[0].Constant != int64(1<<32+2) || string(class.Methods[0].Code) != "xyz" {
		t.Errorf("got %+v", class)
	}
}

func TestEveryTruncationFails(t *testing.T) {
	content := sample.Bytes()
	for size := range content {
		if _, err := classfile.Parse(content[:size]); !errors.Is(err, classfile.ErrMalformed) {
			t.Fatalf("the first %d bytes give %v", size, err)
		}
	}
}

func TestNestingIsLimited(t *testing.T) {
	var value any = 1
	for range classfile.MaxNesting {
		value = []any{value}
	}
	deep := jartest.Class{Name: "A", Annotations: []jartest.Annotation{{Type: "B", Values: map[string]any{"v": value}}}}
	_, inAnnotation := classfile.Parse(deep.Bytes())
	_, inType := classfile.ParseType(strings.Repeat("LA<", 300) + "LA;" + strings.Repeat(">;", 300))
	for _, err := range []error{inAnnotation, inType} {
		if err == nil || !strings.Contains(err.Error(), "256 deep") {
			t.Errorf("got %v", err)
		}
	}
}

func TestSignatures(t *testing.T) {
	variable := classfile.Type{Name: "T", Kind: classfile.VariableKind}
	method := classfile.Member{
		Signature:  "<T:La/Base;:La/I;>([[ILa/Outer<TT;>.Inner<*+La/Up;-[La/Down;>;)TT;",
		Exceptions: []string{"a.Oops"},
	}
	got, err := method.MethodType()
	want := classfile.MethodType{
		TypeParameters: []classfile.TypeParameter{{Name: "T", Bounds: []classfile.Type{{Name: "a.Base"}, {Name: "a.I"}}}},
		Parameters: []classfile.Type{
			{Name: "int", Kind: classfile.PrimitiveKind, Dimensions: 2},
			{Name: "a.Outer$Inner", Arguments: []classfile.Type{
				variable, {Name: "java.lang.Object", Wildcard: '*'}, {Name: "a.Up", Wildcard: '+'}, {Name: "a.Down", Dimensions: 1, Wildcard: '-'},
			}},
		},
		Result: variable,
		Throws: []classfile.Type{{Name: "a.Oops"}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	generics, err := (&classfile.Class{Signature: sample.Signature}).Generics()
	if got := fmt.Sprint(generics); err != nil || got != "{[{T [java.io.Serializable]}] [java.lang.Record java.lang.Comparable]}" {
		t.Error(got, err)
	}
	for _, bad := range []string{"", "L;", "La/B", "[", "II", "X", "La/B<", "La/B<I>"} {
		if _, err := classfile.ParseType(bad); !errors.Is(err, classfile.ErrMalformed) {
			t.Errorf("%q gives %v", bad, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample.Bytes())
	f.Fuzz(func(t *testing.T, content []byte) {
		before := bytes.Clone(content)
		class, err := classfile.Parse(content)
		if (class == nil) != errors.Is(err, classfile.ErrMalformed) || !bytes.Equal(before, content) {
			t.Fatalf("got %v, %v", class, err)
		}
	})
}

func FuzzSignature(f *testing.F) {
	f.Add(sample.Signature)
	f.Add("<T:La/B;>([ILa/O<TT;>.I<*+La/U;>;)V^TT;")
	f.Fuzz(func(t *testing.T, signature string) {
		field, notField := classfile.ParseType(signature)
		_, notMethod := classfile.ParseMethodType(signature)
		_, _ = (&classfile.Class{Signature: signature}).Generics()
		if notField == nil && (notMethod == nil || field.Name == "") {
			t.Fatalf("%q reads as %#v, and as a method: %v", signature, field, notMethod)
		}
	})
}
