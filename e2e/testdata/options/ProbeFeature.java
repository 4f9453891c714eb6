public final class ProbeFeature implements org.graalvm.nativeimage.hosted.Feature {}
