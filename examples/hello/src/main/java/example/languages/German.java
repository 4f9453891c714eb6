package example.languages;

import example.Greeter;

public final class German implements Greeter {
  @Override
  public String greet(String name) {
    return "Hallo, " + name + "!";
  }
}
