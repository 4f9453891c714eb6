package example;

import java.util.ArrayList;

/** The function: from a JSON number to a JSON array of its prime factors. */
final class Factors {
  private Factors() {}

  static String handle(String event) {
    int rest = Integer.parseInt(event.strip());
    if (rest < 1) {
      throw new IllegalArgumentException(rest + " is not positive");
    }
    var factors = new ArrayList<Integer>();
    for (int factor = 2; factor <= rest / factor; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        factors.add(factor);
      }
    }
    if (rest > 1) {
      factors.add(rest);
    }
    return factors.toString();
  }
}
