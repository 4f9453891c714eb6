package example.api;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

public interface Orders {
  Order place(List<Item> items) throws SoldOut;

  CompletableFuture<Item> suggest();

  record Item(String product, int quantity) implements Serializable {}

  enum Status {
    PLACED,
    SHIPPED
  }

  class Order implements Serializable {
    public List<Item> items = new ArrayList<>();
    public BigDecimal total;
    public LocalDate due;
    public Status status;
    public String stamp;
  }

  class SoldOut extends Exception {
    public SoldOut(String message) {
      super(message);
    }
  }
}
