package harness;

import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running server, and an HTTP client for it. */
public final class App implements AutoCloseable {
  private static final Pattern SPRING_READY = Pattern.compile("(?s)started on port (\\d+).*Started \\w+ in ");

  public final Child log;
  public final String address;
  private final HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).cookieHandler(new CookieManager()).build();

  /** Starts $APP on a free port of loopback, and waits until it is ready. */
  public App(String... args) throws IOException, InterruptedException {
    this(SPRING_READY, Stream.concat(Stream.of("--server.address=127.0.0.1", "--server.port=0"), Stream.of(args)).toArray(String[]::new));
  }

  /** Starts any other server, and waits until its output matches ready, whose first group is the port. */
  public App(Pattern ready, String... args) throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(Child.command("APP")));
    command.addAll(List.of(args));
    log = new Child(command);
    address = "http://127.0.0.1:" + log.await(ready.pattern()).group(1);
    log.isReady();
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

  public void printFigures() throws IOException {
    log.printFigures();
  }

  @Override
  public void close() throws InterruptedException {
    client.shutdownNow();
    log.terminate(Child.NATIVE_FAULT + "|NoClassDefFoundError");
  }
}
