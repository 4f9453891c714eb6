package example;

import harness.App;
import harness.Expect;
import java.util.regex.Pattern;

public class Workload {
  private static final Pattern READY = Pattern.compile("Listening on: http://127.0.0.1:(\\d+)");

  public static void main(String[] args) throws Exception {
    try (var app = new App(READY, "-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0", "-Dshop.discount-percent=20")) {
      String order = "{\"lines\": [{\"product\": \"thé\", \"quantity\": 10, \"cents\": 300}]}";
      Expect.equal("{\"products\":[\"thé\"],\"cents\":2400}", app.send(200, app.request("POST", "/quotes", order)));
      app.send(400, app.request("POST", "/quotes", "{\"lines\": 7}"));
      Expect.equal("1", app.get("/calls"));
      Expect.equal("Prices include tax.\n", app.get("/terms"));
      app.printFigures();
    }
  }
}
