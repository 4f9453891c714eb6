package example.faults;

import java.util.List;
import java.util.Objects;

/** A piece of a program that works on a JVM. The types that it is about are nested in it. */
public interface Case {
  /** A case that fails in the executable. */
  interface Fault extends Case {}

  /** A case that looks like a fault, and works in the executable. */
  interface Control extends Case {}

  /** A fault that needs its own start of the application. */
  interface StartUp extends Fault {
    void prepare();
  }

  void run() throws Throwable;

  /** What a finding about this case may name, other than its class and those nested in it. */
  default List<String> subjects() {
    return List.of();
  }

  /** Returns a value that the builder cannot take for a constant, as if it came from a file. */
  @SuppressWarnings("unchecked")
  static <T> T configured(T value) {
    return (T) System.getProperties().getOrDefault("faults.unset", value);
  }

  static void expect(Object wanted, Object actual) {
    if (!Objects.equals(wanted, actual)) {
      throw new AssertionError("wrong result: " + actual + " in place of " + wanted);
    }
  }
}
