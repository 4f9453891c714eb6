package rulesaot.recorder;

import java.io.IOException;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.Locale;
import java.util.PropertyResourceBundle;
import java.util.ResourceBundle;

/**
 * What the hooks call. It runs inside the JDK's linking of lambdas and of string concatenation, so
 * the recorder uses neither: it is compiled with inline concatenation.
 */
public final class Recorder {
  private static final Class<?>[] NONE = {};
  private static final String LAMBDA = "$$Lambda";
  private static final String MACHINE = Locale.getDefault().toLanguageTag() + "-";
  private static final String MACHINE_FORMAT = Locale.getDefault(Locale.Category.FORMAT).toLanguageTag() + "-";

  private Recorder() {}

  static void start(String directory) throws IOException {
    Log.open(directory);
    // Loads all that a hook needs, before loading a class can run a hook.
    new Event("class", Recorder.class).record();
    Log.begin();
  }

  public static void foundClass(Object found) {
    if (found != null) {
      new Event("class", (Class<?>) found).record();
    }
  }

  /** The JDK has looked the element up by name, and the builder registers only the array. */
  public static void readsArrayInSignature(Object element) {
    if (element instanceof Class<?> type && !type.isArray() && !Callers.isJdk(type)) {
      new Event("class", type).flag('e').onBehalf().record();
    }
  }

  public static void foundMember(Object member, Object asked) {
    of((Member) member, null).via((Class<?>) asked).record();
  }

  public static void uses(Object member) {
    if (member != null) {
      of((Member) member, null).flag('u').record();
    }
  }

  public static void foundHandle(Object member, Object asked, Object type) {
    of((Member) member, type).via((Class<?>) asked).flag('u').flag('h').record();
  }

  public static void instantiates(Object type) {
    new Event("constructor", (Class<?>) type).types(NONE).flag('u').flag('h').record();
  }

  /** A member behind a method handle has a MethodType, or a Class if it is a field. */
  private static Event of(Member member, Object handleType) {
    Class<?> declaring = member.getDeclaringClass();
    if (member instanceof Field || handleType instanceof Class) {
      return new Event("field", declaring).name(member.getName());
    }
    Class<?>[] parameters =
        member instanceof Executable executable ? executable.getParameterTypes() : ((MethodType) handleType).parameterArray();
    if (member instanceof Constructor || member.getName().equals("<init>")) {
      return new Event("constructor", declaring).types(parameters);
    }
    return new Event("method", declaring).name(member.getName()).types(parameters);
  }

  public static void listed(Object members, Object type) {
    list(members, type, false);
  }

  public static void listedPublic(Object members, Object type) {
    list(members, type, true);
  }

  private static void list(Object members, Object type, boolean onlyPublic) {
    if (members == null || ((Object[]) members).length == 0 && !(members instanceof RecordComponent[])) {
      return;
    }
    String kind =
        members instanceof Constructor[] ? "constructors"
            : members instanceof Method[] ? "methods"
            : members instanceof Field[] ? "fields"
            : members instanceof Class[] ? "nested-classes" : "record-components";
    Event event = new Event(kind, (Class<?>) type);
    (onlyPublic ? event.flag('p') : event).record();
  }

  public static void createdArray(Object array) {
    // The JDK copies its own arrays all the time.
    if (array.getClass().getClassLoader() != null) {
      new Event("array", array.getClass()).onBehalf().record();
    }
  }

  public static void createdProxy(Object constructor) {
    new Event("proxy", null).types(((Constructor<?>) constructor).getDeclaringClass().getInterfaces()).record();
  }

  public static void definedClass(Object type) {
    new Event("class-definition", (Class<?>) type).record();
  }

  public static void definedHiddenClass(Object lookup) {
    String name = ((MethodHandles.Lookup) lookup).lookupClass().getName();
    new Event("class-definition", null).name(name.substring(0, name.indexOf('/'))).record();
  }

  public static void definesLambda() {
    new Event("class-definition", null).record();
  }

  public static void foundResource(Object found, Object name) {
    if (found instanceof Enumeration<?> all ? all.hasMoreElements() : found != null) {
      new Event("resource", null).name((String) name).record();
    }
  }

  public static void loadedBundle(Object bundle, Object control, Object baseName, Object locale) {
    if (bundle != null) {
      String file = ((ResourceBundle.Control) control).toBundleName((String) baseName, (Locale) locale);
      Class<?> type = bundle.getClass() == PropertyResourceBundle.class ? null : bundle.getClass();
      new Event("bundle", type).name((String) baseName).detail(file).onBehalf().record();
    }
  }

  /** Streams describe a class before they write or read its objects. Arrays and enums need no hint for that. */
  public static void describes(Object described) {
    Class<?> type = (Class<?>) described;
    if (type == null || !Serializable.class.isAssignableFrom(type) || type.isInterface() || isPlain(type)) {
      return;
    }
    int lambda = type.getName().indexOf(LAMBDA);
    if (type.isHidden() && lambda > 0) {
      new Event("lambda-serialization", null).name(type.getName().substring(0, lambda)).types(type.getInterfaces()).onBehalf().record();
    } else if (!Proxy.isProxyClass(type)) {
      new Event("serialization", type).onBehalf().record();
    }
  }

  public static void deserializes(Object type) {
    if (type != null && isPlain((Class<?>) type)) {
      new Event("class", (Class<?>) type).onBehalf().record();
    }
  }

  public static void createsFilter(Object pattern) {
    if (pattern != null) {
      new Event("serial-filter", null).name((String) pattern).record();
    }
  }

  private static boolean isPlain(Class<?> type) {
    return type.isArray() || Enum.class.isAssignableFrom(type);
  }

  public static void foundCharset(Object charset) {
    if (charset != null && !charset.equals(StandardCharsets.UTF_8) && !charset.equals(StandardCharsets.ISO_8859_1)) {
      new Event("charset", null).name(((Charset) charset).name()).onBehalf().record();
    }
  }

  /** The JVM's own class loading uses the other protocols. */
  public static void usesProtocol(Object protocol) {
    if ("http".equals(protocol) || "https".equals(protocol)) {
      new Event("url-protocol", null).name((String) protocol).onBehalf().record();
    }
  }

  public static void usesLocale(Object used) {
    // What the machine's own language brings about is nothing that the program asks for.
    if (used instanceof Locale locale && !locale.getLanguage().isEmpty() && !isMachines(locale)) {
      new Event("locale", null).name(locale.stripExtensions().toLanguageTag()).onBehalf().record();
    }
  }

  private static boolean isMachines(Locale locale) {
    String prefix = locale.toLanguageTag() + "-";
    return MACHINE.startsWith(prefix) || MACHINE_FORMAT.startsWith(prefix);
  }

  public static void allocates(Object type) {
    if (type != null) {
      new Event("allocation", (Class<?>) type).record();
    }
  }
}
