package shop;

public class App {
  static class Order {
    int total;
  }

  public static void main(String[] args) {}
}
