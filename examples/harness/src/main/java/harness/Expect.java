package harness;

/** Assertions. */
public final class Expect {
  private Expect() {}

  public static void equal(Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError("expected " + expected + ", got " + actual);
    }
  }

  public static void contains(String text, String... parts) {
    for (String part : parts) {
      if (!text.contains(part)) {
        throw new AssertionError("expected " + part + " in " + text);
      }
    }
  }
}
