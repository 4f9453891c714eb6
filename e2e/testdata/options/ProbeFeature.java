public final class ProbeFeature implements org.graalvm.nativeimage.hosted.Feature {
  public ProbeFeature() {
    System.setProperty("feature", "ran");
  }
}
