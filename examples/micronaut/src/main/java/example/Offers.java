package example;

import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.client.annotation.Client;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Asks this same server for a quote, over HTTP. */
@Controller
public class Offers {
  @Client("/")
  interface QuoteClient {
    @Post("/quotes")
    CompletableFuture<Quotes.Quote> quote(@Body Quotes.Order order);
  }

  @Inject QuoteClient client;

  @Get("/offers/{product}")
  CompletableFuture<Quotes.Quote> offer(String product) {
    return client.quote(new Quotes.Order(List.of(new Quotes.Line(product, 12, 100))));
  }
}
