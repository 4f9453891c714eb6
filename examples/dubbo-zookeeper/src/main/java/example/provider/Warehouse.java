package example.provider;

import example.api.Stock;

/** It is exported in stock.xml. */
public class Warehouse implements Stock {
  @Override
  public Shelf find(String product) {
    return new Shelf(product, product.length());
  }
}
