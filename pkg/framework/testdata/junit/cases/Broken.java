package cases;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.stream.Stream;
import org.junit.jupiter.api.*;

/** Has the ways in which a run fails. */
class Broken {
  public static class Unregistered {}

  @Test
  void fails() {
    assertEquals("<thé & \u0000]]>", "coffee");
  }

  @Test
  void quits() {
    System.exit(0);
  }

  @TestFactory
  Stream<DynamicTest> empty() {
    return Stream.of();
  }

  /** Passes on a JVM only. */
  @Test
  void lacksAHint(TestInfo test) throws ReflectiveOperationException {
    Class.forName(test.getTestClass().orElseThrow().getName() + "$Unregistered").getConstructor().newInstance();
  }

  static class Setup {
    @BeforeAll
    static void prepare() {
      throw new IllegalStateException("no database");
    }

    @Test
    void neverRuns() {}
  }
}
