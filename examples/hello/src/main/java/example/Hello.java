package example;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.lang.reflect.Proxy;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.codec.language.DaitchMokotoffSoundex;

/** Does what a native executable can do only with a hint. */
public final class Hello {
  public static void main(String[] args) throws Exception {
    String name = args.length > 0 ? args[0] : "stranger";
    Greeter greeter = load(System.getenv().getOrDefault("GREETER", "English"));
    System.out.println("reflection: " + greeter.greet(name));
    System.out.println("proxy: " + loud(greeter).greet(name));
    System.out.println("resource: " + codecVersion());
    System.out.println("serialization: " + copy(new Visit(new Visit.Guest(name), 1)));
    System.out.println("annotation: " + describe(new Settings("en", new Settings.Volume(3))));
    // The library reads a file from its jar, which the metadata repository knows.
    System.out.println("library: " + new DaitchMokotoffSoundex().encode(name));
  }

  private static String codecVersion() throws IOException {
    try (var file = Hello.class.getResourceAsStream("/META-INF/maven/commons-codec/commons-codec/pom.properties")) {
      var properties = new Properties();
      properties.load(file);
      return properties.getProperty("version");
    }
  }

  private static Greeter load(String language) throws ReflectiveOperationException {
    return (Greeter) Class.forName("example.languages." + language).getConstructor().newInstance();
  }

  private static Greeter loud(Greeter greeter) {
    Class<?>[] interfaces = Stream.of(Greeter.class, AutoCloseable.class).toArray(Class<?>[]::new);
    return (Greeter)
        Proxy.newProxyInstance(
            Hello.class.getClassLoader(),
            interfaces,
            (proxy, method, arguments) -> greeter.greet((String) arguments[0]).toUpperCase(Locale.ROOT));
  }

  private static Object describe(Object value) throws ReflectiveOperationException {
    if (!(value instanceof Record)) {
      return value;
    }
    var parts = new LinkedHashMap<String, Object>();
    for (var component : value.getClass().getRecordComponents()) {
      parts.put(component.getName(), describe(component.getAccessor().invoke(value)));
    }
    return parts;
  }

  private static Object copy(Object value) throws IOException, ClassNotFoundException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
  }

  private Hello() {}
}
