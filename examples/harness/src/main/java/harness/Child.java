package harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process whose output is passed on, and kept to be searched. */
public final class Child implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(3);
  /** What only goes wrong natively, also where a library logs it and goes on. */
  static final String NATIVE_FAULT = "Missing\\w+RegistrationError|UnsupportedFeatureError";

  final Process process;
  private final long startedAt = System.nanoTime();
  private final StringBuilder output = new StringBuilder();
  private boolean ended;
  private String startUp;

  Child(List<String> command) throws IOException {
    this("", new ProcessBuilder(command));
  }

  /** The label goes before each line that is passed on. */
  Child(String label, ProcessBuilder command) throws IOException {
    process = command.redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Thread.ofPlatform().daemon().start(() -> {
      try {
        process.inputReader().lines().peek(line -> System.out.println(label + line)).forEach(this::note);
      } catch (UncheckedIOException closed) {
        // The process was killed.
      }
      note(null);
    });
  }

  /** Returns the command in an environment variable. APP is the program under test. */
  public static String command(String variable) {
    return Objects.requireNonNull(System.getenv(variable), variable + " is not set");
  }

  /** Runs a command that must succeed. */
  static void run(List<String> command) throws IOException, InterruptedException {
    Expect.equal(0, new ProcessBuilder(command).inheritIO().start().waitFor());
  }

  private synchronized void note(String line) {
    if (line == null) {
      ended = true;
    } else {
      output.append(line).append('\n');
    }
    notifyAll();
  }

  /** Waits until the output has a match. */
  public MatchResult await(String regex) throws InterruptedException {
    return await(regex, 0);
  }

  /** Waits for a match at or after an offset in the output. */
  synchronized MatchResult await(String regex, int from) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    Pattern pattern = Pattern.compile(regex);
    while (true) {
      Matcher matcher = pattern.matcher(output);
      if (matcher.find(from)) {
        return matcher.toMatchResult();
      }
      if (ended || Instant.now().isAfter(deadline)) {
        throw new AssertionError("the process did not log " + regex);
      }
      wait(1000);
    }
  }

  /** Notes how long the start took. */
  void isReady() {
    startUp = "%d ms (%d ms of CPU)".formatted((System.nanoTime() - startedAt) / 1_000_000, process.info().totalCpuDuration().orElseThrow().toMillis());
  }

  /** Prints the time from exec to ready, the resident memory now, and for an executable its size. */
  void printFigures() throws IOException {
    Path self = Path.of("/proc", Long.toString(process.pid()));
    Path file = self.resolve("exe").toRealPath();
    long residentKb = Long.parseLong(Files.readString(self.resolve("status")).replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    System.out.printf("figures: start-up %s, RSS %d MB, %s%n", startUp, residentKb * 1024 / 1_000_000,
        file.endsWith("java") ? "on a JVM" : "size " + Files.size(file) / 1_000_000 + " MB");
  }

  /** Sends SIGTERM and waits for the shutdown hooks. No line of the output may match faults. */
  synchronized void terminate(String faults) throws InterruptedException {
    process.toHandle().destroy();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!ended && Instant.now().isBefore(deadline)) {
      wait(1000);
    }
    if (!process.waitFor(10, TimeUnit.SECONDS)) {
      process.destroyForcibly();
      throw new AssertionError("the process ignored SIGTERM");
    }
    output.toString().lines().filter(Pattern.compile(faults).asPredicate()).findFirst().ifPresent(line -> {
      throw new AssertionError("the process logged " + line);
    });
  }

  @Override
  public void close() throws InterruptedException {
    terminate(NATIVE_FAULT);
  }
}
