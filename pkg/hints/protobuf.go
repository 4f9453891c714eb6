package hints

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// isProtobufRuntime goes by the end of the name, since many libraries have a copy under another package.
func isProtobufRuntime(name string, classes ...string) bool {
	_, class, found := strings.Cut(name, "protobuf.")
	return found && slices.Contains(classes, class)
}

func isProtobufMessage(class *classfile.Class) bool {
	return isProtobufRuntime(class.Super, "GeneratedMessage", "GeneratedMessageV3", "GeneratedMessageLite",
		"GeneratedMessage$ExtendableMessage", "GeneratedMessageV3$ExtendableMessage", "GeneratedMessageLite$ExtendableMessage")
}

func isProtobufEnum(class *classfile.Class) bool {
	return class.Flags.Has(classfile.Enum) && slices.ContainsFunc(class.Interfaces, func(name string) bool {
		return isProtobufRuntime(name, "ProtocolMessageEnum", "Internal$EnumLite")
	})
}

// bindMessage registers a generated message with its builder, whose accessors protobuf finds by name, and
// follows the messages and enums in its fields. Its other getters lead into protobuf's own run time.
func (w *Walker) bindMessage(message *classfile.Class) {
	w.hints[message.Name] = reflectionHint(allMembers(message.Name))
	if builder := message.Name + "$Builder"; w.load(builder) != nil {
		w.hints[builder] = reflectionHint(allMembers(builder))
	}
	for _, method := range message.Methods {
		// Every kind of field, maps and repeated ones too, has a getter that returns one value.
		if t, err := classfile.ParseMethodType(method.Descriptor); err == nil && strings.HasPrefix(method.Name, "get") {
			if value := w.load(t.Result.Name); value != nil && (isProtobufMessage(value) || isProtobufEnum(value)) {
				w.AddClass(value.Name)
			}
		}
	}
}
