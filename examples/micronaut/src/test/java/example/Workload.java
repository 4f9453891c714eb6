package example;

import harness.App;
import harness.Expect;
import java.util.regex.Pattern;

public class Workload {
  // The line has the form that logback.xml gives it.
  private static final Pattern READY = Pattern.compile("INFO Micronaut: Startup completed.*:(\\d+)\n");

  public static void main(String[] args) throws Exception {
    try (var app = new App(READY, "--micronaut.server.host=127.0.0.1", "--micronaut.server.port=-1")) {
      String order = "{\"lines\": [{\"product\": \"thé\", \"quantity\": 10, \"cents\": 300}]}";
      Expect.equal("{\"products\":[\"thé\"],\"cents\":2700}", app.send(200, app.request("POST", "/quotes", order)));
      app.send(400, app.request("POST", "/quotes", "{\"lines\": 7}"));
      Expect.equal("{\"products\":[\"cup\"],\"cents\":1080}", app.get("/offers/cup"));
      app.printFigures();
    }
  }
}
