package cases;

import static cases.Main.opaque;
import static cases.Main.run;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

@SuppressWarnings("deprecation")
final class Reflection {
  private static final Class<?> CONSTANT = InField.class;
  private static final Class<?>[] INTERFACES = {ProxyInField.class};

  static void cases(boolean yes) {
    // The builder resolves most of these by itself.
    run(() -> Class.forName("cases.Reflection$Folded").getDeclaredConstructor().newInstance() != null);
    run(() -> Invoked.class.getMethod("twice", int.class).invoke(new Invoked(), 2));
    run(() -> Read.class.getDeclaredField("count").get(new Read()));
    run(() -> Class.forName("cases.Reflection$WithLoader", false, Main.class.getClassLoader()));
    run(() -> CONSTANT.getDeclaredConstructor().newInstance() != null);
    run(() -> new Exact().getClass().getMethod("twice", int.class).getName());
    run(() -> MethodHandles.lookup().findVirtual(Handled.class, "twice", MethodType.methodType(int.class, int.class)).type());
    run(() -> Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {ProxyFolded.class}, (p, m, a) -> null) != null);
    run(() -> Proxy.newProxyInstance(Main.class.getClassLoader(), INTERFACES, (p, m, a) -> null) != null); // error Reflection$ProxyInField
    run(() -> find("cases.Reflection$Inlined"));
    run(() -> create(InlinedConstructor.class) != null);
    run(() -> proxy(ProxyInHelper.class) != null); // error Reflection$ProxyInHelper

    // What the builder resolves at one call serves no other, but for the field of an updater.
    run(() -> Folded.class.newInstance() != null); // error Reflection$Folded
    run(() -> Invoked.class.getDeclaredMethods().length); // warning Reflection$Invoked
    run(() -> Read.class.getDeclaredFields().length); // warning Reflection$Read
    run(() -> Handled.class.getDeclaredMethods().length); // warning Reflection$Handled
    run(() -> AtomicIntegerFieldUpdater.newUpdater(Updated.class, "count").get(new Updated()));
    run(() -> Updated.class.getDeclaredFields().length);
    run(() -> Main.class.getClassLoader().loadClass("cases.Reflection$WithLoader")); // error Reflection$WithLoader

    // These have hints, or behave alike on a JVM.
    run(() -> Hinted.class.newInstance() != null);
    run(() -> Hinted.class.getDeclaredMethods().length);
    run(() -> Main.class.getClassLoader().loadClass("cases.Reflection$Hinted"));
    run(() -> Empty.class.getDeclaredFields().length);
    run(() -> absent());
    run(() -> Class.forName("cases.Reflection$Hin" + opaque("ted")));

