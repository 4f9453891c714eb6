package harness;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;

/** Assertions. */
public final class Expect {
  private Expect() {}

  public static void equal(Object expected, Object actual) {
    equal("", expected, actual);
  }

  public static void equal(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(what + "\nexpected: " + expected + "\n but got: " + actual);
    }
  }

  public static void contains(String text, String... parts) {
    for (String part : parts) {
      if (!text.contains(part)) {
        throw new AssertionError("expected " + part + " in " + text);
      }
    }
  }

  /** Waits up to a minute for the condition. */
  public static void soon(String what, Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(1));
    while (!condition.call()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("waited in vain for " + what);
      }
      Thread.sleep(200);
    }
  }

  public static void openPort(int port) throws Exception {
    soon("port " + port, () -> {
      try (var socket = new Socket("127.0.0.1", port)) {
        return true;
      } catch (IOException e) {
        return false;
      }
    });
  }
}
