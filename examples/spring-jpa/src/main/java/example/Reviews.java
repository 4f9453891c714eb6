package example;

import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Asks another service, over HTTPS. */
@RestController
@RegisterReflectionForBinding(Reviews.Rating.class)
class Reviews {
  record Rating(int stars) {}

  private final RestClient client;

  Reviews(RestClient.Builder builder, @Value("${library.reviews}") String address) {
    client = builder.baseUrl(address).build();
  }

  @GetMapping("/api/books/{id}/stars")
  String stars(@PathVariable long id) {
    return "*".repeat(client.get().uri("/ratings/{id}", id).retrieve().body(Rating.class).stars());
  }
}
