package rulesaot.spring;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.springframework.test.context.aot.TestAotProcessor;

/** Takes the directories for sources, resources and classes, a group, an artifact, then the tests' jars. */
public final class TestProcessor extends TestAotProcessor {
  private TestProcessor(Set<Path> roots, Settings settings) {
    super(roots, settings);
  }

  public static void main(String[] args) {
    var roots = new LinkedHashSet<Path>();
    for (int i = 5; i < args.length; i++) {
      roots.add(Path.of(args[i]));
    }
    Processing.run(() -> new TestProcessor(roots, Settings.builder()
        .sourceOutput(Path.of(args[0])).resourceOutput(Path.of(args[1])).classOutput(Path.of(args[2]))
        .groupId(args[3]).artifactId(args[4]).build()).process());
  }
}
