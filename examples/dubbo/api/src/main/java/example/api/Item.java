package example.api;

import java.io.Serializable;

public class Item implements Serializable {
  public String product;
  public int quantity;

  public Item() {}

  public Item(String product, int quantity) {
    this.product = product;
    this.quantity = quantity;
  }

  @Override
  public String toString() {
    return quantity + " " + product;
  }
}