    run(() -> Class.forName("cases.Reflection$Created").newInstance() != null); // error Reflection$Created
    run(() -> Literal.class.newInstance() != null); // error Reflection$Literal
    run(() -> Main.class.getClassLoader().loadClass("cases.Reflection$Loaded")); // error Reflection$Loaded
    run(() -> Class.forName(Main.class.getModule(), "cases.Reflection$InModule")); // warning Reflection$InModule
    run(() -> Class.forName(yes ? "cases.Reflection$Left" : "cases.Reflection$Hinted")); // error Reflection$Left
    run(() -> Class.forName("cases.Reflection$Plugin" + opaque("One"))); // error Reflection$Plugin*
    run(() -> Listed.class.getDeclaredMethods().length); // error Reflection$Listed
    run(() -> ListedFields.class.getFields().length); // warning Reflection$ListedFields
    run(() -> ListedConstructors.class.getDeclaredConstructors().length); // error Reflection$ListedConstructors
    run(() -> Point.class.getRecordComponents().length); // error Reflection$Point
    run(() -> Named.class.getMethod(opaque("twice"), int.class).getName()); // error Reflection$Named
    run(() -> NamedField.class.getDeclaredField(opaque("count")).getName()); // error Reflection$NamedField
    run(() -> Queried.class.getMethod(opaque("twice"), int.class).invoke(new Queried(), 1)); // error Reflection$Queried
    run(() -> Class.forName(opaque("cases.Reflection$Opaque"))); // unseen
    run(() -> Main.class.getClassLoader().loadClass("cases.Reflection$Found").getConstructor().newInstance() != null); // error Reflection$Found
    run(() -> fieldsOf(new Inspected())); // warning Reflection$Inspected
    run(() -> createLoudly(NotInlined.class) != null); // warning Reflection$NotInlined
    run(() -> findLoudly("cases.Reflection$NotInlinedName")); // warning Reflection$NotInlinedName
    run(() -> proxyLoudly(ProxyNotInlined.class) != null); // error Reflection$ProxyNotInlined
    run(() -> Proxy.newProxyInstance(Main.class.getClassLoader(), new Class<?>[] {yes ? ProxyChosen.class : ProxyFolded.class}, (p, m, a) -> null) != null); // error Reflection$ProxyChosen
    run(() -> Class.forName(ByName.class.getName()));
    run(() -> joined());
    run(() -> Class.forName("cases.Reflection$".concat("Concatenated"))); // error Reflection$Concatenated
    run(() -> Heir.class.getMethods().length); // warning Reflection$Heir
    run(() -> Hinted.class.getConstructors()[0].newInstance() != null);
    run(() -> Queried.class.getDeclaredMethods().length);
    run(() -> Enum.valueOf(Mode.class, opaque("ON")));
    run(() -> inLocal());
  }

  private static Object inLocal() throws Exception {
    String name = "cases.Reflection$InLocal";
    Class<?> type = Class.forName(name);
    System.err.println(type);
    return type.getConstructor().newInstance() != null;
  }

  private static Object joined() throws Exception {
    String prefix = "cases.Reflection$";
    return Class.forName(prefix + "Joined"); // error Reflection$Joined
  }

  private static Object absent() {
    try {
      return Main.class.getClassLoader().loadClass("no.such.Class");
    } catch (ClassNotFoundException e) {
      return "absent";
    }
  }

  private static Class<?> find(String name) throws Exception {
    return Class.forName(name);
  }

  private static Object create(Class<?> type) throws Exception {
    return type.getDeclaredConstructor().newInstance();
  }

  private static Object proxy(Class<?> type) {
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (p, m, a) -> null);
  }

  private static Class<?> findLoudly(String name) throws Exception {
    System.err.println("finding");
    System.err.flush();
    return Class.forName(name);
  }

  private static Object createLoudly(Class<?> type) throws Exception {
    System.err.println("creating");
    System.err.flush();
    return type.getDeclaredConstructor().newInstance();
  }

  private static Object proxyLoudly(Class<?> type) {
    System.err.println("proxying");
    System.err.flush();
    return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (p, m, a) -> null);
  }

  private static List<String> fieldsOf(Object value) {
    List<String> names = new ArrayList<>();
    for (var field : value.getClass().getDeclaredFields()) {
      names.add(field.getName());
    }
    return names;
  }

  public static class Folded {}
  public static class Invoked { public int twice(int n) { return 2 * n; } }
  public static class Read { int count = 3; }
  public static class WithLoader {}
  public static class InField {}
  public static class Exact { public int twice(int n) { return 2 * n; } }
  public static class Handled { public int twice(int n) { return 2 * n; } }
  public static class Updated { public volatile int count = 4; }
  public static class Inlined {}
  public static class InlinedConstructor {}
  public static class Hinted { public void act() {} }
  public static class Empty {}
  public static class Created {}
  public static class Literal {}
  public static class Loaded {}
  public static class InModule {}
  public static class Left {}
  public static class PluginOne {}
  public static class PluginTwo {}
  public static class Listed { @Deprecated void act() {} }
  public static class ListedFields { public int count; }
  public static class ListedConstructors {}
  public record Point(int x) {}
  public static class Named { public int twice(int n) { return 2 * n; } }
  public static class NamedField { int count; }
  public static class Queried { public int twice(int n) { return 2 * n; } }
  public static class Opaque {}
  public static class Found {}
  public static class Inspected { int count; }
  public static class NotInlined {}
  public static class NotInlinedName {}
  public static class ByName {}
  public static class Joined {}
  public static class Concatenated {}
  public static class InLocal {}
  public static class Ancestor { public void act() {} }
  public static class Heir extends Ancestor {}
  public enum Mode { ON }
  public interface ProxyFolded {}
  public interface ProxyInField {}
  public interface ProxyInHelper {}
  public interface ProxyNotInlined {}
  public interface ProxyChosen {}
}
