package example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class HelloTest {
  @Test
  public void everyHintTakesEffect() throws Exception {
    var command = new ProcessBuilder(System.getenv("HELLO"), "Schwarz").redirectErrorStream(true);
    command.environment().put("GREETER", "German");
    Process process = command.start();

    assertEquals(
        """
        reflection: Hallo, Schwarz!
        proxy: HALLO, SCHWARZ!
        resource: 1.23.0
        serialization: Visit[guest=Guest[name=Schwarz], count=1]
        annotation: {language=en, volume={level=3}}
        library: 474000
        """,
        new String(process.getInputStream().readAllBytes(), UTF_8));
    assertEquals(0, process.waitFor());
  }
}
