package example.faults.plain;

import static example.faults.Case.configured;
import static example.faults.Case.expect;

import example.faults.Case;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.EnumSet;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Supplier;

/** Reflection that needs no hint: the builder resolves it, or it fails on a JVM too. */
class Folded {
  static final List<Case> ALL =
      List.of(
          new ConstantClass(),
          new ConstantThroughHelper(),
          new ConstantMethod(),
          new ConstantField(),
          new ConstantHandle(),
          new ConstantProxy(),
          new FieldUpdater(),
          new AbsentClassProbe(),
          new AbsentMethodProbe(),
          new EnumByName(),
          new ClassAnnotation(),
          new Services(),
          new LanguageFeatures());

  static class ConstantClass implements Case.Control {
    static class Plugin {}

    @Override
    public void run() throws Throwable {
      Object plugin = Class.forName("example.faults.plain.Folded$ConstantClass$Plugin").getDeclaredConstructor().newInstance();
      expect(true, plugin instanceof Plugin);
    }
  }

  /** The builder inlines a small method before it looks for constants. */
  static class ConstantThroughHelper implements Case.Control {
    static class Plugin {}

    @Override
    public void run() throws Throwable {
      expect("Plugin", load("example.faults.plain.Folded$ConstantThroughHelper$Plugin").getSimpleName());
    }

    private static Class<?> load(String name) throws ClassNotFoundException {
      return Class.forName(name);
    }
  }

  static class ConstantMethod implements Case.Control {
    public static class Commands {
      public String echo(String text) {
        return text;
      }
    }

    @Override
    public void run() throws Throwable {
      Method echo = Commands.class.getMethod("echo", String.class);
      expect("hi", echo.invoke(new Commands(), "hi"));
    }
  }

  static class ConstantField implements Case.Control {
    static class Account {
      private int balance = 7;
    }

    private static final Field BALANCE;

    static {
      try {
        BALANCE = Account.class.getDeclaredField("balance");
      } catch (NoSuchFieldException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void run() throws Throwable {
      expect(7, BALANCE.get(new Account()));
    }
  }

  static class ConstantHandle implements Case.Control {
    static class Functions {
      static int twice(int value) {
        return 2 * value;
      }
    }

    @Override
    public void run() throws Throwable {
      var twice = MethodHandles.lookup().findStatic(Functions.class, "twice", MethodType.methodType(int.class, int.class));
      expect(4, (int) twice.invokeExact(2));
    }
  }

  static class ConstantProxy implements Case.Control {
    interface Store {
      String load();
    }

    @Override
    public void run() throws Throwable {
      Object store = Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> "cache");
      expect("cache", ((Store) store).load());
    }
  }

  static class FieldUpdater implements Case.Control {
    static class Counter {
      volatile int count;
    }

    @Override
    public void run() throws Throwable {
      expect(1, AtomicIntegerFieldUpdater.newUpdater(Counter.class, "count").incrementAndGet(new Counter()));
    }
  }

  static class AbsentClassProbe implements Case.Control {
    @Override
    public List<String> subjects() {
      return List.of("org.example.absent.Tracer");
    }

    @Override
    public void run() throws Throwable {
      try {
        Class.forName(configured("org.example.absent.Tracer"));
        throw new AssertionError("found a tracer");
      } catch (ClassNotFoundException expected) {
        // The library is optional.
      }
    }
  }

  static class AbsentMethodProbe implements Case.Control {
    static class Connection {}

    @Override
    public void run() throws Throwable {
      try {
        configured(new Connection()).getClass().getMethod(configured("close"));
        throw new AssertionError("found close()");
      } catch (NoSuchMethodException expected) {
        // Only newer connections can be closed.
      }
    }
  }

  static class EnumByName implements Case.Control {
    enum Level {
      LOW,
      HIGH
    }

    @Override
    public void run() throws Throwable {
      expect(Level.HIGH, Enum.valueOf(configured(Level.class), configured("HIGH")));
      expect(2, EnumSet.allOf(configured(Level.class)).size());
    }
  }

  static class ClassAnnotation implements Case.Control {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Table {
      String value();
    }

    @Table("orders")
    static class Order {}

    @Override
    public void run() throws Throwable {
      expect("orders", configured(new Order()).getClass().getAnnotation(Table.class).value());
    }
  }

  static class Services implements Case.Control {
    public interface Codec {}

    public static class Hex implements Codec {}

    @Override
    public void run() throws Throwable {
      expect(true, ServiceLoader.load(Codec.class).findFirst().orElseThrow() instanceof Hex);
    }
  }

  /** A JVM links all of this with reflection and method handles. */
  static class LanguageFeatures implements Case.Control {
    record Point(int x) {}

    @Override
    public void run() throws Throwable {
      Supplier<Object> point = () -> configured(new Point(1));
      expect(
          "at Point[x=1]",
          switch (point.get()) {
            case Point found -> "at " + found;
            default -> "nowhere";
          });
    }
  }
}
