package shop;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

public interface Orders {
  Page<Order> place(List<Item> items) throws OutOfStock;

  CompletableFuture<Receipt> pay(int id);

  enum Status {
    OPEN,
    PAID
  }

  class Item implements Serializable {
    public String sku;
    public BigDecimal price;

    public Item(String sku, BigDecimal price) {
      this.sku = sku;
      this.price = price;
    }
  }

  /** No signature names it. */
  class Gift extends Item {
    public Gift() {
      super("gift", BigDecimal.ZERO);
    }
  }

  class Order implements Serializable {
    public Status status;
    public Map<String, List<Item>> groups;
    public Set<LocalDate> days;
    public Item[] extras;
  }

  record Page<T>(List<T> content) implements Serializable {}

  record Receipt(int id) implements Serializable {}

  class OutOfStock extends Exception {
    public final String sku;
    public final int left;

    public OutOfStock(String sku, int left) {
      super(left + " left of " + sku);
      this.sku = sku;
      this.left = left;
    }
  }

  /** No signature names it. */
  class Closed extends RuntimeException {}
}
