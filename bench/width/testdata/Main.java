package com.shop;

public class Main {
  /** Uses reflection and a resource in each of the user's libraries. The branch is for aot check alone. */
  public static void main(String[] args) throws Exception {
    if (args.length == 0) {
      new com.shop.part00000.Service().handle("");
    }
    int libraries = Integer.parseInt(args[0]), services = Integer.parseInt(args[1]);
    for (int i = 0; i < libraries; i++) {
      Class<?> service = Class.forName(String.format("com.shop.p%08d.Service", i * services));
      service.getDeclaredConstructor().newInstance();
      service.getResourceAsStream("/shop/own" + i + "/text.txt").close();
    }
  }
}
