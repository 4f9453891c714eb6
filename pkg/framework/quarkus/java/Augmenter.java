package rulesaot.quarkus;

import io.quarkus.bootstrap.app.CuratedApplication;
import io.quarkus.bootstrap.app.QuarkusBootstrap;
import io.quarkus.bootstrap.model.ApplicationModelBuilder;
import io.quarkus.bootstrap.model.CapabilityContract;
import io.quarkus.bootstrap.model.PlatformImportsImpl;
import io.quarkus.maven.dependency.DependencyFlags;
import io.quarkus.maven.dependency.ResolvedDependencyBuilder;
import io.quarkus.paths.PathList;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Writes the native sources of an application whose dependencies are resolved already.
 *
 * <p>The arguments are the output directory, then for each entry: its role, its group, artifact,
 * classifier and version joined by colons, and its path.
 */
public final class Augmenter {
  private static final String NAME = "application";

  public static void main(String[] args) throws Exception {
    fixOrderOfImmutableCollections();
    ApplicationModelBuilder model = new ApplicationModelBuilder();
    List<Path> roots = new ArrayList<>();
    for (int i = 1; i < args.length; i += 3) {
      Path path = Path.of(args[i + 2]);
      if (args[i + 1].startsWith("io.quarkus:quarkus-builder:")) {
        OneThread.install(path);
      }
      switch (args[i]) {
        case "application" -> roots.add(path);
        case "runtime" -> model.addDependency(runtimeJar(model, artifact(args[i + 1], path), path));
        default -> model.addDependency(artifact(args[i + 1], path).setDeploymentCp());
      }
    }
    model.setAppArtifact(artifact(NAME + ":" + NAME + "::unversioned", roots.toArray(Path[]::new)));

    // The configuration refers to this property of the BOM, though no container is used.
    PlatformImportsImpl platform = new PlatformImportsImpl();
    platform.setPlatformProperties(Map.of("platform.quarkus.native.builder-image", "mandrel"));
    model.setPlatformImports(platform);

    try (CuratedApplication application =
        QuarkusBootstrap.builder()
            .setExistingModel(model.build())
            .setApplicationRoot(PathList.from(roots))
            .setTargetDirectory(Path.of(args[0]))
            .setBaseName(NAME)
            .setMode(QuarkusBootstrap.Mode.PROD)
            .setIsolateDeployment(true)
            .setLocalProjectDiscovery(false)
            .setBaseClassLoader(Augmenter.class.getClassLoader())
            .setBuildSystemProperties(new Properties())
            .build()
            .bootstrap()) {
      application.createAugmentor().createProductionApplication();
    }
    System.exit(0); // An extension may leave threads behind.
  }

  private static ResolvedDependencyBuilder artifact(String coordinates, Path... paths) {
    String[] parts = coordinates.split(":", -1);
    return ResolvedDependencyBuilder.newInstance()
        .setGroupId(parts[0])
        .setArtifactId(parts[1])
        .setClassifier(parts[2])
        .setVersion(parts[3])
        .setResolvedPaths(PathList.of(paths));
  }

  private static ResolvedDependencyBuilder runtimeJar(ApplicationModelBuilder model, ResolvedDependencyBuilder jar, Path path)
      throws IOException {
    jar.setRuntimeCp().setDeploymentCp();
    try (ZipFile zip = new ZipFile(path.toFile())) {
      ZipEntry entry = zip.getEntry("META-INF/quarkus-extension.properties");
      if (entry == null) {
        return jar;
      }
      Properties descriptor = new Properties();
      descriptor.load(zip.getInputStream(entry));
      model.handleExtensionProperties(descriptor, jar.getKey());
      model.addExtensionCapabilities(
          CapabilityContract.of(
              jar.toGACTVString(), descriptor.getProperty("provides-capabilities"), descriptor.getProperty("requires-capabilities")));
      return jar.setFlags(DependencyFlags.RUNTIME_EXTENSION_ARTIFACT);
    }
  }

  /** Set.of and Map.of iterate in an order seeded from the clock, which would reach the generated code. */
  private static void fixOrderOfImmutableCollections() throws ReflectiveOperationException {
    Class<?> unsafeClass = Class.forName("jdk.internal.misc.Unsafe");
    Object unsafe = unsafeClass.getMethod("getUnsafe").invoke(null);
    Class<?> collections = Class.forName("java.util.ImmutableCollections");
    for (String name : List.of("SALT32L", "REVERSE")) {
      Field field = collections.getDeclaredField(name);
      Object base = unsafeClass.getMethod("staticFieldBase", Field.class).invoke(unsafe, field);
      Object offset = unsafeClass.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
      boolean isSalt = field.getType() == long.class;
      unsafeClass
          .getMethod(isSalt ? "putLong" : "putBoolean", Object.class, long.class, field.getType())
          .invoke(unsafe, base, offset, isSalt ? (Object) 0L : (Object) false);
    }
  }
}
