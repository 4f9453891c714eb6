package rulesaot.junit;

import java.util.Optional;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/** Names a test as filters and shards see it: CLASS#METHOD. */
final class TestName {
  /** Is empty for a test that no class declares. */
  static String of(Optional<TestSource> source) {
    if (source.orElse(null) instanceof MethodSource method) {
      return method.getClassName() + "#" + method.getMethodName();
    }
    return source.orElse(null) instanceof ClassSource type ? type.getClassName() + "#" : "";
  }
}
