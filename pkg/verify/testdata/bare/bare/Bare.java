package bare;

/** A library that ships no metadata. */
public class Bare {
  public static class Optional {}

  public static class Fast {
    public static String run() {
      return "fast";
    }
  }

  public static Object probeTheJdk() {
    return call(Runtime.class, "version");
  }

  public static Object probeItsFallback() {
    return call(Fast.class, "run");
  }

  private static Object call(Class<?> type, String name) {
    try {
      return type.getMethod(name.strip()).invoke(null);
    } catch (ReflectiveOperationException e) {
      return "slow";
    }
  }

  public static Object create(String name) throws ReflectiveOperationException {
    return Class.forName(name).getConstructor().newInstance();
  }

  public static boolean probeAnotherLibrary() {
    try {
      return Bare.class.getClassLoader().loadClass("prepared.Prepared$Extra") != null;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
