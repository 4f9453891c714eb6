package example;

import harness.App;
import harness.Expect;
import harness.Servers;

public final class Workload {
  private static final String TEA = """
      {"code":"tea","name":"Thé vert","price":3.50,"tags":{"names":["hot","green"]}}""";
  private static final String PURCHASE = """
      {"id":1,"customer":"ann","state":"PAID","placedOn":"2026-03-01","lines":[{"product":"cup","quantity":1},{"product":"tea","quantity":2}]}""";

  public static void main(String[] args) throws Exception {
    try (var servers = new Servers();
        var app = new App(
            "--spring.datasource.url=" + servers.postgres(), "--spring.datasource.username=example", "--spring.datasource.password=" + Servers.PASSWORD,
            "--spring.data.redis.host=127.0.0.1", "--spring.data.redis.port=" + servers.redis(),
            "--logging.level.example.mapper.Products=trace")) {
      app.log.await("HikariPool-1 - Start completed");
      cachedProducts(app);
      purchases(app);
      app.printFigures();
    }
  }

  private static void cachedProducts(App app) throws Exception {
    Expect.equal("", app.get("/products/tea"));
    app.send(200, app.request("POST", "/products", TEA));
    app.send(200, app.request("POST", "/products", TEA.replace("tea", "cup")));
    Expect.equal(TEA, app.get("/products/tea"));
    app.log.await("Row: tea, ");

    app.send(200, app.request("PUT", "/products/tea/price", "4.00"));
    Expect.equal(TEA, app.get("/products/tea"));
    app.send(200, app.request("DELETE", "/cache", ""));
    Expect.equal(TEA.replace("3.50", "4.00"), app.get("/products/tea"));
  }

  private static void purchases(App app) throws Exception {
    String order = PURCHASE.replace("\"id\":1,", "");
    Expect.equal("purchase 1, visit 1", app.send(200, app.request("POST", "/purchases", order)));
    Expect.equal("purchase 2, visit 2", app.send(200, app.request("POST", "/purchases", order.replace("PAID", "OPEN"))));
    Expect.equal("[" + PURCHASE + "]", app.get("/purchases?customer=ann&states=PAID"));
    Expect.equal("[2 cup, 4 tea]", app.get("/sales"));

    // The unknown product fails the second statement, which must roll back the first.
    app.send(409, app.request("POST", "/purchases", order.replace("ann", "bob").replace("cup", "pot")));
    Expect.equal("[]", app.get("/purchases?customer=bob"));
  }
}
