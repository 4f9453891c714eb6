package app;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;

/** Does not forward its arguments, leaves a thread running, and has CGLIB proxies. */
@SpringBootApplication
@EnableCaching
public class App {
  public static class Prices {
    private int lookups;

    @Cacheable("prices")
    public int price(String item) {
      return ++lookups;
    }

    public void raise(String item, int cents) {}

    public void lower(String item, int cents) {}

    public String currency() {
      return "EUR";
    }

    protected void audit() {}
  }

  @Bean
  Prices prices() {
    return new Prices();
  }

  @Bean
  CacheManager cacheManager() {
    return new ConcurrentMapCacheManager();
  }

  @Bean
  @Profile("prod")
  String prodOnly() {
    return "";
  }

  @Bean
  @ConditionalOnProperty(name = "app.mode", havingValue = "a \"b\" #c\\é")
  String modeOnly() {
    return "";
  }

  @Bean
  @ConditionalOnProperty("app.canary")
  String leaked() {
    return "";
  }

  public static void main(String[] args) {
    new java.util.Timer(); // Its thread is no daemon.
    var context = SpringApplication.run(App.class);
    var prices = context.getBean(Prices.class);
    System.out.printf(
        "prod=%s mode=%s leaked=%s cached=%s%n",
        context.containsBean("prodOnly"),
        context.containsBean("modeOnly"),
        context.containsBean("leaked"),
        prices.price("a") == prices.price("a"));
    System.exit(0);
  }
}
