package rulesaot.junit;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Prints each result, and words them all as the XML report that Bazel reads. */
final class Report implements TestExecutionListener {
  private enum Outcome {
    PASSED(""),
    SKIPPED("skipped"),
    FAILED("failure"),
    ERROR("error");

    final String element;

    Outcome(String element) {
      this.element = element;
    }
  }

  private record Result(String suite, String name, Outcome outcome, long millis, String message, Throwable thrown) {}

  // A test may replace System.out.
  private final PrintStream log = System.out;
  private final List<Result> results = new ArrayList<>();
  private final Map<String, Long> startNanos = new HashMap<>();
  private TestPlan plan;

  @Override
  public synchronized void testPlanExecutionStarted(TestPlan plan) {
    this.plan = plan;
  }

  @Override
  public synchronized void executionStarted(TestIdentifier test) {
    startNanos.put(test.getUniqueId(), System.nanoTime());
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier test, String reason) {
    skip(test, reason);
  }

  @Override
  public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
    Throwable thrown = result.getThrowable().orElse(null);
    String message = thrown == null ? "" : thrown.toString();
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      add(test, thrown instanceof AssertionError ? Outcome.FAILED : Outcome.ERROR, message, thrown);
    } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
      skip(test, message);
    } else if (test.isTest()) {
      add(test, Outcome.PASSED, "", null);
    }
  }

  /** JUnit says nothing of the tests in a container that it skips. */
  private void skip(TestIdentifier test, String reason) {
    if (plan.getChildren(test).isEmpty()) {
      add(test, Outcome.SKIPPED, reason, null);
    }
    plan.getChildren(test).stream().filter(child -> !startNanos.containsKey(child.getUniqueId())).forEach(child -> skip(child, reason));
  }

  /** Records a fault of the run itself. */
  synchronized void fail(String message) {
    add(new Result(Launcher.class.getName(), "run", Outcome.ERROR, 0, message, null));
  }

  private void add(TestIdentifier test, Outcome outcome, String message, Throwable thrown) {
    long now = System.nanoTime();
    long millis = (now - startNanos.getOrDefault(test.getUniqueId(), now)) / 1_000_000;
    String name = test.getLegacyReportingName();
    if (name.endsWith("]")) {
      name += " " + test.getDisplayName().replaceFirst("^\\[\\d+] ", ""); // An invocation's number alone says little.
    }
    add(new Result(suiteOf(test), name, outcome, millis, message == null ? "" : message, thrown));
  }

  /** Returns the nearest class around a test, or else its engine. */
  private String suiteOf(TestIdentifier test) {
    if (test.getSource().orElse(null) instanceof ClassSource type) {
      return type.getClassName();
    }
    return plan.getParent(test).map(this::suiteOf).orElse(test.getDisplayName());
  }

  private void add(Result result) {
    results.add(result);
    log.println(result.outcome + " " + result.suite + "#" + result.name);
    if (result.thrown != null) {
      result.thrown.printStackTrace(log);
    } else if (!result.message.isEmpty()) {
      log.println("  " + result.message);
    }
  }

  synchronized boolean isEmpty() {
    return results.isEmpty();
  }

  synchronized boolean passed() {
    return count(results, Outcome.FAILED) + count(results, Outcome.ERROR) == 0;
  }

  synchronized String summary() {
    return count(results, Outcome.PASSED) + " passed, " + (count(results, Outcome.FAILED) + count(results, Outcome.ERROR)) + " failed, "
        + count(results, Outcome.SKIPPED) + " skipped";
  }

  synchronized String xml() {
    var xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + totals(results) + ">\n");
    results.stream().collect(Collectors.groupingBy(Result::suite, TreeMap::new, Collectors.toList())).forEach((suite, members) -> {
      xml.append("  <testsuite" + attribute("name", suite) + totals(members) + ">\n");
      for (Result result : members) {
        xml.append("    <testcase" + attribute("classname", suite) + attribute("name", result.name) + time(result.millis) + ">");
        xml.append(details(result)).append("</testcase>\n");
      }
      xml.append("  </testsuite>\n");
    });
    return xml.append("</testsuites>\n").toString();
  }

  private static String details(Result result) {
    if (result.outcome == Outcome.PASSED) {
      return "";
    }
    var trace = new StringWriter();
    String type = "";
    if (result.thrown != null) {
      result.thrown.printStackTrace(new PrintWriter(trace));
      type = attribute("type", result.thrown.getClass().getName());
    }
    return "<" + result.outcome.element + attribute("message", result.message) + type + ">" + escape(trace.toString()) + "</" + result.outcome.element + ">";
  }

  private static String totals(List<Result> results) {
    return attribute("tests", results.size()) + attribute("failures", count(results, Outcome.FAILED))
        + attribute("errors", count(results, Outcome.ERROR)) + attribute("skipped", count(results, Outcome.SKIPPED))
        + time(results.stream().mapToLong(Result::millis).sum());
  }

  private static long count(List<Result> results, Outcome outcome) {
    return results.stream().filter(result -> result.outcome == outcome).count();
  }

  private static String time(long millis) {
    return attribute("time", BigDecimal.valueOf(millis, 3));
  }

  private static String attribute(String name, Object value) {
    return " " + name + "=\"" + escape(value.toString()).replace("\n", "&#10;") + "\"";
  }

  /** The JDK's XML writer would make each executable larger, and passes on characters that XML forbids. */
  private static String escape(String text) {
    var escaped = new StringBuilder();
    text.codePoints().forEach(c -> {
      if ("&<>\"\r".indexOf(c) >= 0) {
        escaped.append("&#").append(c).append(';');
      } else {
        boolean allowed = c == '\t' || c == '\n' || c >= 0x20 && c < 0xD800 || c >= 0xE000 && c < 0xFFFE || c > 0xFFFF;
        escaped.appendCodePoint(allowed ? c : 0xFFFD);
      }
    });
    return escaped.toString();
  }
}
