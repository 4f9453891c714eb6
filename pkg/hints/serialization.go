package hints

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/access"
	"github.com/rules-aot/rules_aot/pkg/classfile"
)

func (w *Walker) serialize(class *classfile.Class) {
	declares := func(name string) bool {
		return slices.ContainsFunc(class.Methods, func(m classfile.Member) bool { return m.Name == name })
	}
	w.addClasses(class.PermittedSubclasses...)
	if declares("$deserializeLambda$") {
		w.hints[class.Name+" lambdas"] = serializationHint(class.Name, true)
		w.AddClass("java.lang.invoke.SerializedLambda")
	}
	if class.Flags.Has(classfile.Interface) || !w.maybeSerializable(class) {
		return
	}
	w.hints[class.Name] = serializationHint(class.Name, false)
	w.addClasses(class.Super)
	if class.Flags.Has(classfile.Enum) {
		return // Only the constant's name is written.
	}
	w.addGenerics(class)
	writesItself := declares("writeObject") || declares("writeExternal")
	for _, field := range class.Fields {
		if !field.Flags.Has(classfile.Static) && (writesItself || !field.Flags.Has(classfile.Transient)) {
			w.addField(field)
		}
	}
	if file, found := w.path.FindClass(class.Name); found && declares("writeReplace") {
		w.addClasses(file.Entry.Classes(class.Name + "$")...) // A serialization proxy is a nested class.
	}
}

// maybeSerializable is also true if the class has a superclass that cannot be read, as the JDK's cannot.
func (w *Walker) maybeSerializable(class *classfile.Class) bool {
	classes, beyond := w.hierarchy(class.Name)
	return slices.ContainsFunc(beyond, func(name string) bool {
		isSuperclass := slices.ContainsFunc(classes, func(c *classfile.Class) bool { return c.Super == name })
		return name == "java.io.Serializable" || name == "java.io.Externalizable" ||
			isSuperclass && name != "java.lang.Object" && name != "java.lang.Record"
	})
}

func (w *Walker) serializePlatformType(name string) {
	if !access.InPlatform(name) || slices.Contains(neverWritten, name) {
		return
	}
	if implementations, isInterface := usualCollections[name]; isInterface {
		w.addClasses(implementations...)
	} else {
		w.hints[name] = serializationHint(name, false)
	}
	w.addClasses(strings.Fields(serialForms[name])...)
	switch {
	case strings.HasPrefix(name, "java.time.") && strings.Count(name, ".") == 2:
		w.AddClass("java.time.Ser")
	case strings.HasSuffix(name, "Exception"):
		w.addClasses("java.lang.Exception", "java.lang.RuntimeException", "java.io.IOException", "java.lang.Throwable")
	case strings.HasSuffix(name, "Error"):
		w.addClasses("java.lang.Error", "java.lang.Throwable")
	}
}
