import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.dubbo.common.extension.AdaptiveClassCodeGenerator;
import org.apache.dubbo.common.extension.SPI;

/** Writes, under the directory that comes first, the adaptive class of each named interface. */
public class AdaptiveSources {
  public static void main(String[] args) throws Exception {
    for (int i = 1; i < args.length; i++) {
      Class<?> point = Class.forName(args[i], false, ClassLoader.getSystemClassLoader());
      String fallback = point.getAnnotation(SPI.class).value().trim();
      String code = new AdaptiveClassCodeGenerator(point, fallback.isEmpty() ? null : fallback).generate(true);
      Path file = Path.of(args[0], args[i].replace('.', '/') + "$Adaptive.java");
      Files.createDirectories(file.getParent());
      Files.writeString(file, code);
    }
  }
}
