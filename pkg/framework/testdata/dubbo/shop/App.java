package shop;

import java.math.BigDecimal;
import java.util.List;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.config.spring.ReferenceBean;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Provides Orders, and calls it over loopback. */
@SpringBootApplication
@EnableDubbo
public class App {
  @DubboReference(url = "tri://127.0.0.1:20052?serialization=fastjson2", scope = "remote")
  Orders orders;

  public interface Ping {
    String ping();
  }

  @DubboService
  public static class Pong implements Ping {
    @Override
    public String ping() {
      return "pong";
    }
  }

  @Configuration
  public static class References {
    @Bean
    @DubboReference(url = "tri://127.0.0.1:${dubbo.protocol.port}?serialization=fastjson2", scope = "remote")
    public ReferenceBean<Ping> remotePing() {
      return new ReferenceBean<>();
    }
  }

  public static void main(String[] args) throws Exception {
    // Dubbo's threads would outlive a failed call.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              Runtime.getRuntime().halt(1);
            });
    var context = SpringApplication.run(App.class, args);
    System.out.println("pinged " + context.getBean("remotePing", Ping.class).ping());
    var orders = context.getBean(App.class).orders;
    var order = orders.place(List.of(new Orders.Item("tea", new BigDecimal("1.50")))).content().get(0);
    System.out.println("placed " + order.status + " " + order.groups.get("all").get(0).price + " " + order.extras[0].sku);
    System.out.println("paid " + orders.pay(7).get());
    for (var items : List.of(List.<Orders.Item>of(), List.of(new Orders.Item("rare", BigDecimal.ONE)))) {
      try {
        orders.place(items);
      } catch (Orders.OutOfStock | IllegalArgumentException e) {
        System.out.println("caught " + e);
      }
    }
    var model = ApplicationModel.defaultModel();
    var url = URL.valueOf("test://x");
    System.out.println("tax " + model.getAdaptiveExtension(Tax.class).percent(url));
    Runtime.getRuntime().halt(0); // Dubbo's own shutdown waits for seconds.
  }
}
