package example;

import io.micronaut.runtime.Micronaut;

public class Shop {
  public static void main(String[] args) {
    Micronaut.run(Shop.class, args);
  }
}
