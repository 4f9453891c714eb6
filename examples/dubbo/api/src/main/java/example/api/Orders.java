package example.api;

import java.util.List;
import java.util.Map;

public interface Orders {
  /** Returns one order for each customer who has something in the cart. */
  Page<Order> place(Map<String, List<Item>> carts) throws OutOfStockException;
}
