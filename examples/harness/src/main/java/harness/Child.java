package harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A process whose output is passed on, and kept to be searched. */
public final class Child implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(4);

  final Process process;
  private final StringBuilder output = new StringBuilder();
  private boolean ended;

  Child(List<String> command) throws IOException {
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Thread.ofPlatform().daemon().start(() -> {
      try {
        process.inputReader().lines().forEach(this::note);
      } catch (UncheckedIOException closed) {
        // The process was killed.
      }
      note(null);
    });
  }

  /** Runs a command that must succeed. */
  static void run(List<String> command) throws IOException, InterruptedException {
    Expect.equal(0, new ProcessBuilder(command).inheritIO().start().waitFor());
  }

  private synchronized void note(String line) {
    if (line == null) {
      ended = true;
    } else {
      System.out.println(line);
      output.append(line).append('\n');
    }
    notifyAll();
  }

  /** Waits until the output has a match. */
  public synchronized Matcher await(String regex) throws InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      Matcher matcher = Pattern.compile(regex).matcher(output.toString());
      if (matcher.find()) {
        return matcher;
      }
      if (ended || Instant.now().isAfter(deadline)) {
        throw new AssertionError("the process did not log " + regex);
      }
      wait(1000);
    }
  }

  /** Sends SIGTERM, and returns all output once it has ended. */
  synchronized String terminate() throws InterruptedException {
    process.toHandle().destroy();
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!ended && Instant.now().isBefore(deadline)) {
      wait(1000);
    }
    if (!process.waitFor(10, TimeUnit.SECONDS)) {
      process.destroyForcibly();
      throw new AssertionError("the process ignored SIGTERM");
    }
    return output.toString();
  }

  @Override
  public void close() throws InterruptedException {
    terminate();
  }
}
