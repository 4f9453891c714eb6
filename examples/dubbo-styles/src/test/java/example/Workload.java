package example;

import static harness.Child.command;

import harness.Program;

/** For each style in STYLES, lets APP call PEER and PEER call APP. */
public final class Workload {
  private static int port = 20050;

  public static void main(String[] args) throws Exception {
    Program.workload(() -> {
      for (String style : command("STYLES").split(" ")) {
        call(style, "APP", "PEER");
        call(style, "PEER", "APP");
      }
    });
  }

  private static void call(String style, String caller, String callee) throws Exception {
    port++;
    Program provider = start(style, callee, "provider");
    Program consumer = start(style, caller, "consumer");
    if (style.equals("xml")) {
      consumer.expect("tea", "Balance[account=tea, amount=3.10, currency=CNY, pid=" + provider.pid() + "]");
    } else {
      consumer.expect("typed", "Greeting[text=Hello, Ada, languages=[en, zh], process={pid=" + provider.pid()
          + "}, id=00000000-0000-0001-0000-000000000002, time=1970-01-02T00:00:00Z]");
      consumer.expect("generic", "a friend of Bo");
    }
    if (callee.equals("APP")) {
      provider.printFigures();
    }
    consumer.stop();
    provider.stop();
  }

  private static Program start(String style, String program, String role) throws Exception {
    return new Program(String.join(" ", style, program, role), command(program), role, "style=" + style, "port=" + port, "currency=CNY",
        "dubbo.application.qos-enable=false", "dubbo.service.shutdown.wait=500",
        // A cold JVM on a busy machine needs more time than Dubbo allows.
        "dubbo.consumer.timeout=60000", "dubbo.consumer.parameters.connect.timeout=60000").awaitReady();
  }
}
