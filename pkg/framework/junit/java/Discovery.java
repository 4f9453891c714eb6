package rulesaot.junit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists the tests, and the reflection that JUnit needs to run them. Takes an output directory, then jars. */
public final class Discovery {
  public static void main(String[] args) throws IOException {
    Set<Path> roots = Stream.of(args).skip(1).map(Path::of).collect(Collectors.toSet());
    TestPlan plan = LauncherFactory.create().discover(
        LauncherDiscoveryRequestBuilder.request().selectors(DiscoverySelectors.selectClasspathRoots(roots)).build());
    var tests = new TreeSet<String>();
    var members = new Members();
    for (TestIdentifier engine : plan.getRoots()) {
      for (TestIdentifier top : plan.getChildren(engine)) {
        if (!(top.getSource().orElse(null) instanceof ClassSource topClass)) {
          throw new IllegalStateException(top.getUniqueId() + " is in no class, and only tests in classes run natively");
        }
        for (TestIdentifier test : Stream.concat(Stream.of(top), plan.getDescendants(top).stream()).toList()) {
          if (test.getSource().orElse(null) instanceof ClassSource type) {
            members.addTestClass(type.getJavaClass());
          }
          if (plan.getChildren(test).isEmpty()) {
            tests.add(TestName.of(test.getSource()) + "\t" + topClass.getClassName());
          }
        }
      }
    }
    members.addConfiguredClasses();
    Files.write(Path.of(args[0], "tests"), tests);
    Files.write(Path.of(args[0], "members"), members.rows());
    System.exit(0); // An engine may have left threads running.
  }
}
