package example.faults.plain;

import static example.faults.Case.configured;
import static example.faults.Case.expect;

import example.faults.Case;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.ListResourceBundle;
import java.util.Properties;
import java.util.ResourceBundle;
import java.util.function.Supplier;

/** Resources, bundles and Java serialization. */
class Streams {
  static final List<Case> ALL =
      List.of(
          new LibraryResource(),
          new ClassFileAsResource(),
          new BundleClass(),
          new SerializedClass(),
          new SerializedSubclass(),
          new SerializedLambda(),
          new HintedSerialization(),
          new ConstantResource(),
          new OwnResource(),
          new AbsentResourceProbe(),
          new OwnBundle());

  private static Object copy(Object value) throws IOException, ClassNotFoundException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  static class LibraryResource implements Case.Fault {
    private static final String NAME = "META-INF/maven/com.google.code.gson/gson/pom.properties";

    @Override
    public List<String> subjects() {
      return List.of(NAME);
    }

    @Override
    public void run() throws Throwable {
      try (InputStream version = Thread.currentThread().getContextClassLoader().getResourceAsStream(NAME)) {
        new Properties().load(version);
      }
    }
  }

  /** Scanners and parameter name readers do this. */
  static class ClassFileAsResource implements Case.Fault {
    static class Scanned {}

    @Override
    public void run() throws Throwable {
      String file = "/" + configured(Scanned.class).getName().replace('.', '/') + ".class";
      try (InputStream bytes = Scanned.class.getResourceAsStream(file)) {
        expect(0xCA, bytes.read());
      }
    }
  }

  static class BundleClass implements Case.Fault {
    public static class Labels extends ListResourceBundle {
      @Override
      protected Object[][] getContents() {
        return new Object[][] {{"yes", "Yes"}};
      }
    }

    @Override
    public void run() throws Throwable {
      expect("Yes", ResourceBundle.getBundle(configured("example.faults.plain.Streams$BundleClass$Labels")).getString("yes"));
    }
  }

  static class SerializedClass implements Case.Fault {
    static class Session implements Serializable {
      int visits = 3;
    }

    @Override
    public void run() throws Throwable {
      expect(3, ((Session) copy(new Session())).visits);
    }
  }

  /** The hint for Drawing covers Shape, and cannot know its subclasses. */
  static class SerializedSubclass implements Case.Fault {
    static class Shape implements Serializable {}

    static class Circle extends Shape {}

    static class Drawing implements Serializable {
      Shape shape = new Circle();
    }

    @Override
    public void run() throws Throwable {
      expect(true, ((Drawing) copy(new Drawing())).shape instanceof Circle);
    }
  }

  static class SerializedLambda implements Case.Fault {
    interface Task extends Supplier<String>, Serializable {}

    @Override
    public void run() throws Throwable {
      Task task = () -> "done";
      expect("done", ((Task) copy(task)).get());
    }
  }

  static class HintedSerialization implements Case.Control {
    static class Line implements Serializable {
      int quantity = 2;
    }

    static class Cart implements Serializable {
      Line line = new Line();
    }

    @Override
    public void run() throws Throwable {
      expect(2, ((Cart) copy(new Cart())).line.quantity);
    }
  }

  /** The builder includes a resource that a class literal asks for by a constant name. */
  static class ConstantResource implements Case.Control {
    private static final String NAME = "META-INF/maven/com.fasterxml.jackson.core/jackson-core/pom.properties";

    @Override
    public List<String> subjects() {
      return List.of(NAME);
    }

    @Override
    public void run() throws Throwable {
      try (InputStream version = ConstantResource.class.getResourceAsStream("/" + NAME)) {
        new Properties().load(version);
      }
    }
  }

  static class OwnResource implements Case.Control {
    @Override
    public List<String> subjects() {
      return List.of("motto.txt");
    }

    @Override
    public void run() throws Throwable {
      try (InputStream motto = ClassLoader.getSystemResourceAsStream(configured("motto.txt"))) {
        expect("Measure twice.\n", new String(motto.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
  }

  static class AbsentResourceProbe implements Case.Control {
    @Override
    public List<String> subjects() {
      return List.of("overrides.properties");
    }

    @Override
    public void run() throws Throwable {
      expect(null, Thread.currentThread().getContextClassLoader().getResource("overrides.properties"));
    }
  }

  static class OwnBundle implements Case.Control {
    @Override
    public List<String> subjects() {
      return List.of("captions");
    }

    @Override
    public void run() throws Throwable {
      expect("No", ResourceBundle.getBundle(configured("captions")).getString("no"));
    }
  }
}
