package hints_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

func Example() {
	ctx := context.Background()
	cp, err := classpath.Open(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	declaration, err := hints.Parse([]byte(`{"label": "//shop:hints", "serialization": ["java.math.BigDecimal"]}`), diag.Position{})
	if err != nil {
		log.Fatal(err)
	}
	resolved, err := declaration.Resolve(ctx, cp)
	if err != nil {
		log.Fatal(err)
	}
	for _, hint := range resolved.Hints {
		fmt.Println(hint.GetSerialization().GetType().GetName())
	}
	// Output:
	// byte[]
	// java.lang.Number
	// java.math.BigDecimal
	// java.math.BigInteger
}

// withEmpty adds a class without members for each of names.
func withEmpty(names string, interfaces []string, classes ...class) []class {
	for name := range strings.FieldsSeq(names) {
		classes = append(classes, class{Name: name, Interfaces: interfaces})
	}
	return classes
}

func walk(t *testing.T, walker *hints.Walker, roots ...string) []*aotv1.Hint {
	t.Helper()
	for _, root := range roots {
		walker.AddClass(root)
	}
	all, err := walker.Hints(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func accessTo(all []*aotv1.Hint, name string) *aotv1.TypeAccess {
	return all[slices.Index(subjects(all), name)].GetReflection()
}

func TestDataBinding(t *testing.T) {
	cp := pathOf(t, withEmpty("Argument Bound Cell Component Got Set Dog Unrelated", nil,
		class{
			Name: "Order", Super: "Base", Signature: "<T:LBound;>LBase<LArgument;>;",
			Fields: []member{
				{Name: "grid", Descriptor: "Ljava/util/SortedMap;", Signature: "Ljava/util/SortedMap<Ljava/lang/String;+[[LCell;>;", Flags: jartest.Private},
				{Name: "self", Descriptor: "LOrder;", Signature: "broken by an obfuscator"},
				{Name: "pet", Descriptor: "LPet;"},
				{Name: "thread", Descriptor: "Ljava/lang/Thread;"},
				{Name: "absent", Descriptor: "LAbsent;"},
				{Name: "cache", Descriptor: "LUnrelated;", Flags: jartest.Transient},
				{Name: "LOG", Descriptor: "LUnrelated;", Flags: jartest.Static},
			},
			Methods: []member{
				{Name: "getTotal", Descriptor: "()LGot;", Exceptions: []string{"Unrelated"}},
				{Name: "setNote", Descriptor: "(LSet;)V"},
				{Name: "compute", Descriptor: "()LUnrelated;"},
				{Name: "getHidden", Descriptor: "()LUnrelated;", Flags: jartest.Private},
			},
		},
		class{Name: "Base", Fields: []member{{Name: "line", Descriptor: "LLine;"}, {Name: "state", Descriptor: "LState;"}}},
		class{Name: "Line", Components: []member{{Name: "c", Descriptor: "LComponent;"}}},
		class{Name: "Pet", Flags: jartest.Interface, Permitted: []string{"Dog"}},
		class{Name: "State", Flags: jartest.Enum, Super: "java.lang.Enum", Fields: []member{{Name: "action", Descriptor: "LUnrelated;"}}},
	)...)
	all := walk(t, hints.NewWalker(cp, hints.DataBinding), "Order")
	wantSubjects(t, all, "Order Base Argument Bound Cell Cell[] Cell[][] Line Component Got Set Pet Dog State java.util.TreeMap")
	if order := accessTo(all, "Order"); !order.GetUnsafeAllocated() || !order.GetAllDeclaredFields() || order.GetAllPublicMethods() {
		t.Errorf("Order gets %v", order)
	}
	if accessTo(all, "Pet").GetUnsafeAllocated() || accessTo(all, "State").GetUnsafeAllocated() {
		t.Error("an interface or an enum is allocated")
	}
}

func TestDataBindingAnnotations(t *testing.T) {
	jackson := func(name string, values map[string]any) jartest.Annotation {
		return jartest.Annotation{Type: "com.fasterxml.jackson.annotation." + name, Values: values}
	}
	cp := pathOf(t, withEmpty("Sub Builder Source Unrelated", nil,
		class{
			Name: "Event",
			Annotations: []jartest.Annotation{
				jackson("JsonSubTypes", map[string]any{"value": []any{jackson("JsonSubTypes$Type", map[string]any{"value": jartest.ClassValue("Sub")})}}),
				jackson("JsonDeserialize", map[string]any{"builder": jartest.ClassValue("Builder"), "using": jartest.ClassValue("Reader")}),
				{Type: "other.Marker", Values: map[string]any{"as": jartest.ClassValue("Unrelated")}},
			},
			Methods: []member{{Name: "<init>", Descriptor: "(LSource;)V", Annotations: []jartest.Annotation{jackson("JsonCreator", nil)}}},
		},
		class{Name: "Reader", Fields: []member{{Name: "context", Descriptor: "LUnrelated;"}}},
	)...)
	all := walk(t, hints.NewWalker(cp, hints.DataBinding), "Event")
	wantSubjects(t, all, "Event Sub Builder Source Reader")
	if reader := accessTo(all, "Reader"); !reader.GetAllDeclaredConstructors() || reader.GetAllDeclaredMethods() {
		t.Errorf("Reader gets %v", reader)
	}
}

func TestService(t *testing.T) {
	cp := pathOf(t, withEmpty("Request Item Page Entity Key Unrelated", nil,
		class{
			Name: "Shop", Flags: jartest.Interface, Interfaces: []string{"Crud"}, Signature: "Ljava/lang/Object;LCrud<LEntity;>;",
			Methods: []member{
				{Name: "list", Descriptor: "(LRequest;)LPage;", Signature: "(LRequest;)LPage<LItem;>;", Exceptions: []string{"SoldOut"}},
				{Name: "create", Descriptor: "()LUnrelated;", Flags: jartest.Public | jartest.Static},
			},
		},
		class{Name: "Crud", Flags: jartest.Interface, Methods: []member{{Name: "get", Descriptor: "(LKey;)Ljava/lang/Object;", Signature: "(LKey;)TT;"}}},
		class{Name: "SoldOut", Super: "java.lang.Exception"},
	)...)
	walker := hints.NewWalker(cp, hints.DataBinding)
	walker.AddService("Shop")
	all := walk(t, walker)
	wantSubjects(t, all, "Request Page Item SoldOut Entity Key")
	if !accessTo(all, "SoldOut").GetAllPublicMethods() {
		t.Error("getMessage is not open")
	}
}

func TestSerialization(t *testing.T) {
	serializable := []string{"java.io.Serializable"}
	cp := pathOf(t, withEmpty("Item Dog Handle$Proxy Written Unrelated", serializable,
		class{Name: "Order", Super: "Base", Fields: []member{
			{Name: "items", Descriptor: "Ljava/util/LinkedHashSet;", Signature: "Ljava/util/LinkedHashSet<[LItem;>;"},
			{Name: "count", Descriptor: "Ljava/lang/Integer;"},
			{Name: "day", Descriptor: "Ljava/time/LocalDate;"},
			{Name: "any", Descriptor: "Ljava/lang/Object;"},
			{Name: "pet", Descriptor: "LPet;"},
			{Name: "state", Descriptor: "LState;"},
			{Name: "cache", Descriptor: "LUnrelated;", Flags: jartest.Transient},
		}},
		class{Name: "Base", Super: "Root", Interfaces: serializable, Fields: []member{{Name: "handle", Descriptor: "LHandle;"}}},
		class{Name: "Root", Fields: []member{{Name: "skipped", Descriptor: "LUnrelated;"}}},
		class{Name: "Pet", Flags: jartest.Interface, Permitted: []string{"Dog"}},
		class{Name: "State", Flags: jartest.Enum, Super: "java.lang.Enum"},
		class{
			Name: "Handle", Interfaces: serializable, Fields: []member{{Name: "w", Descriptor: "LWritten;", Flags: jartest.Transient}},
			Methods: []member{{Name: "writeReplace"}, {Name: "writeObject"}},
		},
		class{Name: "Factory", Methods: []member{{Name: "$deserializeLambda$"}}},
	)...)
	wantSubjects(t, walk(t, hints.NewWalker(cp, hints.Serialization), "Order"),
		`Order Base Item Item[] Dog State Handle Handle$Proxy Written java.lang.Enum java.lang.Integer java.lang.Number
		java.time.LocalDate java.time.Ser java.util.LinkedHashSet java.util.HashSet`)
	wantSubjects(t, walk(t, hints.NewWalker(cp, hints.Serialization), "Factory"),
		"lambdas:Factory java.lang.invoke.SerializedLambda java.lang.Object[] java.lang.String")
}

func TestWalkEndsOnCircularInheritance(t *testing.T) {
	cp := pathOf(t, class{Name: "A", Super: "B", Interfaces: []string{"java.io.Serializable"}}, class{Name: "B", Super: "A"})
	for _, purpose := range []hints.Purpose{hints.DataBinding, hints.Serialization} {
		wantSubjects(t, walk(t, hints.NewWalker(cp, purpose), "A"), "A B")
	}
}

func TestWalkFails(t *testing.T) {
	files := jartest.Files{"B.class": "junk"}.With(class{Name: "A", Fields: []member{{Name: "b", Descriptor: "LB;"}}})
	walker := hints.NewWalker(open(t, jartest.Jar(t, "app.jar", files)), hints.DataBinding)
	walker.AddClass("A")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := walker.Hints(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := walker.Hints(t.Context()); err == nil || !strings.Contains(err.Error(), "app.jar!/B.class: malformed class file") {
		t.Errorf("got %v", err)
	}
}
