package shop;

import java.nio.file.Files;
import java.nio.file.Path;

public class Shop {
  public static class Cash {}

  public static class Card {}

  /** Pays as a file says, or else as an argument or the environment does. */
  public static void main(String[] args) throws Exception {
    String method = args.length > 0 ? args[0] : System.getenv("METHOD");
    System.out.println(pay(method.endsWith(".txt") ? Files.readString(Path.of(method)).strip() : method));
    Shop.class.getResource(System.getenv().getOrDefault("TOKEN", "none"));
  }

  public static String pay(String method) throws Exception {
    return Class.forName("shop.Shop$" + method).getConstructor().newInstance().getClass().getSimpleName();
  }
}
