package zoo;

import java.util.List;
import java.util.TreeSet;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

/** Has a bean for each way in which a profile or a property can decide. */
@SpringBootApplication
public class App {
  @Configuration
  @Profile("dev")
  static class Dev {
    @Bean
    String seeder() {
      return "seeder";
    }
  }

  @Bean
  @Profile("prod")
  String audit() {
    return "audit";
  }

  @Bean
  @Profile("default")
  String fallback() {
    return "fallback";
  }

  @Bean
  @Profile("!offline")
  String mailer() {
    return "mailer";
  }

  @Bean
  @Profile({"eu & cloud", "uk"})
  String consent() {
    return "consent";
  }

  @Bean
  @Profile("legacy")
  @ConditionalOnClass(name = "absent.Driver")
  String impossible() {
    return "impossible";
  }

  @Bean
  @ConditionalOnProperty("zoo.api-key")
  String client() {
    return "client";
  }

  @Bean
  @Profile("uk")
  @ConditionalOnProperty("zoo.api-key")
  String ukClient() {
    return "ukClient";
  }

  @Bean
  @ConditionalOnProperty(name = "zoo.jobs", matchIfMissing = true)
  String jobs() {
    return "jobs";
  }

  @Bean
  @ConditionalOnExpression("${zoo.cache:false}")
  String cache() {
    return "cache";
  }

  public static void main(String[] args) {
    var context = SpringApplication.run(App.class, args);
    var environment = context.getEnvironment();
    System.out.println("started " + List.of(environment.getActiveProfiles()) + " with " + new TreeSet<>(context.getBeansOfType(String.class).values()));
  }
}
