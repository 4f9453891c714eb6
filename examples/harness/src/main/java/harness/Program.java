package harness;

import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.stream.Collectors;

/** A running Dubbo example. It reads commands by the line, and answers each with a line that starts with "> ". */
public final class Program {
  /** A program that logs a fault may live on, so that counts as its answer. */
  private static final String ANSWER = "(?m)^(?:> (.*)|.*(?:Application run failed|Exception in thread \"main\"|" + Child.NATIVE_FAULT + ").*)\n";

  private final String name;
  private final Child child;
  private int read;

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
    for (ProcessHandle left : ProcessHandle.current().children().toList()) {
      left.destroyForcibly();
      left.onExit().join();
    }
    Runtime.getRuntime().halt(status);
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
    var builder = new ProcessBuilder(command, role);
    builder.command().addAll(options);
    // A java_binary takes no options among its arguments.
    builder.environment().put("JAVA_TOOL_OPTIONS", options.stream().collect(Collectors.joining("' '", "'", "'")));
    child = new Child(name + ": ", builder);
  }

  private String nextAnswer() throws InterruptedException {
    MatchResult line = child.await(ANSWER, read);
    read = line.end();
    return line.group(1) == null ? line.group() : line.group(1);
  }

  public long pid() {
    return child.process.pid();
  }

  public Program awaitReady() throws InterruptedException {
    Expect.equal(name, "ready", nextAnswer());
    child.isReady();
    return this;
  }

  public String ask(String command) throws IOException, InterruptedException {
    child.process.outputWriter().append(command).append('\n').flush();
    return nextAnswer();
  }

  public void expect(String command, String answer) throws IOException, InterruptedException {
    Expect.equal(name + ", " + command, answer, ask(command));
  }

  /** Is for what takes effect only after a notification. */
  public void expectSoon(String command, String answer) throws Exception {
    Expect.soon(name + " to answer " + command + " with " + answer, () -> answer.equals(ask(command)));
  }

  public void stop() throws InterruptedException {
    child.close();
  }

  public void printFigures() throws IOException {
    child.printFigures();
  }
}
