package cases;

import static cases.Main.run;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

final class Streams {
  static void cases() {
    run(() -> write(new Hinted()).length);
    run(() -> write("text").length); // warning String
    run(() -> ObjectInputFilter.Config.createFilter("cases.Streams$Filtered;!*") != null);
    run(() -> write(new Filtered()).length);
    run(() -> write(new Written()).length); // error Streams$Written
    run(() -> write(new Child()).length); // error Streams$Parent
    run(() -> write(new Holder()).length); // error Streams$Held
    run(() -> write(new Forgetful()).length);
    run(() -> (Loaded) new ObjectInputStream(new ByteArrayInputStream(saved())).readObject() != null); // error Streams$Loaded
  }

  private static byte[] write(Object value) throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (var out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  /** Returns the stream of one Loaded. */
  private static byte[] saved() {
    return "\u00ac\u00ed\0\5sr\0\24cases.Streams$Loaded\0\0\0\0\0\0\0\1\2\0\0xp".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1);
  }

  static class Hinted implements Serializable { int count; }
  static class Filtered implements Serializable { int count; }
  static class Written implements Serializable { int count; }
  static class Parent implements Serializable { int count; }
  static class Child extends Parent {}
  static class Holder implements Serializable { Held held = new Held(); }
  static class Held implements Serializable { int count; }
  static class Forgetful implements Serializable { transient Forgotten forgotten = new Forgotten(); }
  static class Forgotten implements Serializable {}
  static class Loaded implements Serializable { private static final long serialVersionUID = 1; }
}
