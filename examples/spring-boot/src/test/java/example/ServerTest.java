package example;

import static org.junit.Assert.assertEquals;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

public class ServerTest {
  private Process server;
  private BufferedReader log;
  private String address;

  @Before
  public void start() throws IOException {
    launch("");
    address = "http://127.0.0.1:" + awaitLog("Tomcat started on port (\\d+)").group(1);
  }

  private void launch(String profiles) throws IOException {
    server =
        new ProcessBuilder(System.getenv("SERVER"), "--server.address=127.0.0.1", "--server.port=0", "--spring.profiles.active=" + profiles)
            .redirectErrorStream(true)
            .start();
    log = server.inputReader();
  }

  @After
  public void stop() {
    server.destroyForcibly();
  }

  @Test
  public void bindsJsonAndLoadsTheRegisteredClass() {
    String order =
        """
        {"lines": [{"product": "thé", "quantity": 10, "cents": 300},
                   {"product": "cup", "quantity": 1, "cents": 500}]}
        """;
    var request = request("/quotes").header("Content-Type", "application/json").POST(BodyPublishers.ofString(order));
    assertEquals("{\"products\":[\"thé\",\"cup\"],\"cents\":2900}", send(request).join());
  }

  @Test
  public void hasTheBeanOfItsProfile() {
    assertEquals("{\"tea\":42}", send(request("/stock")).join());
  }

  @Test(timeout = 30_000)
  public void refusesAProfileThatCallsForOtherBeans() throws Exception {
    stop();
    launch("offline");
    awaitLog("only for the profile \"prod & !offline\": example.Stocktaking");
    awaitLog("build with profiles = \\[\"offline\"]");
    assertEquals(1, server.waitFor());
  }

  @Test
  public void finishesRequestsWhenTerminated() throws Exception {
    var reply = send(request("/stock?millis=1000"));
    awaitLog("Counting the stock");
    server.toHandle().destroy();

    assertEquals("{\"tea\":42}", reply.join());
    awaitLog("Graceful shutdown complete");
    assertEquals(128 + 15, server.waitFor());
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create(address + path));
  }

  private static CompletableFuture<String> send(HttpRequest.Builder request) {
    return HttpClient.newHttpClient().sendAsync(request.build(), BodyHandlers.ofString()).thenApply(r -> r.body());
  }

  private Matcher awaitLog(String regex) throws IOException {
    for (String line = log.readLine(); line != null; line = log.readLine()) {
      System.out.println(line);
      Matcher matcher = Pattern.compile(regex).matcher(line);
      if (matcher.find()) {
        return matcher;
      }
    }
    throw new AssertionError("the server ended without logging " + regex);
  }
}
