package example;

import java.util.List;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Quotes {
  record Line(String product, int quantity, int cents) {}

  record Order(List<Line> lines) {}

  record Quote(List<String> products, int cents) {}

  private final Discounts.Discount discount;

  Quotes(Discounts.Discount discount) {
    this.discount = discount;
  }

  @PostMapping("/quotes")
  Quote quote(@RequestBody Order order) {
    return new Quote(
        order.lines().stream().map(Line::product).toList(),
        order.lines().stream().mapToInt(this::cents).sum());
  }

  private int cents(Line line) {
    return line.quantity() * line.cents() * (100 - discount.percentOff(line.quantity())) / 100;
  }
}
