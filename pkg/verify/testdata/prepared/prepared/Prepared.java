package prepared;

import bare.Bare;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A library that ships metadata. */
public class Prepared {
  public static class Extra {}

  public static void start(Object bean) {
    isPresent("bare.Bare$Optional");
    scan(bean, 8);
  }

  @Retention(RetentionPolicy.RUNTIME)
  @interface Inject {}

  public static class Part {
    @Inject
    static void connect() {}
  }

  public static void wire() throws ReflectiveOperationException {
    Part.class.getDeclaredMethods()[0].invoke(null);
    if (isPresent("bare.Bare$Optional")) {
      create("bare.Bare$".concat("Optional"), 8);
    }
  }

  private static void create(String name, int depth) throws ReflectiveOperationException {
    if (depth > 0) {
      create(name, depth - 1);
    } else {
      Bare.create(name);
    }
  }

  private static void scan(Object bean, int depth) {
    if (depth > 0) {
      scan(bean, depth - 1);
    } else {
      bean.getClass().getDeclaredMethods();
    }
  }

  public static boolean isPresent(String name) {
    try {
      return Prepared.class.getClassLoader().loadClass(name) != null;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
