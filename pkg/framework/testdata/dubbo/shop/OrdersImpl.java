package shop;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.config.annotation.DubboService;

@DubboService
public class OrdersImpl implements Orders {
  @Override
  public Page<Order> place(List<Item> items) throws OutOfStock {
    if (items.isEmpty()) {
      throw new IllegalArgumentException("no items");
    }
    if (items.get(0).sku.equals("rare")) {
      throw new OutOfStock("rare", 2);
    }
    var order = new Order();
    order.status = Status.OPEN;
    order.groups = Map.of("all", items);
    order.days = new TreeSet<>(List.of(LocalDate.EPOCH));
    order.extras = new Item[] {new Gift()};
    return new Page<>(List.of(order));
  }

  @Override
  public CompletableFuture<Receipt> pay(int id) {
    return CompletableFuture.completedFuture(new Receipt(id));
  }
}
