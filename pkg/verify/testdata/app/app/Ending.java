package app;

import java.lang.invoke.MethodHandles;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.Locale;

/** Looks up the class in its first argument, then ends as the second says. */
public class Ending {
  public static void main(String[] args) throws Exception {
    Class.forName(System.getProperty("prefix", "") + args[0]);
    Ending.class.getClassLoader().getResource("bare/" + System.getenv("TOKEN"));
    Class.forName(Ending.class.getModule(), String.valueOf(System.getenv("TOKEN")));
    switch (args[1]) {
      case "exit" -> System.exit(0);
      case "throw" -> throw new IllegalStateException("broken");
      case "kill" -> new ProcessBuilder("/bin/sh", "-c", "kill -KILL $PPID").start().waitFor();
      case "define" -> MethodHandles.lookup().defineHiddenClass(Files.readAllBytes(Path.of(args[2])), true);
      case "parts" -> {
        "text".getBytes("sjis");
        Month.MAY.getDisplayName(TextStyle.FULL, Locale.FRENCH);
        URI.create("https://localhost").toURL();
      }
      case "serve" -> {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Class.forName(Ending.class.getModule(), "app.Accesses$Loaded")));
        Files.createFile(Path.of(args[2]));
        Thread.sleep(Long.MAX_VALUE);
      }
      default -> {}
    }
  }
}
