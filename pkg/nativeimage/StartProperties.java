package rulesaot;

import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeSystemProperties;

/** Makes each of the builder's properties rulesaot.start.KEY the executable's default for KEY. */
public final class StartProperties implements Feature {
  private static final String PREFIX = "rulesaot.start.";

  @Override
  public String getDescription() {
    return "Sets the system properties of known fixes";
  }

  @Override
  public void beforeAnalysis(BeforeAnalysisAccess access) {
    for (String key : new java.util.TreeSet<>(System.getProperties().stringPropertyNames())) {
      if (key.startsWith(PREFIX)) {
        RuntimeSystemProperties.register(key.substring(PREFIX.length()), System.getProperty(key));
      }
    }
  }
}
