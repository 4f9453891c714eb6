package example;

import static harness.Child.command;

import harness.Expect;
import harness.Program;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/** Runs APP as provider and as consumer, against itself and against PEER, with a ZooKeeper server between them. */
public final class Workload {
  // It is not the port that the application was built with.
  private static final int PORT = 22181;
  private static final List<String> WIRES = List.of("tri hessian2", "tri fastjson2", "dubbo hessian2", "dubbo fastjson2");
  private static final String SHOPPING = "[%s north %d, [Item[product=tea, quantity=2]], 6.20, 2030-01-02, PLACED, Item[product=cup, quantity=1], "
      + "example.api.Orders$SoldOut: no coffee in example.provider.Shop, "
      + "java.lang.IllegalArgumentException: no quantity in example.provider.Shop]";

  private final CuratorFramework zooKeeper = CuratorFrameworkFactory.newClient("127.0.0.1:" + PORT, new RetryOneTime(1000));

  public static void main(String[] args) throws Exception {
    Program.workload(() -> new Workload().run());
  }

  private void run() throws Exception {
    var data = Program.scratch("zookeeper").toFile();
    ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", PORT), 100).startup(new ZooKeeperServer(data, data, 3000));
    zooKeeper.start();
    // A cold JVM on a busy machine needs more time than Dubbo allows.
    configure("dubbo.properties", """
        dubbo.provider.parameters.region=north
        dubbo.consumer.timeout=60000
        dubbo.consumer.parameters.connect.timeout=60000
        dubbo.service.shutdown.wait=500
        """);

    // Consumers ask this one itself for its metadata.
    Program shop = shop("shop", command("APP"), 20051, "local");
    Expect.soon("the instance", () -> children("/services/shop").size() == 1);
    Expect.equal("URLs of Orders", 4, children("/dubbo/example.api.Orders/providers").size());
    Expect.equal("the mapping", "shop", read("/dubbo/mapping/example.api.Orders"));
    String metadata = read("/dubbo/metadata/shop/" + children("/dubbo/metadata/shop").getFirst());
    Expect.equal(metadata, true, metadata.contains("\"hessian2/example.api.Orders:tri\"") && metadata.contains("\"region\":\"north\""));
    Expect.soon("the definition", () -> read("/dubbo/metadata/example.api.Orders/hessian2/provider/shop").contains("\"total\":\"java.math.BigDecimal\""));

    Program customer = customer("customer", command("APP"));
    Program peerCustomer = customer("peer customer", command("PEER"));
    for (Program caller : List.of(customer, peerCustomer)) {
      callEverything(caller, shop);
      caller.expect("direct", Long.toString(shop.pid()));
    }
    shop.printFigures();
    peerCustomer.stop();

    // The provider moves to another address, and leaves its metadata in ZooKeeper alone.
    Program peerShop = shop("peer shop", command("PEER"), 20061, "remote");
    shop.stop();
    for (String wire : WIRES) {
      customer.expectSoon(wire, SHOPPING.formatted(wire, peerShop.pid()));
    }
    callEverything(customer, peerShop);

    configure("customer.condition-router", """
        configVersion: v3.0
        scope: application
        key: customer
        force: true
        conditions:
          - method=quote => region=south
        """);
    customer.expectSoon("protobuf", "RpcException");
    customer.expect("xml", "Shelf[product=tea, row=3]");
    customer.stop();
  }

  private static void callEverything(Program customer, Program shop) throws Exception {
    for (String wire : WIRES) {
      customer.expect(wire, SHOPPING.formatted(wire, shop.pid()));
    }
    customer.expect("protobuf", "fields { key: \"tea\" value { number_value: 2.5 } }");
    customer.expect("server stream", "[Item[product=tea, quantity=1], Item[product=tea, quantity=2]]");
    customer.expect("two-way stream", "[1.0, 1.5]");
    customer.expect("xml", "Shelf[product=tea, row=3]");
  }

  private static Program shop(String name, String command, int port, String metadata) throws Exception {
    return new Program(name, command, "shop", "zookeeper=zookeeper://127.0.0.1:" + PORT, "dubbo.application.metadata-type=" + metadata,
        "dubbo.protocols.tri.port=" + port, "dubbo.protocols.dubbo.port=" + (port + 1)).awaitReady();
  }

  private static Program customer(String name, String command) throws Exception {
    return new Program(name, command, "customer", "zookeeper=zookeeper://127.0.0.1:" + PORT,
        "dubbo.reference.example.api.Health.url=tri://127.0.0.1:20051").awaitReady();
  }

  private void configure(String key, String content) throws Exception {
    zooKeeper.create().creatingParentsIfNeeded().forPath("/dubbo/config/dubbo/" + key, content.getBytes(StandardCharsets.UTF_8));
  }

  private List<String> children(String path) throws Exception {
    return zooKeeper.checkExists().forPath(path) == null ? List.of() : zooKeeper.getChildren().forPath(path);
  }

  private String read(String path) throws Exception {
    return zooKeeper.checkExists().forPath(path) == null ? "" : new String(zooKeeper.getData().forPath(path), StandardCharsets.UTF_8);
  }
}
