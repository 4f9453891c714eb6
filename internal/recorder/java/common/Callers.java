package rulesaot.recorder;

import java.lang.StackWalker.Option;
import java.lang.StackWalker.StackFrame;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the code that asked for an access. */
final class Callers implements Function<Stream<StackFrame>, StackFrame> {
  // A method reference such as Class::forName calls from a hidden frame.
  private static final StackWalker WALKER = StackWalker.getInstance(Set.of(Option.RETAIN_CLASS_REFERENCE, Option.SHOW_HIDDEN_FRAMES));

  private static final Callers DIRECT = new Callers(false);
  private static final Callers BEYOND_JDK = new Callers(true);
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

  /** The parts of the JDK that the builder replaces, or whose accesses it registers. */
  private static final String[] PROVIDED_FOR = {
    "java.lang.", "jdk.internal.", "sun.reflect.", "sun.invoke.", "sun.launcher.", "sun.instrument.", "sun.security.", "java.security.",
    "java.io.Object", "java.util.ServiceLoader", "java.util.ResourceBundle", "sun.util.",
  };

  private final boolean beyondJdk;

  private Callers(boolean beyondJdk) {
    this.beyondJdk = beyondJdk;
  }

  /** Returns null if there is no such caller. */
  static StackFrame find(boolean beyondJdk) {
    return WALKER.walk(beyondJdk ? BEYOND_JDK : DIRECT);
  }

  @Override
  public StackFrame apply(Stream<StackFrame> stack) {
    boolean hooked = true;
    for (Iterator<StackFrame> frames = stack.iterator(); frames.hasNext(); ) {
      StackFrame frame = frames.next();
      Class<?> type = frame.getDeclaringClass();
      if (type.getPackageName().equals(Callers.class.getPackageName())) {
        continue;
      }
      if (!(isJdk(type) && (hooked || beyondJdk)) && !passesOn(type, frame)) {
        return frame;
      }
      hooked = false;
    }
    return null;
  }

  /** Reports whether a method is only another way into a hooked one. */
  private static boolean passesOn(Class<?> type, StackFrame frame) {
    if (ClassLoader.class.isAssignableFrom(type)) {
      String method = frame.getMethodName();
      return method.contains("esource") || isJdk(type) && method.equals("defineClass");
    }
    if (type.getClassLoader() != null) {
      return false;
    }
    String name = type.getName();
    String method = frame.getMethodName();
    return switch (name) {
      case "java.lang.Class" -> method.equals("forName") || method.startsWith("getResource");
      case "java.lang.invoke.MethodHandles$Lookup" -> method.startsWith("find") || method.equals("bind");
      case "java.lang.reflect.Method" -> method.equals("invoke");
      case "java.lang.reflect.Proxy" -> method.equals("newProxyInstance") || method.equals("getProxyClass");
      case "java.security.AccessController" -> true;
      default -> name.startsWith("java.util.concurrent.atomic.") || isInvoker(type, name);
    };
  }

  /** Reports whether a class is part of a call by reflection or through a method handle. */
  private static boolean isInvoker(Class<?> type, String name) {
    return name.startsWith("jdk.internal.reflect.") && name.contains("Method") && name.contains("Accessor") && !name.endsWith("Factory")
        || name.startsWith("java.lang.invoke.") && (type.isHidden() || name.endsWith("$Holder"));
  }

  /** Reports whether the JDK makes an access to target, which may be null, that needs no hint. */
  static boolean isBuildersConcern(Class<?> caller, Class<?> target) {
    if (!isJdk(caller)) {
      return false;
    }
    if (target != null && isJdk(target)) {
      // JavaBeans finds the JDK's own property editors and delegates by name, and nothing registers them.
      return !caller.getName().equals("com.sun.beans.finder.ClassFinder") && !caller.getName().equals("com.sun.beans.finder.InstanceFinder");
    }
    for (String prefix : PROVIDED_FOR) {
      if (caller.getName().startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  static boolean isJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == PLATFORM;
  }
}
