package cases;

import static cases.Main.run;

import java.util.Locale;
import java.util.ResourceBundle;
import java.util.ServiceLoader;

class Lookups {
  private static final ClassLoader LOADER = Lookups.class.getClassLoader();

  static void cases() {
    run(() -> Main.class.getResourceAsStream("/library/folded.txt") != null);
    run(() -> LOADER.getResource("library/folded.txt") != null);
    run(() -> LOADER.getResource("cases/own.txt") != null);
    run(() -> LOADER.getResource("library/hinted.txt") != null);
    run(() -> LOADER.getResource("no/such/file.txt") != null);
    run(() -> LOADER.getResource("META-INF/services/cases.Lookups$Service") != null);
    run(() -> ResourceBundle.getBundle("cases.labels").getString("key"));
    run(() -> ResourceBundle.getBundle("library.hinted").getString("key"));
    run(() -> ServiceLoader.load(Service.class).findFirst().orElseThrow().serve());
    run(() -> Provider.class.newInstance() != null);
    run(() -> LOADER.loadClass("cases.Lookups$Provider"));

    run(() -> LOADER.getResourceAsStream("library/loader.txt").read()); // error library/loader.txt
    run(() -> ClassLoader.getSystemResource("library/system.txt").getProtocol() != null); // error library/system.txt
    run(() -> read("library/helper.txt")); // error library/helper.txt
    run(() -> ResourceBundle.getBundle("library.texts", Locale.GERMAN).getString("key")); // error library.texts
    run(() -> ResourceBundle.getBundle("cases.Lookups$Compiled").getString("key")); // error Lookups$Compiled
    run(() -> withDefault());
    for (Lookups lookups : new Lookups[] {new Lookups(), new Lookups() {}}) {
      run(() -> lookups.besideMe());
    }
  }

  private static Object withDefault() {
    return LOADER.getResource("library/handled.txt") == null ? "default" : "found"; // warning library/handled.txt
  }

  Object besideMe() throws Exception {
    return getClass().getResourceAsStream("/library/absolute.txt").read(); // warning library/absolute.txt
  }

  private static int read(String name) throws Exception {
    try (var in = Thread.currentThread().getContextClassLoader().getResourceAsStream(name)) {
      return in.read();
    }
  }

  public interface Service { Object serve() throws Exception; }

  public static class Provider implements Service {
    @Override
    public Object serve() throws Exception {
      return LOADER.loadClass("cases.Lookups$ByProvider"); // error Lookups$ByProvider
    }
  }

  static class ByProvider {}

  public static class Compiled extends java.util.ListResourceBundle {
    @Override
    protected Object[][] getContents() {
      return new Object[][] {{"key", "compiled"}};
    }
  }
}
