package example;

import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import reactor.core.publisher.Flux;

/** Another service. Spring implements this interface with a WebClient. */
@HttpExchange("/stations")
interface Stations {
  @GetExchange("/{name}/readings")
  Flux<Reading> readings(@PathVariable String name);
}
