package example.faults.spring;

import static example.faults.Case.expect;

import example.faults.Case;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Requests that the application sends to itself. */
class Web {
  static final List<Case> ALL =
      List.of(
          new WildcardResponse(),
          new ResponseSubclass(),
          new ClientBody(),
          new ControllerBodies());

  private static RestClient client() {
    return RestClient.builder()
        .requestFactory(new SimpleClientHttpRequestFactory())
        .baseUrl("http://127.0.0.1:" + Main.context.getEnvironment().getProperty("local.server.port"))
        .build();
  }

  static class WildcardResponse implements Case.Fault {
    record Problem(String reason) {}

    @RestController
    static class Problems {
      @GetMapping("/problem")
      ResponseEntity<?> problem() {
        return ResponseEntity.ok(new Problem("late"));
      }
    }

    @Override
    public void run() throws Throwable {
      expect("{\"reason\":\"late\"}", client().get().uri("/problem").retrieve().body(String.class));
    }
  }

  static class ResponseSubclass implements Case.Fault {
    public static class Animal {
      public String name = "Rex";
    }

    public static class Dog extends Animal {
      public int tricks = 2;
    }

    @RestController
    static class Animals {
      @GetMapping("/animal")
      Animal animal() {
        return new Dog();
      }
    }

    @Override
    public void run() throws Throwable {
      expect("{\"name\":\"Rex\",\"tricks\":2}", client().get().uri("/animal").retrieve().body(String.class));
    }
  }

  static class ClientBody implements Case.Fault {
    public static class Rate {
      public int percent;
    }

    @RestController
    static class Rates {
      @GetMapping("/rate")
      Map<String, Integer> rate() {
        return Map.of("percent", 19);
      }
    }

    @Override
    public void run() throws Throwable {
      expect(19, client().get().uri("/rate").retrieve().body(Rate.class).percent);
    }
  }

  static class ControllerBodies implements Case.Control {
    record Line(int cents) {}

    record Basket(List<Line> lines) {}

    record Total(int cents) {}

    @RestController
    static class Totals {
      @PostMapping("/total")
      ResponseEntity<Total> total(@RequestBody Basket basket) {
        return ResponseEntity.ok(new Total(basket.lines().stream().mapToInt(Line::cents).sum()));
      }
    }

    @Override
    public void run() throws Throwable {
      var request = client().post().uri("/total").contentType(MediaType.APPLICATION_JSON);
      expect(new Total(4), request.body(new Basket(List.of(new Line(4)))).retrieve().body(Total.class));
    }
  }
}
