package example.faults.plain;

import static example.faults.Case.configured;
import static example.faults.Case.expect;

import example.faults.Case;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;

/** Reflection that has no hint at all. */
class Lookups {
  static final List<Case> ALL =
      List.of(
          new PluginByName(),
          new LoadClass(),
          new SwallowedProbe(),
          new ListedConstructors(),
          new MethodByName(),
          new FieldByName(),
          new ListedFields(),
          new AnnotatedMethods(),
          new RecordComponents(),
          new HandleByName(),
          new ArrayOfType(),
          new ProxyOfInterfaces());

  static class PluginByName implements Case.Fault {
    static class Plugin {}

    @Override
    public void run() throws Throwable {
      Class<?> type = Class.forName(configured("example.faults.plain.Lookups$PluginByName$Plugin"));
      expect(type, type.getDeclaredConstructor().newInstance().getClass());
    }
  }

  /** Unlike Class.forName, loadClass is not folded. */
  static class LoadClass implements Case.Fault {
    static class Driver {}

    @Override
    public void run() throws Throwable {
      Thread.currentThread().getContextClassLoader().loadClass("example.faults.plain.Lookups$LoadClass$Driver");
    }
  }

  /** The program takes an optional library for absent, and says nothing. */
  static class SwallowedProbe implements Case.Fault {
    static class Metrics {}

    @Override
    public void run() throws Throwable {
      expect(true, present(configured("example.faults.plain.Lookups$SwallowedProbe$Metrics")));
    }

    private static boolean present(String name) {
      try {
        Class.forName(name);
        return true;
      } catch (ClassNotFoundException absent) {
        return false;
      }
    }
  }

  static class ListedConstructors implements Case.Fault {
    static class Repository {}

    @Override
    public void run() throws Throwable {
      expect(true, Repository.class.getDeclaredConstructors()[0].newInstance() instanceof Repository);
    }
  }

  static class MethodByName implements Case.Fault {
    public static class Commands {
      public String status() {
        return "up";
      }
    }

    @Override
    public void run() throws Throwable {
      expect("up", Commands.class.getMethod(configured("status")).invoke(new Commands()));
    }
  }

  static class FieldByName implements Case.Fault {
    static class Account {
      int balance = 7;
    }

    @Override
    public void run() throws Throwable {
      Object account = configured(new Account());
      expect(7, account.getClass().getDeclaredField("balance").get(account));
    }
  }

  static class ListedFields implements Case.Fault {
    static class Row {
      String name;
    }

    @Override
    public void run() throws Throwable {
      expect(List.of("name"), Arrays.stream(Row.class.getDeclaredFields()).map(Field::getName).toList());
    }
  }

  static class AnnotatedMethods implements Case.Fault {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Subscribe {}

    static class Listener {
      int calls;

      @Subscribe
      void onEvent() {
        calls++;
      }
    }

    @Override
    public void run() throws Throwable {
      var listener = new Listener();
      for (Method method : listener.getClass().getDeclaredMethods()) {
        if (method.isAnnotationPresent(Subscribe.class)) {
          method.invoke(listener);
        }
      }
      expect(1, listener.calls);
    }
  }

  static class RecordComponents implements Case.Fault {
    record Point(int x) {}

    @Override
    public void run() throws Throwable {
      expect("x", configured(new Point(1)).getClass().getRecordComponents()[0].getName());
    }
  }

  static class HandleByName implements Case.Fault {
    static class Functions {
      static int twice(int value) {
        return 2 * value;
      }
    }

    @Override
    public void run() throws Throwable {
      var twice = MethodHandles.lookup().findStatic(Functions.class, configured("twice"), MethodType.methodType(int.class, int.class));
      expect(4, (int) twice.invokeExact(2));
    }
  }

  static class ArrayOfType implements Case.Fault {
    static class Cell {}

    @Override
    public void run() throws Throwable {
      expect(3, Array.getLength(Array.newInstance(configured(Cell.class), 3)));
    }
  }

  static class ProxyOfInterfaces implements Case.Fault {
    interface Store {
      String load();
    }

    static class Disk implements Store {
      @Override
      public String load() {
        return "disk";
      }
    }

    @Override
    public void run() throws Throwable {
      Class<?> type = configured(new Disk()).getClass();
      var store = (Store) Proxy.newProxyInstance(type.getClassLoader(), type.getInterfaces(), (proxy, method, arguments) -> "cache");
      expect("cache", store.load());
    }
  }
}
