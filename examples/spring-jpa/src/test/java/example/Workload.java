package example;

import harness.App;
import harness.Expect;
import harness.Servers;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordingFile;

/** Runs one program twice: on PostgreSQL with a configuration file, then on H2 with diagnostics. */
public final class Workload {
  private static final String PASSWORD = Servers.PASSWORD;

  public static void main(String[] args) throws Exception {
    try (var servers = new Servers()) {
      onPostgres(servers);
      onH2(servers.directory);
    }
  }

  private static void onPostgres(Servers servers) throws Exception {
    String reviews = servers.https(exchange -> {
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, 0);
      exchange.getResponseBody().write("{\"stars\": 4}".getBytes(StandardCharsets.UTF_8));
      exchange.close();
    });
    Path log = servers.directory.resolve("town.log");
    Path settings = Files.writeString(servers.directory.resolve("town.yaml"), """
        library: {name: Town, password: %s, reviews: '%s', log: '%s'}
        spring.datasource: {url: '%s', username: example, password: %1$s}
        """.formatted(PASSWORD, reviews, log, servers.postgres()));
    try (var app = new App("--spring.config.location=classpath:/,file:" + settings,
        "-Djavax.net.ssl.trustStore=" + servers.keyStore, "-Djavax.net.ssl.trustStorePassword=" + PASSWORD)) {
      security(app);
      books(app, "Town");
      Expect.equal("****", app.get("/api/books/1/stars"));
      actuator(app, "PostgreSQL");
      app.printFigures();
    }
    Expect.contains(Files.readString(log), "[Town] INFO keeper looks at the shelf");
  }

  private static void onH2(Path directory) throws Exception {
    Path recording = directory.resolve("recording.jfr");
    try (var app = new App("--library.password=" + PASSWORD, "--library.log=" + directory.resolve("h2.log"),
        "-XX:+PrintGC", "-XX:StartFlightRecording=dumponexit=true,filename=" + recording)) {
      books(app, "Unnamed");
      actuator(app, "H2");
      Path dump = directory.resolve("heap.hprof");
      app.download(app.request("GET", "/actuator/heapdump", ""), dump);
      Expect.equal(true, isDumpWith(dump, "Jane Eyre"));
      app.log.await("GC\\(\\d+\\) .*\\d+M->");
    }
    Expect.equal(true, RecordingFile.readAllEvents(recording).stream().anyMatch(event -> event.getEventType().getName().equals("jdk.GarbageCollection")));
  }

  private static boolean isDumpWith(Path dump, String text) throws IOException {
    String content = Files.readString(dump, StandardCharsets.ISO_8859_1);
    return content.startsWith("JAVA PROFILE 1.0") && content.contains(text);
  }

  private static void security(App app) throws Exception {
    Expect.equal("{\"status\":\"UP\"}", app.get("/actuator/health"));
    app.send(401, basic(app.request("GET", "/api/books?title=", ""), "reader:wrong"));
    app.send(200, basic(app.request("GET", "/api/books?title=", ""), "reader:" + PASSWORD));
    app.send(403, basic(app.request("GET", "/actuator/metrics", ""), "reader:" + PASSWORD));
    String token = signIn(app, "reader");
    app.send(403, app.request("PUT", "/api/books/1/price", "1").header("X-CSRF-TOKEN", token));
  }

  private static void books(App app, String library) throws Exception {
    String token = signIn(app, "keeper");
    String villette = """
        {"title": "Villette", "genre": "NOVEL", "price": 7.25, "published": "1853-01-28", "author": 1}""";
    app.send(403, app.request("POST", "/api/books", villette));
    Expect.equal("""
        {"id":2,"version":0,"title":"Villette","author":"Brontë","price":7.25}""",
        app.send(200, app.request("POST", "/api/books", villette).header("X-CSRF-TOKEN", token)));
    Expect.contains(app.send(400, app.request("POST", "/api/books", villette.replace("Villette", " ").replace("7.25", "0")).header("X-CSRF-TOKEN", token)),
        "must not be blank", "must be greater than or equal to 0.01");
    Expect.contains(app.send(200, app.request("PUT", "/api/books/2/price", "8.25").header("X-CSRF-TOKEN", token)), "\"version\":1");
    Expect.equal("""
        [{"id":1,"version":0,"title":"Jane Eyre","author":"Brontë","price":9.50}]""", app.get("/api/books?title=E&sort=price,desc&size=1"));
    Expect.equal("17.75", app.get("/api/worth?author=Bront%C3%AB"));
    Expect.contains(app.get("/"), "<title>The " + library + " library</title>", "2. Villette (1853) by Brontë, one of 2: 8.25");
  }

  private static void actuator(App app, String database) throws Exception {
    Expect.contains(app.get("/actuator/health"), "\"database\":\"" + database + "\"");
    Expect.contains(app.get("/actuator/flyway"), "V2__first_books.sql", "\"state\":\"SUCCESS\"");
    Expect.contains(app.get("/actuator/metrics/http.server.requests"), "/api/worth");
    Expect.contains(app.get("/actuator/metrics/hikaricp.connections.max"), "\"value\":10.0");
  }

  /** Fills in the login form, and returns the new session's CSRF token. */
  private static String signIn(App app, String user) throws Exception {
    String form = "username=" + user + "&password=" + PASSWORD + "&_csrf=" + csrfToken(app.get("/login"));
    app.send(302, app.request("POST", "/login", form).setHeader("Content-Type", "application/x-www-form-urlencoded"));
    return csrfToken(app.get("/"));
  }

  private static String csrfToken(String page) {
    return Pattern.compile("name=\"_csrf\"[^>]* value=\"([^\"]+)\"").matcher(page).results().findFirst().orElseThrow().group(1);
  }

  private static HttpRequest.Builder basic(HttpRequest.Builder request, String credentials) {
    return request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(StandardCharsets.UTF_8)));
  }
}
