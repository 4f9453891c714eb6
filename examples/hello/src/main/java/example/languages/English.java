package example.languages;

import example.Greeter;

public final class English implements Greeter {
  @Override
  public String greet(String name) {
    return "Hello, " + name + "!";
  }
}
