package example.provider;

import example.api.Orders;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.dubbo.rpc.RpcContext;

public class Shop implements Orders {
  @Override
  public Order place(List<Item> items) throws SoldOut {
    var order = new Order();
    order.total = BigDecimal.ZERO;
    for (Item item : items) {
      if (item.quantity() <= 0) {
        throw new IllegalArgumentException("no quantity");
      }
      if (!item.product().equals("tea")) {
        throw new SoldOut("no " + item.product());
      }
      order.items.add(item);
      order.total = order.total.add(new BigDecimal("3.10").multiply(BigDecimal.valueOf(item.quantity())));
    }
    order.due = LocalDate.of(2030, 1, 2);
    order.status = Status.PLACED;
    order.stamp = (String) RpcContext.getServiceContext().get("stamp");
    return order;
  }

  @Override
  public CompletableFuture<Item> suggest() {
    return CompletableFuture.supplyAsync(() -> new Item("cup", 1));
  }
}
