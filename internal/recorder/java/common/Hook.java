package rulesaot.recorder;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A call of {@link Recorder} to put into a method of the JDK. It gets the method's result if it is
 * made on return, and then the local variables in the given slots.
 */
final class Hook {
  static final String RECORDER = "rulesaot/recorder/Recorder";

  /** The JVM calls this method too, to link classes, so it is recorded where programs call it. */
  static final String LOAD_CLASS = "loadClass";

  static final String LOAD_CLASS_TYPE = "(Ljava/lang/String;)Ljava/lang/Class;";
  static final Hook AFTER_LOAD_CLASS = onReturn("", "", "", "foundClass");

  private static final String CLASS = "java/lang/Class";
  private static final String LOADER = "java/lang/ClassLoader";
  private static final String LOOKUP = "java/lang/invoke/MethodHandles$Lookup";
  private static final String STREAM_CLASS = "java/io/ObjectStreamClass";
  private static final String UNSAFE = "sun/misc/Unsafe";

  // Lookups are recorded on return, since one that throws on a JVM throws in an executable too.
  static final List<Hook> ALL =
      List.of(
          onReturn(CLASS, "forName", "", "foundClass"),
          onReturn(CLASS, "get(Declared)?(Constructor|Method|Field)", "", "foundMember", 0),
          onReturn(CLASS, "getConstructors|getMethods|getFields|getClasses", "", "listedPublic", 0),
          onReturn(CLASS, "getDeclared(Constructors|Methods|Fields|Classes)", "", "listed", 0),
          onReturn(CLASS, "getRecordComponents", "", "listed", 0),
          onEntry(CLASS, "newInstance", "", "instantiates", 0),
          onEntry("java/lang/reflect/Constructor", "newInstance", "", "uses", 0),
          onEntry("java/lang/reflect/Method", "invoke", "", "uses", 0),
          onEntry("java/lang/reflect/Field", "[gs]et(Boolean|Byte|Char|Short|Int|Long|Float|Double)?", "", "uses", 0),
          onReturn("java/lang/reflect/Array", "newInstance", "", "createdArray"),
          onEntry("sun/reflect/generics/factory/CoreReflectionFactory", "makeArrayType", "", "readsArrayInSignature", 1),
          onReturn("java/lang/reflect/Proxy", "getProxyConstructor", "", "createdProxy"),
          onEntry(LOOKUP, "unreflect(Special|Constructor|Getter|Setter|VarHandle)?", "", "uses", 1),
          onReturn(LOOKUP, "resolveOrFail", "(BLjava/lang/Class;", "foundHandle", 2, 4),
          onReturn(LOOKUP, "defineClass", "", "definedClass"),
          onReturn(LOOKUP, "defineHiddenClass(WithClassData)?", "", "definedHiddenClass"),
          onEntry("java/lang/invoke/LambdaMetafactory", "metafactory|altMetafactory", "", "definesLambda"),
          onReturn(LOADER, "defineClass", "(Ljava/lang/String;[BIIL", "definedClass"),
          onReturn(LOADER, "getResources?", "", "foundResource", 1),
          onReturn("java/util/ResourceBundle$Control", "newBundle", "", "loadedBundle", 0, 1, 2),
          onEntry(STREAM_CLASS, "lookup", "(Ljava/lang/Class;Z", "describes", 0),
          onEntry(STREAM_CLASS, "initNonProxy", "", "deserializes", 2),
          onEntry("java/io/ObjectInputFilter$Config", "createFilter", "(Ljava/lang/String;)", "createsFilter", 0),
          onReturn("java/nio/charset/Charset", "lookup", "", "foundCharset"),
          onEntry("java/net/URL", "getURLStreamHandler", "", "usesProtocol", 0),
          onEntry("sun/util/locale/provider/JRELocaleProviderAdapter", "getLocaleResources", "", "usesLocale", 1),
          onEntry(UNSAFE, "allocateInstance", "", "allocates", 1),
          onEntry(UNSAFE, "(object|static)FieldOffset", "", "uses", 1));

  final String owner;
  final Pattern names;
  final boolean onReturn;
  final String recorderMethod;
  final int[] slots;
  private final String descriptorPrefix;
  volatile boolean woven;

  private Hook(String owner, String names, String prefix, boolean onReturn, String recorderMethod, int[] slots) {
    this.owner = owner;
    this.names = Pattern.compile(names);
    this.descriptorPrefix = prefix;
    this.onReturn = onReturn;
    this.recorderMethod = recorderMethod;
    this.slots = slots;
  }

  private static Hook onEntry(String owner, String names, String prefix, String recorderMethod, int... slots) {
    return new Hook(owner, names, prefix, false, recorderMethod, slots);
  }

  private static Hook onReturn(String owner, String names, String prefix, String recorderMethod, int... slots) {
    return new Hook(owner, names, prefix, true, recorderMethod, slots);
  }

  /** Returns the hook for a method, or null, and notes that the JDK has such a method. */
  static Hook find(String owner, String name, String descriptor) {
    for (Hook hook : ALL) {
      if (hook.owner.equals(owner) && descriptor.startsWith(hook.descriptorPrefix) && hook.names.matcher(name).matches()) {
        hook.woven = true;
        return hook;
      }
    }
    return null;
  }

  String recorderDescriptor() {
    return "(" + "Ljava/lang/Object;".repeat(slots.length + (onReturn ? 1 : 0)) + ")V";
  }
}
