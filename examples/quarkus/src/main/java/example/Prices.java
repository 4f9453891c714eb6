package example;

import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import org.eclipse.microprofile.config.inject.ConfigProperty;

@ApplicationScoped
public class Prices {
  @ConfigProperty(name = "shop.discount-percent")
  int discountPercent;

  @Counting.Counted
  int total(List<Quotes.Line> lines) {
    return lines.stream().mapToInt(line -> line.quantity() * line.cents()).sum() * (100 - discountPercent) / 100;
  }
}
