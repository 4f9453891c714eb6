package example.faults.plain;

import static example.faults.Case.configured;
import static example.faults.Case.expect;

import example.faults.Case;
import java.net.URI;
import java.nio.charset.Charset;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;

/** What the builder leaves out of the JDK, or decides for good. No hint cures these. */
class Platform {
  static final List<Case> ALL =
      List.of(
          new RareCharset(),
          new OtherLocale(),
          new UrlProtocol(),
          new FrozenAtBuildTime());

  static class RareCharset implements Case.Fault {
    @Override
    public List<String> subjects() {
      return List.of("Shift_JIS");
    }

    @Override
    public void run() throws Throwable {
      expect(2, "\u65e5".getBytes(Charset.forName(configured("Shift_JIS"))).length);
    }
  }

  static class OtherLocale implements Case.Fault {
    @Override
    public void run() throws Throwable {
      expect("Januar", Month.JANUARY.getDisplayName(TextStyle.FULL, Locale.forLanguageTag(configured("de"))));
    }
  }

  static class UrlProtocol implements Case.Fault {
    @Override
    public void run() throws Throwable {
      expect(443, URI.create("https://localhost/").toURL().getDefaultPort());
    }
  }

  /** BUILD.bazel has Settings initialized at build time. */
  static class FrozenAtBuildTime implements Case.Fault {
    static class Settings {
      static final String DIRECTORY = System.getProperty("user.dir");
    }

    @Override
    public void run() throws Throwable {
      expect(true, Settings.DIRECTORY.equals(System.getProperty("user.dir")));
    }
  }
}
