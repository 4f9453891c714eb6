package example.testing;

import java.io.IOException;
import java.net.NetworkInterface;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A running example. It reads commands by the line, and answers each with a line that starts with "> ". */
public final class Program {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  /** A program that logs one of these may live on, and is broken all the same. */
  private static final Pattern FATAL = Pattern.compile("Application run failed|Exception in thread \"main\"|Missing\\w+RegistrationError|UnsupportedFeatureError");
  private static final List<Program> STARTED = new ArrayList<>();

  private final String name;
  private final Process process;
  private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
  private final long startedAt = System.nanoTime();
  private volatile long firstAnswerAt;

  public interface Steps {
    void run() throws Exception;
  }

  /** Runs a workload, stops what it has started, and exits. */
  public static void workload(Steps steps) throws Exception {
    // Dubbo listens on and announces the machine's own address.
    for (var face : NetworkInterface.networkInterfaces().toList()) {
      if (face.isUp() && !face.isLoopback()) {
        throw new IllegalStateException("this needs a network with loopback alone, as Bazel's Linux sandbox has, but found " + face.getName());
      }
    }
    int status = 0;
    try {
      steps.run();
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      status = 1;
    }
    for (Program program : STARTED) {
      program.process.destroyForcibly().waitFor();
    }
    Runtime.getRuntime().halt(status);
  }

  /** Returns the command in an environment variable. A verify test gives its subject as APP. */
  public static String command(String variable) {
    return Objects.requireNonNull(System.getenv(variable), variable + " is not set");
  }

  public static Path scratch(String name) throws IOException {
    return Files.createTempDirectory(Path.of(System.getenv("TEST_TMPDIR")), name);
  }

  /** Starts a command with a home of its own, and with the system properties in settings, each as KEY=VALUE. */
  public Program(String name, String command, String role, String... settings) throws IOException {
    this.name = name;
    // Dubbo would warn at every turn that there is only loopback.
    var options = new ArrayList<>(List.of("-Duser.home=" + scratch("home"), "-Dlogging.level.org.apache.dubbo.common.utils.NetUtils=error"));
    for (String setting : settings) {
      options.add("-D" + setting);
    }
    var builder = new ProcessBuilder(command, role).redirectErrorStream(true);
    builder.command().addAll(options);
    // A java_binary takes no options among its arguments.
    builder.environment().put("JAVA_TOOL_OPTIONS", options.stream().collect(Collectors.joining("' '", "'", "'")));
    process = builder.start();
    STARTED.add(this);
    Thread.ofPlatform().daemon().start(this::read);
  }

  private void read() {
    process.inputReader().lines().forEach(line -> {
      System.out.println(name + ": " + line);
      if (line.startsWith("> ")) {
        firstAnswerAt = firstAnswerAt == 0 ? System.nanoTime() : firstAnswerAt;
        answers.add(line.substring(2));
      } else if (FATAL.matcher(line).find()) {
        answers.add(line);
      }
    });
    answers.add("(ended)");
  }

  public long pid() {
    return process.pid();
  }

  public Program awaitReady() throws InterruptedException {
    assertEquals(name, "ready", answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS));
    return this;
  }

  public String ask(String command) throws IOException, InterruptedException {
    process.outputWriter().append(command).append('\n').flush();
    return answers.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  public void expect(String command, String answer) throws IOException, InterruptedException {
    assertEquals(name + ", " + command, answer, ask(command));
  }

  /** Is for what takes effect only after a notification. */
  public void expectSoon(String command, String answer) throws Exception {
    await(name + " to answer " + command + " with " + answer, () -> answer.equals(ask(command)));
  }

  /** Sends SIGTERM, and waits for the shutdown hooks. */
  public void stop() throws InterruptedException {
    process.toHandle().destroy();
    assertEquals(name + " has stopped", true, process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS));
  }

  /** Prints the time until it was ready, the memory that it holds now, and the size of an executable. */
  public void printFigures() throws IOException {
    Path self = Path.of("/proc", Long.toString(pid()));
    Path file = self.resolve("exe").toRealPath();
    String resident = Files.readAllLines(self.resolve("status")).stream().filter(line -> line.startsWith("VmRSS")).findFirst().orElseThrow();
    System.out.printf("figures: %s start-up %d ms, RSS %d MB, %s%n", name, (firstAnswerAt - startedAt) / 1_000_000,
        Long.parseLong(resident.replaceAll("\\D", "")) * 1024 / 1_000_000,
        file.endsWith("java") ? "on a JVM" : "size " + Files.size(file) / 1_000_000 + " MB");
  }

  public static void awaitPort(int port) throws Exception {
    await("port " + port, () -> {
      try (var socket = new Socket("127.0.0.1", port)) {
        return true;
      } catch (IOException e) {
        return false;
      }
    });
  }

  public static void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!condition.call()) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("waited in vain for " + what);
      }
      Thread.sleep(500);
    }
  }

  public static void assertEquals(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(what + "\nexpected: " + expected + "\n but got: " + actual);
    }
  }
}
