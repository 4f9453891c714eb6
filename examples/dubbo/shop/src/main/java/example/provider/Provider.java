package example.provider;

import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@EnableDubbo
@SpringBootApplication
public class Provider {
  public static void main(String[] args) throws InterruptedException {
    SpringApplication.run(Provider.class, args);
    Thread.currentThread().join();
  }
}
