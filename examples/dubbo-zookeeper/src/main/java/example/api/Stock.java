package example.api;

import java.io.Serializable;

public interface Stock {
  Shelf find(String product);

  record Shelf(String product, int row) implements Serializable {}
}
