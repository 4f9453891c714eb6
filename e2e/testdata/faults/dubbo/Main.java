package example.faults.dubbo;

import example.faults.Case;
import example.faults.Cases;
import java.util.List;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ApplicationContext;

/** Provides services and calls them over Triple. Run it in a network with loopback alone. */
@EnableDubbo
@SpringBootApplication
public class Main {
  static final String ADDRESS = "tri://127.0.0.1:20053?serialization=fastjson2";

  static ApplicationContext context;

  public static void main(String[] args) {
    List<Case> cases = Cases.select(args, Probes.ALL, Calls.ALL, Fastjson2Cases.ALL);
    // The AOT step passes no case, and must meet Dubbo as it is shipped.
    if (!cases.isEmpty()) {
      Probes.stepAround();
    }
    context = SpringApplication.run(Main.class);
    Cases.run(cases);
  }
}
