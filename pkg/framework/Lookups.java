import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;

/**
 * A system class loader for the class path in rulesaot.path. To the file rulesaot.lookups it writes each
 * resource that it is asked for and each class that it lacks, which is all that one more jar could change.
 */
public final class Lookups extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final OutputStream names = new FileOutputStream(System.getProperty("rulesaot.lookups"));

  public Lookups(ClassLoader parent) throws IOException {
    super("app", new URL[0], parent);
    String path = System.getProperty("rulesaot.path");
    System.setProperty("java.class.path", path);
    for (String entry : path.split(File.pathSeparator)) {
      addURL(new File(entry).toURI().toURL());
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try {
      return super.findClass(name);
    } catch (ClassNotFoundException absent) {
      note(name.replace('.', '/').concat(".class"));
      throw absent;
    }
  }

  @Override
  public URL findResource(String name) {
    note(name);
    return super.findResource(name);
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    note(name);
    return super.findResources(name);
  }

  private synchronized void note(String name) {
    try {
      names.write(name.concat("\0").getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
