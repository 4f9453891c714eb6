package prepared;

/** A library that ships metadata. */
public class Prepared {
  public static class Extra {}

  public static void start(Object bean) {
    isPresent("bare.Bare$Optional");
    scan(bean, 8);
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
