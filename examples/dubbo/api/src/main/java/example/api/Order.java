package example.api;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;

public record Order(String customer, List<Item> items, BigDecimal total, Status status) implements Serializable {
  public enum Status {
    PLACED,
    SHIPPED
  }
}
