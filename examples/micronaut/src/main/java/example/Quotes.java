package example;

import io.micronaut.context.annotation.ConfigurationProperties;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.serde.annotation.Serdeable;
import java.util.List;

@Controller
public class Quotes {
  @Serdeable
  public record Line(String product, int quantity, int cents) {}

  @Serdeable
  public record Order(List<Line> lines) {}

  @Serdeable
  public record Quote(List<String> products, int cents) {}

  @ConfigurationProperties("shop")
  public record Settings(int discountPercent) {}

  private final Settings settings;

  Quotes(Settings settings) {
    this.settings = settings;
  }

  @Post("/quotes")
  Quote quote(@Body Order order) {
    int cents = order.lines().stream().mapToInt(line -> line.quantity() * line.cents()).sum();
    return new Quote(order.lines().stream().map(Line::product).toList(), cents * (100 - settings.discountPercent()) / 100);
  }
}
