package example;

import java.time.Duration;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

@RestController
class Reports {
  record Question(List<String> stations) {}

  record Report(int readings, double warmest) {}

  private final Stations stations;

  Reports(Stations stations) {
    this.stations = stations;
  }

  @PostMapping("/reports")
  Mono<Report> report(@RequestBody Mono<Question> question) {
    return question.flatMapIterable(Question::stations).flatMap(stations::readings)
        .reduce(new Report(0, Double.NEGATIVE_INFINITY), (report, next) -> new Report(report.readings() + 1, Math.max(report.warmest(), next.celsius())));
  }

  @GetMapping(path = "/live/{station}", produces = MediaType.TEXT_EVENT_STREAM_VALUE)
  Flux<Reading> live(@PathVariable String station) {
    return stations.readings(station).delayElements(Duration.ofMillis(10));
  }

  @ExceptionHandler
  ProblemDetail unknown(WebClientResponseException.NotFound failure) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, "no such station");
  }
}
