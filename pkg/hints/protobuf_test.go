package hints_test

import (
	"slices"
	"testing"

	"github.com/rules-aot/rules_aot/internal/jartest"
	"github.com/rules-aot/rules_aot/pkg/hints"
)

func TestProtobufMessagesAreFollowedByTheirFields(t *testing.T) {
	for _, runtime := range []string{"com.google.protobuf.", "shaded.com.google.protobuf."} {
		getters := []jartest.Member{
			{Name: "getLines", Descriptor: "(I)LLine;"},
			{Name: "getStatus", Descriptor: "()LStatus;"},
			{Name: "getDescriptorForType", Descriptor: "()LDescriptor;"},
		}
		cp := pathOf(t, withEmpty("Order$Builder Descriptor "+runtime+"GeneratedMessageV3", nil,
			class{Name: "Order", Super: runtime + "GeneratedMessageV3", Methods: getters},
			class{Name: "Line", Super: runtime + "GeneratedMessage"},
			class{Name: "Status", Flags: jartest.Enum, Super: "java.lang.Enum", Interfaces: []string{runtime + "ProtocolMessageEnum"}})...)
		all := walk(t, hints.NewWalker(cp, hints.DataBinding), "Order")
		if got, want := subjects(all), []string{"Line", "Order", "Order$Builder", "Status"}; !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		if !accessTo(all, "Order$Builder").GetAllPublicMethods() {
			t.Error("the builder's accessors cannot be called")
		}
	}
}
