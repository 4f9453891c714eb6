import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import javax.imageio.ImageIO;
import jdk.jfr.FlightRecorder;

public final class Probe {
  static final class Built {
    static final String WITH = System.getProperty("built.with");
    static final String TOKEN = System.getenv("TOKEN");
  }

  public static final class ByFile {
    public static String describe() {
      return "found";
    }
  }

  public static void main(String[] args) throws Exception {
    var png = new ByteArrayOutputStream();
    ImageIO.write(new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB), "png", png);
    System.out.println("png: " + new String(png.toByteArray(), 1, 3, StandardCharsets.US_ASCII));
    System.out.println("file: " + Files.readString(Path.of("\u00e9.txt")));
    System.out.println("zlib: " + throughZlib(new byte[3]));
    System.out.print("data: " + Files.readString(Path.of("data.txt")));
    System.out.println("built with: " + Built.WITH);
    System.out.println("token: " + Built.TOKEN);
    System.out.println("heap: " + (Runtime.getRuntime().maxMemory() >> 20));
    System.out.println("gc: " + ManagementFactory.getGarbageCollectorMXBeans().get(0).getName());
    System.out.println("month: " + Month.JANUARY.getDisplayName(TextStyle.FULL, Locale.GERMAN));
    System.out.println("url: " + URI.create("https://127.0.0.1/").toURL().getDefaultPort());
    System.out.println("jfr: " + FlightRecorder.isAvailable());
    System.out.println("bean: " + describe("Bean", args));
    System.out.println("by file: " + describe("Probe$ByFile", args));
    List.<Runnable>of(() -> System.exit(1 / args.length), () -> System.exit(args[0].length()), () -> System.exit(Built.TOKEN.length()))
        .forEach(Probe::printFault);
  }

  /** The quick build's analysis takes each Runnable for code of the collector's, whose exceptions say nothing. */
  private static void printFault(Runnable fault) {
    try {
      fault.run();
    } catch (RuntimeException e) {
      System.out.println(e + " in " + Stream.of(e.getStackTrace()).map(StackTraceElement::getFileName).findFirst().orElse("no file"));
    }
  }

  /** The arguments hide the name from the builder's own analysis. */
  private static Object describe(String name, String[] args) throws ReflectiveOperationException {
    return Class.forName(name + String.join("", args)).getMethod("describe").invoke(null);
  }

  private static int throughZlib(byte[] bytes) throws Exception {
    byte[] buffer = new byte[64];
    var deflater = new Deflater();
    deflater.setInput(bytes);
    deflater.finish();
    var inflater = new Inflater();
    inflater.setInput(buffer, 0, deflater.deflate(buffer));
    return inflater.inflate(new byte[64]);
  }
}
