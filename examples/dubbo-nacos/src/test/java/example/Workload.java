package example;

import static harness.Child.command;

import harness.Expect;
import harness.Program;
import java.util.List;

/** Runs APP as the checkout and the wallet, and PEER as the stock, with Seata's coordinator and a stand-in for Nacos. */
public final class Workload {
  // It is not the port that the application was built with.
  private static final int NACOS_PORT = 18848;

  public static void main(String[] args) throws Exception {
    Program.workload(Workload::run);
  }

  private static void run() throws Exception {
    new Program("seata", command("SEATA"), "server");
    var nacos = new NacosStandIn(NACOS_PORT);
    // The providers' ports come from here alone. A cold JVM on a busy machine needs more time than Dubbo allows.
    nacos.configure("wallet", "dubbo.properties", "dubbo.protocol.port=20071");
    nacos.configure("stock", "dubbo.properties", "dubbo.protocol.port=20072");
    nacos.configure("dubbo", "dubbo.properties", """
        dubbo.consumer.timeout=60000
        dubbo.consumer.parameters.connect.timeout=60000
        dubbo.service.shutdown.wait=500
        """);
    Expect.openPort(8091);

    Program wallet = start("wallet", "APP", "account");
    start("stock", "PEER", "account");
    Expect.soon("the instances", () -> nacos.ports("wallet").equals(List.of(20071)) && nacos.ports("stock").equals(List.of(20072)));
    Expect.equal("the mapping", "wallet,stock", nacos.configuration("mapping", "example.Account"));
    Program checkout = start("checkout", "APP", "checkout");

    checkout.expect("buy", "bought");
    checkout.expectSoon("statements", "wallet: 6 left, 1 confirmed, 0 cancelled; stock: 8 left, 1 confirmed, 0 cancelled");
    checkout.expect("regret", "java.lang.IllegalStateException: regretted");
    String afterRollback = "wallet: 6 left, 1 confirmed, 1 cancelled; stock: 8 left, 1 confirmed, 1 cancelled";
    checkout.expectSoon("statements", afterRollback);
    wallet.printFigures();

    nacos.configure("wallet", "statements-per-second", "0");
    checkout.expectSoon("statements", "java.lang.RuntimeException: SentinelBlockException: FlowException");
    nacos.configure("wallet", "statements-per-second", "1000");
    checkout.expectSoon("statements", afterRollback);

    wallet.stop();
    Expect.soon("the wallet to leave", () -> nacos.ports("wallet").isEmpty());
    checkout.stop();
  }

  private static Program start(String name, String program, String role) throws Exception {
    return new Program(name, command(program), role, "name=" + name, "nacos=127.0.0.1:" + NACOS_PORT).awaitReady();
  }
}
