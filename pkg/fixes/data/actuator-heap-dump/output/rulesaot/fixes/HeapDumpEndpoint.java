package rulesaot.fixes;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.boot.actuate.management.HeapDumpWebEndpoint;

/** Dumps an executable's heap. On a JVM it is Actuator's endpoint as it was. */
public final class HeapDumpEndpoint extends HeapDumpWebEndpoint {
  @Override
  protected HeapDumper createHeapDumper() {
    return "runtime".equals(System.getProperty("org.graalvm.nativeimage.imagecode")) ? HeapDumpEndpoint::dump : super.createHeapDumper();
  }

  private static File dump(Boolean live) throws IOException {
    Path file = Files.createTempFile("heap-", ".hprof");
    try {
      // By reflection, since a JDK that is no GraalVM may compile this.
      Class.forName("org.graalvm.nativeimage.VMRuntime").getMethod("dumpHeap", String.class, boolean.class).invoke(null, file.toString(), live == null || live);
      return file.toFile();
    } catch (ReflectiveOperationException e) {
      Files.delete(file);
      if (e instanceof InvocationTargetException && e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new HeapDumperUnavailableException("This executable was built without the monitoring feature heapdump", e);
    }
  }
}
