package com.shop.next00000;

public class Service {
  public native String handle(String body);
}
