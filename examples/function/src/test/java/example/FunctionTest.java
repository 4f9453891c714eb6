package example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.junit.Assert.assertEquals;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class FunctionTest {
  private static final String INVOCATIONS = "/2018-06-01/runtime/invocation/";

  @Rule public final TemporaryFolder task = new TemporaryFolder();

  private final Queue<String> events = new ArrayDeque<>(List.of("360", "\"tea\"", "97"));
  private final BlockingQueue<String> results = new LinkedBlockingQueue<>();
  private int requestId;

  @Test
  public void answersEventsAndOutlivesABadOne() throws Exception {
    Path root = unzip(Path.of(System.getenv("FUNCTION")));
    var api = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    api.createContext(INVOCATIONS + "next", this::next);
    api.createContext(INVOCATIONS, this::result);
    api.start();

    var command = new ProcessBuilder(root.resolve("bootstrap").toString()).inheritIO();
    command.environment().clear();
    command.environment().put("AWS_LAMBDA_RUNTIME_API", "127.0.0.1:" + api.getAddress().getPort());
    Process function = command.directory(root.toFile()).start();
    try {
      assertEquals("1/response [2, 2, 2, 3, 3, 5]", results.poll(30, SECONDS));
      assertEquals(
          "2/error {\"errorType\":\"java.lang.NumberFormatException\"}", results.poll(30, SECONDS));
      assertEquals("3/response [97]", results.poll(30, SECONDS));
    } finally {
      function.destroyForcibly().waitFor();
      api.stop(0);
    }
  }

  /** Leaves the request open when there is no event, as the real API does. */
  private void next(HttpExchange exchange) throws IOException {
    if (events.isEmpty()) {
      return;
    }
    exchange.getResponseHeaders().add("Lambda-Runtime-Aws-Request-Id", String.valueOf(++requestId));
    exchange.sendResponseHeaders(200, 0);
    try (var body = exchange.getResponseBody()) {
      body.write(events.remove().getBytes(UTF_8));
    }
  }

  private void result(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath().substring(INVOCATIONS.length());
    results.add(path + " " + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    exchange.sendResponseHeaders(202, -1);
    exchange.close();
  }

  /** Keeps the zip's permissions, since the platform does not make bootstrap executable. */
  private Path unzip(Path zip) throws IOException {
    Path root = task.getRoot().toPath();
    try (var archive = FileSystems.newFileSystem(zip, Map.of("enablePosixFileAttributes", true));
        var entries = Files.walk(archive.getPath(""))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path file = root.resolve(entry.toString());
        Files.createDirectories(file.getParent());
        Files.copy(entry, file);
        Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(entry));
      }
    }
    return root;
  }
}
