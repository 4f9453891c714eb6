package example;

import com.sun.net.httpserver.HttpExchange;
import harness.App;
import harness.Expect;
import harness.Servers;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

public final class Workload {
  private static final String DRY = """
      {"taken_at":"2026-03-01T06:00:00Z","celsius":4.5,"sky":{"kind":"clear"}}""";
  private static final String WET = """
      {"taken_at":"2026-03-01T12:00:00Z","celsius":11.0,"sky":{"kind":"rain","millimetres":3}}""";

  public static void main(String[] args) throws Exception {
    try (var servers = new Servers();
        var app = new App(
            "--spring.http.serviceclient.stations.base-url=" + servers.https(Workload::station),
            "--spring.http.clients.ssl.bundle=stations",
            "--spring.ssl.bundle.jks.stations.truststore.location=file:" + servers.keyStore,
            "--spring.ssl.bundle.jks.stations.truststore.password=" + Servers.PASSWORD)) {
      Expect.equal("{\"readings\":4,\"warmest\":11.0}", app.send(200, app.request("POST", "/reports", "{\"stations\": [\"hill\", \"harbour\"]}")));
      Expect.equal("data: " + DRY + "\n\ndata: " + WET + "\n\n", app.get("/live/hill"));
      Expect.contains(app.send(404, app.request("POST", "/reports", "{\"stations\": [\"moon\"]}")), "\"detail\":\"no such station\"");
      Expect.contains(app.send(400, app.request("POST", "/reports", "{")), "\"error\":\"Bad Request\"");
      app.printFigures();

      // Enough to make Netty allocate and free direct memory beyond its pools.
      String large = "0123456789abcdef".repeat(1 << 18);
      Expect.equal(true, large.equals(app.send(200, app.request("POST", "/echo", large))));
    }
  }

  private static void station(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(exchange.getRequestURI().getPath().contains("moon") ? 404 : 200, 0);
      exchange.getResponseBody().write(("[" + DRY + "," + WET + "]").getBytes(StandardCharsets.UTF_8));
    }
  }
}
