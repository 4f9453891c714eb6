package example;

import java.util.Map;
import java.util.logging.Logger;
import org.springframework.context.annotation.Profile;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Is in the executable only because native_image names its profile, and cannot be taken out at run time. */
@Profile("prod & !offline")
@RestController
class Stocktaking {
  @GetMapping("/stock")
  Map<String, Integer> count(@RequestParam(defaultValue = "0") long millis) throws InterruptedException {
    Logger.getLogger("stock").info("Counting the stock");
    Thread.sleep(millis);
    return Map.of("tea", 42);
  }
}
