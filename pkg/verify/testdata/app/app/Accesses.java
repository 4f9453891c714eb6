package app;

import bare.Bare;
import java.io.ByteArrayOutputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Function;
import java.util.stream.Stream;
import prepared.Prepared;

/** A line that ends in "miss SUBJECT" must give that miss, and no other line any. */
public class Accesses {
  public static void main(String[] args) throws Throwable {
    resolvedByTheBuilder();
    refused();
    conditions();
    libraries();
  }

  static void resolvedByTheBuilder() throws Exception {
    Class.forName("app.Accesses$Folded").getDeclaredConstructor().newInstance();
    Folded.class.getDeclaredField("count").get(new Folded());
    AtomicIntegerFieldUpdater.newUpdater(Folded.class, "count");
    MethodHandles.lookup().findConstructor(Folded.class, MethodType.methodType(void.class));
    Runnable target = () -> {};
    ((Runnable) Proxy.newProxyInstance(loader(), new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> method.invoke(target))).run();
    ServiceLoader.load(Runnable.class).forEach(Runnable::run);
    Accesses.class.getResource("/bare/folded.txt");
    find("app.Accesses$Inlined");
    ServiceLoader.load(Service.class).findFirst().orElseThrow();
    Enum.valueOf(Color.class, hide("RED"));
    Marked.class.getAnnotation(Mark.class).toString();
    BuildTime.TYPE.getName();
    Class.forName(Accesses.class.getModule(), hide("app.Absent"));
    loader().getResource(hide("absent.txt"));
  }

  static void refused() throws Throwable {
    Class.forName(hide("app.Accesses$Named")); // miss app.Accesses$Named
    loader().loadClass("app.Accesses$Loaded"); // miss app.Accesses$Loaded
    Queried.class.getDeclaredMethod(hide("run")).invoke(null); // miss app.Accesses$Queried
    Queried.class.getDeclaredField("parts").getGenericType(); // miss app.Accesses$Part
    Listed.class.getDeclaredFields(); // miss app.Accesses$Listed
    Point.class.getRecordComponents(); // miss app.Accesses$Point
    MethodHandles.lookup().findStaticGetter(Handled.class, hide("value"), int.class); // miss app.Accesses$Handled
    Stream.of(Referred.class).map(Class::getDeclaredConstructors).toList(); // miss app.Accesses$Referred
    Object unsafe = unsafe();
    sun.misc.Unsafe.class.getMethod("allocateInstance", Class.class).invoke(unsafe, Allocated.class); // miss app.Accesses$Allocated
    Array.newInstance(hide(Element.class), 1); // miss app.Accesses$Element[]
    Proxy.newProxyInstance(loader(), hide(new Class<?>[] {Service.class}), (proxy, method, arguments) -> null); // miss app.Accesses$Service
    loader().getResourceAsStream("bare/data.txt").close(); // miss bare/data.txt
    loader().getResources("bare/samples"); // miss bare/samples/
    ResourceBundle.getBundle("bare.labels", Locale.GERMAN); // miss bare.labels
    new ObjectOutputStream(new ByteArrayOutputStream()).writeObject(new Saved()); // miss app.Accesses$Saved
  }

  static void conditions() throws Exception {
    Class.forName(hide("app.Accesses$Early")); // miss app.Accesses$Early
    new Trigger();
    Class.forName(hide("app.Accesses$Late"));
    Class.forName(hide("app.Accesses$TooSoon")); // miss app.Accesses$TooSoon
    new Messages.Plain();
    Class.forName(hide("app.Accesses$InTime"));
  }

  static void libraries() throws Exception {
    Prepared.start(new Scanned());
    Prepared.start(new Listener()); // miss app.Accesses$Listener
    Prepared.isPresent(hide("app.Accesses$Probed")); // miss app.Accesses$Probed
    Prepared.wire();
    Bare.probeTheJdk();
    Bare.probeItsFallback();
    Bare.probeAnotherLibrary(); // miss prepared.Prepared$Extra
    java.beans.PropertyEditorManager.findEditor(String.class); // miss com.sun.beans.editors.StringEditor
  }

  static Class<?> find(String name) throws ClassNotFoundException {
    return Class.forName(name);
  }

  static Object unsafe() throws ReflectiveOperationException {
    var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    return field.get(null);
  }

  static ClassLoader loader() {
    return Accesses.class.getClassLoader();
  }

  static <T> T hide(T value) {
    return Function.<T>identity().apply(value);
  }

  static class Folded {
    volatile int count;
  }

  static class BuildTime {
    static final Class<?> TYPE = Class.forName(Accesses.class.getModule(), "app.Accesses$Inlined");
  }

  static class Part {}

  static class Queried {
    java.util.List<Part[]> parts;

    static void run() {}
  }

  static class Listed {
    int value;
  }

  static class Handled {
    static int value;
  }

  static class Scanned {
    void plain() {}
  }

  static class Listener {
    @Mark
    void handle() {}
  }

  public interface Service {}

  public static class Provider implements Service {}

  public static class Excluded implements Runnable {
    public void run() {
      Class.forName(Accesses.class.getModule(), "app.Accesses$Marked");
    }
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Mark {}

  @Mark
  static class Marked {}

  enum Color {
    RED
  }

  record Point(int x) {}

  static class Saved implements Serializable {}

  static class Inlined {}

  static class Allocated {}

  static class Named {}

  static class Loaded {}

  static class Referred {}

  static class Element {}

  static class Trigger {}

  static class Early {}

  static class Late {}

  interface Messages {
    void warn();

    void inform();

    class Plain implements Messages {
      public void warn() {}

      public void inform() {}
    }
  }

  static class TooSoon {}

  static class InTime {}

  static class Probed {}
}
