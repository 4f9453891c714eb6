package shop;

import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.context.support.GenericApplicationContext;

@SpringBootTest
class ShopTest {
  @SpringBootConfiguration
  static class Shop {
    @Bean
    @Profile("prod")
    String audit() {
      return "audit";
    }
  }

  @Autowired ApplicationContext context;

  @Test
  void hasTheGeneratedContextOfItsProfile() {
    assertEquals(GenericApplicationContext.class, context.getClass());
    assertEquals("audit", context.getBean("audit"));
    assertEquals("EUR", context.getEnvironment().getProperty("shop.currency"));
  }
}
