package harness;

import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running server, and an HTTP client for it. */
public final class App implements AutoCloseable {
  /** What only goes wrong natively, also where a library logs it and goes on. */
  private static final Pattern NATIVE_FAULT = Pattern.compile(".*(Missing\\w+RegistrationError|UnsupportedFeatureError|NoClassDefFoundError).*");
  private static final Pattern SPRING_READY = Pattern.compile("(?s)started on port (\\d+).*Started \\w+ in ");

  public final Child log;
  public final String address;
  private final Path program;
  private final long startMillis;
  private final long startCpuMillis;
  private final HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).cookieHandler(new CookieManager()).build();

  /** Returns the programs that a workload is to run: its arguments, or the one of a native_verify_test. */
  public static List<Path> programs(String[] args) {
    return (args.length > 0 ? List.of(args) : List.of(System.getenv("APP"))).stream().map(Path::of).toList();
  }

  /** Starts the program on a free port of loopback, and waits until it is ready. */
  public App(Path program, String... args) throws IOException, InterruptedException {
    this(program, SPRING_READY, Stream.concat(Stream.of("--server.address=127.0.0.1", "--server.port=0"), Stream.of(args)).toArray(String[]::new));
  }

  /** Starts any other server, and waits until its output matches ready, whose first group is the port. */
  public App(Path program, Pattern ready, String... args) throws IOException, InterruptedException {
    this.program = program;
    var command = new ArrayList<>(List.of(program.toAbsolutePath().toString()));
    command.addAll(List.of(args));
    long start = System.nanoTime();
    log = new Child(command);
    address = "http://127.0.0.1:" + log.await(ready.pattern()).group(1);
    startMillis = (System.nanoTime() - start) / 1_000_000;
    startCpuMillis = log.process.info().totalCpuDuration().orElseThrow().toMillis();
  }

  public HttpRequest.Builder request(String method, String path, String body) {
    return HttpRequest.newBuilder(URI.create(address + path)).timeout(Child.PATIENCE)
        .header("Content-Type", "application/json").method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
  }

  public String get(String path) throws IOException, InterruptedException {
    return send(200, request("GET", path, ""));
  }

  /** Returns the body of a response that must have the status. */
  public String send(int status, HttpRequest.Builder request) throws IOException, InterruptedException {
    var response = client.send(request.build(), BodyHandlers.ofString());
    if (response.statusCode() != status) {
      throw new AssertionError("expected " + status + ", got " + response + " " + response.body());
    }
    return response.body();
  }

  public void download(HttpRequest.Builder request, Path file) throws IOException, InterruptedException {
    Expect.equal(200, client.send(request.build(), BodyHandlers.ofFile(file)).statusCode());
  }

  /** Prints the time from exec to ready, the resident memory now, and for an executable its size. */
  public void printFigures() throws IOException {
    String status = Files.readString(Path.of("/proc/" + log.process.pid() + "/status"));
    long residentKb = Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    boolean isNative = Path.of(log.process.info().command().orElseThrow()).endsWith(program.getFileName());
    System.out.printf("figures: %s start-up %d ms (%d ms of CPU), RSS %d MB%s%n", isNative ? "native" : "JVM", startMillis, startCpuMillis,
        residentKb * 1024 / 1_000_000, isNative ? ", size " + Files.size(program) / 1_000_000 + " MB" : "");
  }

  @Override
  public void close() throws InterruptedException {
    client.shutdownNow();
    var fault = NATIVE_FAULT.matcher(log.terminate());
    if (fault.find()) {
      throw new AssertionError("the application logged " + fault.group());
    }
  }
}
