package rulesaot.junit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests that were found at build time, as Bazel's test environment asks. */
public final class Launcher {
  private static final Map<String, String> ENV = System.getenv();

  public static void main(String[] args) throws IOException {
    if (args.length > 0) {
      System.err.println("error: unknown argument " + args[0] + "; select tests with --test_filter, or TESTBRIDGE_TEST_ONLY outside Bazel");
      System.exit(2);
    }
    if (!"runtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode"))) {
      ClassLoader.getSystemClassLoader().setDefaultAssertionStatus(true); // An executable is compiled with them.
    }
    write("TEST_SHARD_STATUS_FILE", "");
    write("TEST_PREMATURE_EXIT_FILE", "");
    var report = new Report();
    // Bazel 7 passes a test that calls System.exit(0), although the file above is left.
    var earlyEnd = new Thread(() -> endEarly(report));
    Runtime.getRuntime().addShutdownHook(earlyEnd);
    try {
      run(report);
    } catch (PatternSyntaxException e) {
      report.fail("The test filter is no regular expression: " + e.getMessage());
    }
    Runtime.getRuntime().removeShutdownHook(earlyEnd);
    write("XML_OUTPUT_FILE", report.xml());
    System.out.println(report.summary());
    if (ENV.containsKey("TEST_PREMATURE_EXIT_FILE")) {
      Files.deleteIfExists(Path.of(ENV.get("TEST_PREMATURE_EXIT_FILE")));
    }
    System.exit(report.passed() ? 0 : 1);
  }

  private static void endEarly(Report report) {
    report.fail("The program ended before its tests did, by System.exit, a signal or an uncaught error.");
    try {
      write("XML_OUTPUT_FILE", report.xml());
    } catch (IOException e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }

  private static void run(Report report) throws IOException {
    Pattern filter = Pattern.compile(ENV.getOrDefault("TESTBRIDGE_TEST_ONLY", ""));
    SortedMap<String, List<String>> tests = tests();
    tests.keySet().removeIf(name -> !filter.matcher(name).find());
    if (tests.isEmpty()) {
      report.fail("No test matches the filter " + filter + ", a regular expression for CLASS#METHOD.");
      return;
    }
    int shards = Integer.parseInt(ENV.getOrDefault("TEST_TOTAL_SHARDS", "1"));
    int shard = Integer.parseInt(ENV.getOrDefault("TEST_SHARD_INDEX", "0"));
    var names = new ArrayList<>(tests.keySet());
    var selected = new TreeSet<String>();
    for (int i = shard; i < names.size(); i += shards) {
      selected.add(names.get(i));
    }
    if (!selected.isEmpty()) {
      execute(selected, selected.stream().flatMap(name -> tests.get(name).stream()).distinct().toList(), report);
    }
    if (shards == 1 && report.isEmpty()) {
      report.fail("No test ran.");
    }
  }

  private static void execute(Set<String> selected, List<String> classes, Report report) {
    PostDiscoveryFilter filter = test -> FilterResult.includedIf(selected.contains(TestName.of(test.getSource())));
    var request = LauncherDiscoveryRequestBuilder.request()
        .selectors(classes.stream().map(DiscoverySelectors::selectClass).toList()).filters(filter).build();
    try (var session = LauncherFactory.openSession()) {
      TestPlan plan = session.getLauncher().discover(request);
      var missing = new TreeSet<>(selected);
      plan.getRoots().forEach(engine -> plan.getDescendants(engine).forEach(test -> missing.remove(TestName.of(test.getSource()))));
      if (!missing.isEmpty()) {
        report.fail("JUnit found these tests at build time, but not now: " + String.join(", ", missing));
      }
      session.getLauncher().execute(plan, report);
    }
  }

  /** Maps the name of each test to the outermost classes that lead to it. */
  private static SortedMap<String, List<String>> tests() throws IOException {
    var tests = new TreeMap<String, List<String>>();
    try (var list = Launcher.class.getResourceAsStream("/META-INF/aot/junit/tests")) {
      new String(list.readAllBytes(), StandardCharsets.UTF_8).lines().map(line -> line.split("\t"))
          .forEach(row -> tests.computeIfAbsent(row[0], name -> new ArrayList<>()).add(row[1]));
    }
    return tests;
  }

  private static void write(String variable, String content) throws IOException {
    if (ENV.containsKey(variable)) {
      Files.writeString(Path.of(ENV.get(variable)), content);
    }
  }
}
