package example;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Test;

public class RpcTest {
  @Test
  public void theConsumerCallsTheProvider() throws Exception {
    Process provider = start("PROVIDER");
    try {
      assertTrue("the provider did not start", log(provider).anyMatch(line -> line.contains("Started Provider")));
      Thread.ofPlatform().daemon().start(() -> log(provider).forEach(line -> {}));
      Process consumer = start("CONSUMER");

      assertEquals(
          List.of(
              "> served by process " + provider.pid() + ", filter saw place",
              "> Order[customer=a, items=[2 tea, 1 cup], total=11.45, status=PLACED]",
              "> Order[customer=b, items=[1 tea], total=3.10, status=PLACED]",
              "> example.api.OutOfStockException: no coffee left in example.provider.Shop",
              "> java.lang.IllegalArgumentException: cannot order 0 tea in example.provider.Shop"),
          log(consumer).filter(line -> line.startsWith("> ")).toList());
      assertEquals(0, consumer.waitFor());
    } finally {
      provider.destroyForcibly();
    }
  }

  private static Process start(String variable) throws IOException {
    // Dubbo keeps a cache in the user's home.
    return new ProcessBuilder(System.getenv(variable), "-Duser.home=" + System.getenv("TEST_TMPDIR"))
        .redirectErrorStream(true)
        .start();
  }

  private static Stream<String> log(Process process) {
    return process.inputReader().lines().peek(System.out::println);
  }
}
