package example.provider;

import example.api.Item;
import example.api.Order;
import example.api.Orders;
import example.api.OutOfStockException;
import example.api.Page;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.rpc.RpcContext;

@DubboService
public class Shop implements Orders {
  private static final Map<String, BigDecimal> PRICES = Map.of("tea", new BigDecimal("3.10"), "cup", new BigDecimal("5.25"));

  @Override
  public Page<Order> place(Map<String, List<Item>> carts) throws OutOfStockException {
    var page = new Page<Order>();
    page.setServedBy("process " + ProcessHandle.current().pid() + ", filter " + RpcContext.getServiceContext().get("stamp"));
    for (var cart : new TreeMap<>(carts).entrySet()) {
      page.getContent().add(new Order(cart.getKey(), cart.getValue(), total(cart.getValue()), Order.Status.PLACED));
    }
    return page;
  }

  private static BigDecimal total(List<Item> items) throws OutOfStockException {
    BigDecimal total = BigDecimal.ZERO;
    for (Item item : items) {
      if (item.quantity <= 0) {
        throw new IllegalArgumentException("cannot order " + item);
      }
      if (!PRICES.containsKey(item.product)) {
        throw new OutOfStockException("no " + item.product + " left");
      }
      total = total.add(PRICES.get(item.product).multiply(BigDecimal.valueOf(item.quantity)));
    }
    return total;
  }
}
