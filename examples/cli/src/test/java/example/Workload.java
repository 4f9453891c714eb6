package example;

import harness.Child;
import harness.Expect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

public class Workload {
  public static void main(String[] args) throws Exception {
    Path text = Files.writeString(Files.createTempFile("tally", ".txt"), "tea or coffee\ntea please\n");
    try {
      Expect.contains(run(0, "--help"), "Counts what is in text files.", "Prints the most frequent words.");
      Expect.contains(run(2, "count", "--unit=pages", text.toString()), "Invalid value for option '--unit'", "What to count: LINES, WORDS.");
      Expect.equal("2 tea\n1 coffee\n", run(0, "top", "-n", "2", text.toString()));

      long start = System.nanoTime();
      Expect.equal("2\n", run(0, "count", "--unit", "lines", text.toString()));
      long millis = (System.nanoTime() - start) / 1_000_000;
      Path program = Path.of(Child.command("APP"));
      boolean isNative = program.endsWith("tally");
      System.out.printf("figures: %s whole run %d ms%s%n", isNative ? "native" : "JVM", millis, isNative ? ", size " + Files.size(program) / 1_000_000 + " MB" : "");
    } finally {
      Files.delete(text);
    }
  }

  /** Returns what the program prints: on standard output, or after a failure on standard error. */
  private static String run(int status, String... args) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(Child.command("APP")));
    command.addAll(List.of(args));
    var builder = new ProcessBuilder(command);
    Process process = (status == 0 ? builder.redirectError(ProcessBuilder.Redirect.INHERIT) : builder.redirectErrorStream(true)).start();
    String output = new String(process.getInputStream().readAllBytes());
    Expect.equal(status, process.waitFor());
    return output;
  }
}
