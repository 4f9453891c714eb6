package example;

import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

@Path("/")
public class Quotes {
  public record Line(String product, int quantity, int cents) {}

  public record Order(List<Line> lines) {}

  public record Quote(List<String> products, int cents) {}

  // Private, so that Quarkus has to rewrite this class.
  @Inject private Prices prices;

  @POST
  @Path("quotes")
  public Quote quote(Order order) {
    return new Quote(order.lines().stream().map(Line::product).toList(), prices.total(order.lines()));
  }

  @GET
  @Path("calls")
  public int calls() {
    return Counting.CALLS.get();
  }

  @GET
  @Path("terms")
  public byte[] terms() throws IOException {
    try (InputStream terms = Quotes.class.getResourceAsStream("/terms.txt")) {
      return terms.readAllBytes();
    }
  }
}
