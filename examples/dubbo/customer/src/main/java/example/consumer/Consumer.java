package example.consumer;

import example.api.Item;
import example.api.Order;
import example.api.Orders;
import example.api.OutOfStockException;
import example.api.Page;
import java.util.List;
import java.util.Map;
import org.apache.dubbo.config.annotation.DubboReference;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@EnableDubbo
@SpringBootApplication
public class Consumer {
  @DubboReference(url = "tri://127.0.0.1:20052?serialization=fastjson2")
  Orders orders;

  public static void main(String[] args) {
    var context = SpringApplication.run(Consumer.class, args);
    Consumer consumer = context.getBean(Consumer.class);
    consumer.place(Map.of("a", List.of(new Item("tea", 2), new Item("cup", 1)), "b", List.of(new Item("tea", 1))));
    consumer.place(Map.of("a", List.of(new Item("coffee", 1))));
    consumer.place(Map.of("a", List.of(new Item("tea", 0))));
    System.exit(SpringApplication.exit(context));
  }

  void place(Map<String, List<Item>> carts) {
    try {
      Page<Order> page = orders.place(carts);
      System.out.println("> served by " + page.getServedBy());
      for (Order order : page.getContent()) {
        System.out.println("> " + order);
      }
    } catch (OutOfStockException | IllegalArgumentException e) {
      System.out.println("> " + e + " in " + e.getStackTrace()[0].getClassName());
    }
  }
}
