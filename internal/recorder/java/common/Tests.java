package rulesaot.recorder;

import java.io.PrintWriter;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs the JUnit 4 and 5 tests among the classes that its arguments name. It knows JUnit only by
 * reflection, so that one build of it serves every version.
 */
public final class Tests {
  private static final int FAILED = 1;
  private static final int NONE_RAN = 4;
  private static final String LAUNCHER = "org.junit.platform.launcher.";

  private long passed;
  private long failed;

  private Tests() {}

  public static void main(String[] names) throws Exception {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : names) {
      classes.add(load(name));
    }
    Tests tests = new Tests();
    boolean hasPlatform = exists(LAUNCHER + "Launcher");
    if (hasPlatform) {
      tests.runOnPlatform(classes);
    }
    if (exists("org.junit.runner.JUnitCore") && !(hasPlatform && exists("org.junit.vintage.engine.VintageTestEngine"))) {
      tests.runJUnit4(classes);
    }
    System.err.println(tests.passed + " tests passed, " + tests.failed + " failed");
    System.exit(tests.failed > 0 ? FAILED : tests.passed == 0 ? NONE_RAN : 0);
  }

  private void runOnPlatform(List<Class<?>> classes) throws Exception {
    List<Object> selectors = new ArrayList<>();
    Method select = load("org.junit.platform.engine.discovery.DiscoverySelectors").getMethod("selectClass", Class.class);
    for (Class<?> type : classes) {
      selectors.add(select.invoke(null, type));
    }
    Class<?> builders = load(LAUNCHER + "core.LauncherDiscoveryRequestBuilder");
    Object builder = builders.getMethod("selectors", List.class).invoke(builders.getMethod("request").invoke(null), selectors);
    Object listener = load(LAUNCHER + "listeners.SummaryGeneratingListener").getConstructor().newInstance();
    Object listeners = Array.newInstance(load(LAUNCHER + "TestExecutionListener"), 1);
    Array.set(listeners, 0, listener);
    load(LAUNCHER + "Launcher")
        .getMethod("execute", load(LAUNCHER + "LauncherDiscoveryRequest"), listeners.getClass())
        .invoke(load(LAUNCHER + "core.LauncherFactory").getMethod("create").invoke(null), get(builder, "build"), listeners);

    Object summary = get(listener, "getSummary");
    Class<?> summaries = load(LAUNCHER + "listeners.TestExecutionSummary");
    summaries.getMethod("printFailuresTo", PrintWriter.class).invoke(summary, new PrintWriter(System.err, true));
    passed += (Long) summaries.getMethod("getTestsSucceededCount").invoke(summary);
    failed += (Long) summaries.getMethod("getTotalFailureCount").invoke(summary);
  }

  private void runJUnit4(List<Class<?>> classes) throws Exception {
    List<Class<?>> tests = new ArrayList<>();
    for (Class<?> type : classes) {
      if (!Modifier.isAbstract(type.getModifiers()) && isJUnit4(type)) {
        tests.add(type);
      }
    }
    Class<?> core = load("org.junit.runner.JUnitCore");
    Object result = core.getMethod("runClasses", Class[].class).invoke(null, (Object) tests.toArray(new Class<?>[0]));
    List<?> failures = (List<?>) get(result, "getFailures");
    for (Object failure : failures) {
      System.err.println(get(failure, "getTestHeader") + ": " + get(failure, "getTrace"));
    }
    passed += Math.max(0, (Integer) get(result, "getRunCount") - failures.size());
    failed += failures.size();
  }

  private static boolean isJUnit4(Class<?> type) throws Exception {
    for (Method method : type.getMethods()) {
      if (method.isAnnotationPresent(load("org.junit.Test").asSubclass(Annotation.class))) {
        return true;
      }
    }
    return type.isAnnotationPresent(load("org.junit.runner.RunWith").asSubclass(Annotation.class))
        || load("junit.framework.TestCase").isAssignableFrom(type);
  }

  private static Object get(Object target, String method) throws Exception {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, ClassLoader.getSystemClassLoader());
  }

  private static boolean exists(String name) {
    return ClassLoader.getSystemResource(name.replace('.', '/') + ".class") != null;
  }
}
