package com.shop.part00000;

import com.shop.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The benchmark copies this package, and points next00000 in each copy at the one that follows. */
public class Service {
  @com.shop.Bound
  public record Order(String id, List<Item> items) {}

  @org.library.Keep
  public record Item(String name, int count) {}

  public String handle(String body) throws Exception {
    Order order = Json.read(body, Order.class);
    List<Item> large = new ArrayList<>();
    for (Item item : order.items()) {
      if (item.count() > 10) {
        large.add(item);
      }
    }
    if (large.isEmpty()) {
      return new com.shop.next00000.Service().handle(order.items().stream().map(Item::name).collect(Collectors.joining(",")));
    }
    return Json.write(new Order(order.id() + "-large", large));
  }
}
